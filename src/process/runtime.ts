// The built files. Sessions and the supervisor run from a copy, so that upgrading or moving `org` breaks no run.
import { cpSync, existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { hasCode } from '../refusal.ts';
import { shellWord } from '../text/prose.ts';

export function runtimeFile(...path: string[]): string {
  return join(import.meta.dirname, ...path);
}

export function readRole(name: string): string {
  return readFileSync(runtimeFile('roles', `${name}.md`), 'utf8').trim();
}

/** Copies this build under `home` if it is not there yet, and returns the copy's folder. */
export function pinRuntime(home: string): string {
  const pinned = join(home, 'runtime', `${VERSION}-${BUILD_ID}`);
  if (!existsSync(pinned)) {
    const draft = `${pinned}.${process.pid}.tmp`;
    cpSync(runtimeFile(), draft, { recursive: true });
    try {
      renameSync(draft, pinned);
    } catch (error) {
      if (!hasCode(error, 'ENOTEMPTY', 'EEXIST', 'EPERM')) throw error;
      rmSync(draft, { recursive: true });
    }
  }
  return pinned;
}

/** Writes an `org` command for members' PATH into `folder`. */
export function writeLauncher(folder: string): void {
  const words = [process.execPath, runtimeFile('org.js')];
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'org'), `#!/bin/sh\nexec ${words.map(shellWord).join(' ')} "$@"\n`, { mode: 0o755 });
  if (process.platform === 'win32') writeFileSync(join(folder, 'org.cmd'), `@"${words.join('" "')}" %*\r\n`);
}
