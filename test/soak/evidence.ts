import { cpSync, existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { World } from '../support/world.ts';
import type { Killer } from './killer.ts';
import type { Plan } from './plan.ts';
import { processesIn } from './processes.ts';

/** A seed does not replay the timing, so what a run leaves is all that there is to diagnose it by. */
export function keepEvidence(world: World, { seed, tasks }: Plan, { kills }: Killer) {
  const folder = resolve(`.soak/seed-${seed}`);
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  const copies = {
    'journal.jsonl': world.journalPath,
    'supervisor.log': join(world.repository, '.org/supervisor.log'),
    'machine.jsonl': join(world.home, '.org/journal.jsonl'),
    'daemon.log': join(world.home, '.claude/daemon.log'),
    transcripts: join(world.home, '.claude/projects'),
  };
  for (const [name, path] of Object.entries(copies)) {
    if (existsSync(path)) cpSync(path, join(folder, name), { recursive: true });
  }
  const requests = world.model.requests.map(({ name, speaker, at, news }) => ({ name, speaker, at, news }));
  const lists = { tasks, kills, requests, served: world.model.served, processes: processesIn(world) };
  for (const [name, rows] of Object.entries(lists)) {
    writeFileSync(join(folder, `${name}.jsonl`), rows.map((row) => `${JSON.stringify(row)}\n`).join(''));
  }
  console.log(`The journal, kills, requests and transcripts are kept in ${folder}`);
}
