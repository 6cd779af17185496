// What Node is started on for the command and each hook. It runs that program's bundle under code/, from the
// bytecode of an earlier run if there is some: compiling would otherwise be the largest cost of either.
import { existsSync, mkdirSync, readFileSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { Script } from 'node:vm';
import { HOUR } from '../core/time.ts';
import { ifUsable, removeCaches } from '../os/cache.ts';
import { readDoubled, writeDoubled } from '../os/doubled.ts';
import { orgHome } from './places.ts';

const KEPT_MS = 7 * 24 * HOUR;
/** In a longer run V8 drops the bytecode of functions that ran early, and every later run would compile them again. */
const BRIEF_RUN_SECONDS = 2;

const program = basename(import.meta.filename);
const command = /^[a-z]{1,20}$/.exec(process.argv[2] ?? '')?.[0] ?? '';
const bundle = smallestBundle();
const source = join(import.meta.dirname, 'code', bundle);
const folder = join(orgHome(), 'bytecode');
// Bytecode covers only the functions that ran, so each command has its own. V8 cannot tell one build from another.
const path = join(folder, [BUILD_ID, process.version, process.arch, bundle, command].join('-'));

// V8 crashes on damaged bytecode.
const cachedData = readDoubled(path);
const script = new Script(readFileSync(source).toString(), { filename: source, cachedData });
if (!cachedData || script.cachedDataRejected) process.once('exit', (code) => code === 0 && ifUsable(keepBytecode));
script.runInThisContext()(require, import.meta.dirname);

/** The build gives a frequent command a bundle to itself. A bare one serves only a line with no option but `--json`. */
function smallestBundle(): string {
  if (!command) return program;
  const isBare = ['', '--json'].includes(process.argv.slice(3).join(' '));
  const names = [command, ...(isBare ? [`bare-${command}`] : [])].map((name) => `${name}-${program}`);
  return names.find((name) => existsSync(join(import.meta.dirname, 'code', name))) ?? program;
}

/** It makes no home for `org` where there is none. */
function keepBytecode(): void {
  if (process.uptime() > BRIEF_RUN_SECONDS) return;
  if (!existsSync(folder)) mkdirSync(folder, { mode: 0o700 });
  writeDoubled(path, script.createCachedData());
  removeCaches(folder, (other) => statSync(other).mtimeMs < Date.now() - KEPT_MS);
}
