// What befalls the machines and NATS. The seed decides what, how far into the work, and for how long.
import { setTimeout as sleep } from 'node:timers/promises';
import { LEASE_MS } from '../../src/core/chart/leases.ts';
import { SECOND } from '../../src/core/time.ts';
import type { World } from '../support/world.ts';
import { type Plan, shuffled } from './plan.ts';

export const COORDINATOR = 'desk';
export const WORKERS = ['attic', 'cellar'];

/** The coordinator waits ten seconds longer than the lease. Each new supervisor begins that wait again. */
const LENGTHS_MS = { short: [2 * SECOND, LEASE_MS / 2], long: [LEASE_MS + 15 * SECOND, LEASE_MS + 25 * SECOND] };
/** The last begins while there is still work for it to upset. */
const LATEST_SHARE = 0.8;
const TASKS_A_ROUND = 50;

export interface Outage {
  kind: 'kill' | 'partition' | 'emptyDisk';
  target: string;
  length: keyof typeof LENGTHS_MS;
  ms: number;
  /** It begins once this many tasks have begun, and the target's outage before it is over. */
  after: number;
  at?: number;
}

export function drawOutages({ dice, tasks }: Plan): Outage[] {
  const rounds = Array.from({ length: Math.ceil(tasks.length / TASKS_A_ROUND) }, (_, round) => {
    const [one, other] = shuffled(dice, WORKERS);
    const [seldom, often] = round % 2 === 0 ? ['short', 'long'] : ['long', 'short'];
    return shuffled(dice, [
      ['kill', one, 'short'],
      ['partition', one, often],
      ['kill', other, often],
      ['partition', other, 'short'],
      ['partition', COORDINATOR, seldom],
      ['kill', 'nats', seldom],
      ['emptyDisk', 'nats', 'short'],
    ]);
  });
  return rounds.flat().map(([kind, target, length], i, all) => {
    const after = Math.ceil((LATEST_SHARE * tasks.length * (i + 1)) / all.length);
    return { kind, target, length, ms: dice.between(...LENGTHS_MS[length]), after };
  });
}

/** Each begins an outage, and returns what ends it. */
export type Causes = Record<Outage['kind'], (target: string) => Promise<() => unknown>>;

/** Outages of different targets may overlap. Resolves when the last is over, or would begin after the signal. */
export async function inflict(world: World, outages: Outage[], causes: Causes, signal: AbortSignal): Promise<void> {
  const begun = () => new Set(world.model.requests.map(({ name }) => name).filter((name) => /^task\d+$/.test(name)));
  const targets = new Set(outages.map(({ target }) => target));
  const lanes = [...targets].map(async (target) => {
    for (const outage of outages.filter((one) => one.target === target)) {
      while (begun().size < outage.after && !signal.aborted) await sleep(100);
      if (signal.aborted) return;
      outage.at = Date.now();
      const end = await causes[outage.kind](target);
      await sleep(outage.ms, undefined, { signal }).catch(() => {});
      while (mustGoOn(world, outage) && !signal.aborted) await sleep(SECOND);
      await end();
      // Otherwise two short ones would make a long one.
      await sleep(10 * SECOND, undefined, { signal }).catch(() => {});
    }
  });
  await Promise.all(lanes);
}

/** A worker's long outage is there to end its lease, however often the supervisor is killed meanwhile. */
function mustGoOn(world: World, { target, length }: Outage): boolean {
  if (length !== 'long' || !WORKERS.includes(target)) return false;
  const latest = world.events().findLast(({ type, machine }) => type.startsWith('lease.') && machine === target);
  return latest.type !== 'lease.ended';
}
