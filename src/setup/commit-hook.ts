// The project's `commit-msg` hook. `org`'s own commits run no hooks, so this one is asked by itself.
import { existsSync, lstatSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import { shellWord } from '../core/text.ts';
import { MINUTE } from '../core/time.ts';
import { run } from '../os/run.ts';
import { type Bounds, runWithin } from './sandboxed.ts';

const HOOK = 'commit-msg';

export interface HookPlace {
  /** Where the hook runs. */
  cwd: string;
  /** The person's checkout, whose hook it is. */
  checkout: string;
  env: NodeJS.ProcessEnv;
  bounds?: Bounds;
}

export interface HookAnswer {
  /** As the hook left it, since a hook may add a trailer. */
  message: string;
  /** The hook's words, if it refused. */
  refusal: string | null;
}

export async function hasCommitHook(place: HookPlace): Promise<boolean> {
  return (await findHook(place)) !== undefined;
}

export async function askCommitHook(place: HookPlace, message: string): Promise<HookAnswer> {
  const hook = await findHook(place);
  if (!hook) return { message, refusal: null };
  // Outside its worktree, a sandboxed member may write only here.
  const folder = mkdtempSync(join(tmpdir(), 'org-message-'));
  const file = join(folder, 'COMMIT_EDITMSG');
  const { cwd, bounds } = place;
  const env = { ...place.env, HUSKY: undefined, PATH: join(cwd, 'node_modules', '.bin') + delimiter + place.env.PATH };
  try {
    writeFileSync(file, `${message}\n`);
    const command = ['git', ...hook, file].map(shellWord).join(' ');
    const within = bounds && { ...bounds, write: [...bounds.write, folder] };
    const script = { command, cwd, env, timeoutMs: MINUTE, log: join(folder, 'log') };
    const { passed, outcome, tail } = await runWithin(within, script);
    if (passed) return { message: readBack(file) || message, refusal: null };
    return { message, refusal: tail.trim() || `It ${outcome}.` };
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** A hook in a sandbox could leave a link to a file that it may not read itself. */
function readBack(file: string): string | undefined {
  return lstatSync(file, { throwIfNoEntry: false })?.isFile() ? readFileSync(file, 'utf8').trim() : undefined;
}

/** The arguments with which git runs it. A relative `core.hooksPath` may name a folder that only one checkout has. */
async function findHook({ cwd, checkout, env }: HookPlace): Promise<string[] | undefined> {
  const places = [checkout, cwd].filter((place) => existsSync(place));
  const { stdout } = await run('git', ['rev-parse', '--git-path', 'hooks'], { cwd: places[0] ?? cwd, env });
  const folder = places.map((place) => resolve(place, stdout.trim())).find(hasHook);
  if (folder) return ['-c', `core.hooksPath=${folder}`, 'hook', 'run', '--ignore-missing', HOOK, '--'];
  // Husky's hook is the project's rule even where nobody has installed it. Git brings a shell on every system.
  return hasHook(join(cwd, '.husky')) ? ['-c', `alias.org-hook=!sh -e .husky/${HOOK}`, 'org-hook'] : undefined;
}

/** Before husky 9, a hook begins by reading a file that only installing makes, and is no hook without it. */
function hasHook(folder: string): boolean {
  if (!existsSync(join(folder, HOOK))) return false;
  return !readFileSync(join(folder, HOOK), 'latin1').includes('/_/husky.sh') || existsSync(join(folder, '_/husky.sh'));
}
