import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import type { World } from '../support/world.ts';

/** Everything that was started in the world has its home, and nothing else has. A dead process has no environment. */
export function processIn({ home }: World, pid: number) {
  try {
    const fields = (file: string) => readFileSync(`/proc/${pid}/${file}`, 'utf8').split('\0');
    if (!fields('environ').includes(`HOME=${home}`)) return undefined;
    return { pid, command: fields('cmdline').join(' ').slice(0, 300), cwd: readlinkSync(`/proc/${pid}/cwd`) };
  } catch {
    return undefined;
  }
}

export function processesIn(world: World) {
  return readdirSync('/proc').flatMap((name) => processIn(world, Number(name)) ?? []);
}
