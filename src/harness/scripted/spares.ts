// The daemon keeps a spare session warm, and `claude daemon stop` can leave that spare's terminal host running.
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { run } from '../../process/run.ts';
import { hasCode } from '../../refusal.ts';

/** The folder of one home's daemon, in the output of `claude daemon status`. No other home shares it. */
export function socketFolderIn(status: string): string | undefined {
  return /^ *sock dir: +(\/.*\/cc-daemon-[^/]+\/[0-9a-f]{8,})$/m.exec(status)?.[1];
}

/** For a daemon that has stopped. Its hosts and spares name their sockets on their command lines. */
export async function endSpares(socketFolder: string): Promise<void> {
  for (let pids = await hostsOf(socketFolder); pids.length > 0; pids = await hostsOf(socketFolder)) {
    for (const pid of pids) unlessGone(() => process.kill(pid, 'SIGKILL'));
    await sleep(50);
  }
  rmSync(socketFolder, { recursive: true, force: true });
}

async function hostsOf(socketFolder: string): Promise<number[]> {
  const isHost = (line: string) =>
    ['--bg-pty-host', '--bg-spare'].some((flag) => line.includes(`${flag} ${socketFolder}/`));
  return (await processLines()).filter(isHost).map((line) => Number.parseInt(line, 10));
}

/** `<pid> <command line>` for each process. A slim Linux image has no `ps`, and macOS no /proc. */
async function processLines(): Promise<string[]> {
  if (process.platform !== 'linux') {
    return (await run('/bin/ps', ['-xww', '-o', 'pid=,args='], { cwd: '/', env: {} })).stdout.split('\n');
  }
  return readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .flatMap((pid) => unlessGone(() => `${pid} ${readFileSync(`/proc/${pid}/cmdline`, 'utf8')}`) ?? [])
    .map((line) => line.replaceAll('\0', ' '));
}

function unlessGone<T>(act: () => T): T | undefined {
  try {
    return act();
  } catch (error) {
    if (hasCode(error, 'ESRCH', 'ENOENT', 'EACCES')) return undefined;
    throw error;
  }
}
