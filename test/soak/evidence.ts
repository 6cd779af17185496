import { cpSync, existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import type { World } from '../support/world.ts';
import { homesIn, processesIn } from './processes.ts';

/** A seed does not replay the timing, so what a run leaves is all that there is to diagnose it by. */
export function keepEvidence(world: World, name: string, lists: Record<string, object[]>) {
  const folder = resolve('.soak', name);
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  const copy = (path: string, ...to: string[]) =>
    existsSync(path) && cpSync(path, join(folder, ...to), { recursive: true });
  copy(world.journalPath, 'journal.jsonl');
  copy(join(world.repository, '.org/supervisor.log'), 'supervisor.log');
  for (const home of homesIn(world)) {
    const machine = relative(world.folder, dirname(home));
    copy(join(home, '.org/journal.jsonl'), machine, 'machine.jsonl');
    copy(join(home, '.claude/daemon.log'), machine, 'daemon.log');
    copy(join(home, '.claude/projects'), machine, 'transcripts');
  }
  const requests = world.model.requests.map(({ name, speaker, at, news }) => ({ name, speaker, at, news }));
  const all = { ...lists, requests, served: world.model.served, processes: processesIn(world) };
  for (const [name, rows] of Object.entries(all)) {
    writeFileSync(join(folder, `${name}.jsonl`), rows.map((row) => `${JSON.stringify(row)}\n`).join(''));
  }
  console.log(`The journal, kills, requests and transcripts are kept in ${folder}`);
}
