// Who is in the fleet, as the workers themselves say. It needs no coordinator.

import * as v from 'valibot';
import { iso } from '../core/events/fields.ts';
import type { Fleet } from '../core/events/policy.ts';
import { nameFault } from '../core/names.ts';
import { Refusal } from '../core/refusal.ts';
import { parseLine } from '../os/lines.ts';
import { connectTo } from './connect.ts';
import { Identity, mismatchOf } from './identity.ts';
import type { Link } from './link.ts';

export const COORDINATOR = 'coordinator';

const Entry = v.object({ identity: Identity, slots: v.number(), running: v.number() });
type Entry = v.InferOutput<typeof Entry>;

export interface WorkerList {
  workers: { name: string; slots: number; running: number; seenAt: string }[];
  /** Those that this clone could not use. */
  refused: { name: string; reason: string }[];
}

export const keyOfWorker = (name: string) => `worker.${name}`;

export function nameTaken(name: string): Refusal {
  return new Refusal(
    'name-taken',
    `Another clone is in the fleet as "${name}". Choose another --name, or stop that one and wait a minute.`,
  );
}

export async function signIn({ roster }: Link, name: string, entry: Entry): Promise<void> {
  const isOwn = (value: string) => parseEntry(value)?.identity.clone === entry.identity.clone;
  if (!(await roster.claim(keyOfWorker(name), JSON.stringify(entry), isOwn))) throw nameTaken(name);
}

export async function readRoster(root: string, fleet: Fleet): Promise<WorkerList> {
  // A worker's login may hear answers only under its own name.
  const user = process.env.ORG_NATS_USER;
  const link = await connectTo(root, fleet, user && !nameFault(user) ? user : COORDINATOR);
  const entries = await link.roster.list(keyOfWorker('*')).finally(link.close);
  const list: WorkerList = { workers: [], refused: [] };
  for (const { key, value, at } of entries.sort((a, b) => a.key.localeCompare(b.key))) {
    const [name, entry] = [key.slice(keyOfWorker('').length), parseEntry(value)];
    const mismatch = entry && (await mismatchOf(root, name, entry.identity));
    if (mismatch) list.refused.push({ name, reason: mismatch.message });
    else if (entry) list.workers.push({ name, slots: entry.slots, running: entry.running, seenAt: iso(at) });
  }
  return list;
}

function parseEntry(value: string): Entry | undefined {
  const entry = v.safeParse(Entry, parseLine(value));
  return entry.success ? entry.output : undefined;
}
