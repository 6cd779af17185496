import { existsSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import type { World } from '../support/world.ts';

/** The world's own, and each further machine's. */
export function homesIn({ home, folder }: World): string[] {
  return [home, ...readdirSync(folder).map((machine) => join(folder, machine, 'home'))].filter(existsSync);
}

/** Everything that was started in the world has a home in it, and nothing else has. A dead process has no environment. */
export function processIn({ folder }: World, pid: number) {
  try {
    const fields = (file: string) => readFileSync(`/proc/${pid}/${file}`, 'utf8').split('\0');
    if (!fields('environ').some((entry) => entry.startsWith(`HOME=${folder}/`))) return undefined;
    return { pid, command: fields('cmdline').join(' ').slice(0, 300), cwd: readlinkSync(`/proc/${pid}/cwd`) };
  } catch {
    return undefined;
  }
}

export function processesIn(world: World) {
  return readdirSync('/proc').flatMap((name) => processIn(world, Number(name)) ?? []);
}
