// What outlives a scratch home's daemon. `claude daemon stop` can leave the terminal host of its warm spare session
// running, and an untested release may not stop at all.
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { run } from '../../process/run.ts';
import { hasCode } from '../../refusal.ts';

interface Survivor {
  pid: number;
  commandLine: string;
}

/** The folder of one home's daemon, in the output of `claude daemon status`. No other home shares it. */
export function socketFolderIn(status: string): string | undefined {
  return /^ *sock dir: +(\/.*\/cc-daemon-[^/]+\/[0-9a-f]{8,})$/m.exec(status)?.[1];
}

/** Kills every process that has this `HOME`. Only ever for a home that `org` has just made, where it started them all. */
export async function endSurvivors(home: string, socketFolder: string | undefined): Promise<void> {
  const socketFolders = new Set([socketFolder]);
  for (let found = await livingIn(home); found.length > 0; found = await livingIn(home)) {
    for (const { pid, commandLine } of found) {
      socketFolders.add(/--bg-pty-host (\/\S*\/cc-daemon-[^/]+\/[0-9a-f]{8,})\//.exec(commandLine)?.[1]);
      unlessGone(() => process.kill(pid, 'SIGKILL'));
    }
    await sleep(50);
  }
  for (const folder of socketFolders) if (folder) rmSync(folder, { recursive: true, force: true });
}

/** A slim Linux image has no `ps`, and macOS no /proc. */
async function livingIn(home: string): Promise<Survivor[]> {
  if (process.platform === 'win32') return [];
  if (process.platform !== 'linux') {
    const { stdout } = await run('/bin/ps', ['-xwwE', '-o', 'pid=,args='], { cwd: '/', env: {} });
    const lines = stdout.split('\n').filter((line) => `${line} `.includes(` HOME=${home} `));
    return lines.map((commandLine) => ({ pid: Number.parseInt(commandLine, 10), commandLine }));
  }
  const read = (pid: string, file: string) =>
    unlessGone(() => readFileSync(`/proc/${pid}/${file}`, 'utf8').split('\0')) ?? [];
  return readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name) && read(name, 'environ').includes(`HOME=${home}`))
    .map((pid) => ({ pid: Number(pid), commandLine: read(pid, 'cmdline').join(' ') }));
}

function unlessGone<T>(act: () => T): T | undefined {
  try {
    return act();
  } catch (error) {
    if (hasCode(error, 'ESRCH', 'ENOENT', 'EACCES', 'EPERM')) return undefined;
    throw error;
  }
}
