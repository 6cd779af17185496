// The fleet, as the person's commands meet it.

import { createRequire } from 'node:module';
import { availableParallelism, hostname } from 'node:os';
import { join } from 'node:path';
import { loadConfig } from '../config/load.ts';
import type { Fleet } from '../core/events/policy.ts';
import { nameFault } from '../core/names.ts';
import { hasCode, messageOf, Refusal, UsageError } from '../core/refusal.ts';
import { UNREACHABLE } from '../fleet/link.ts';
import { COORDINATOR, readRoster, type WorkerList } from '../fleet/roster.ts';
import type { Repository } from '../git/repository.ts';
import { orgHome } from '../install/places.ts';
import { pinRuntime } from '../install/runtime.ts';

export interface WorkerOrder {
  clone: Repository;
  fleet: Fleet;
  name: string;
  slots: number;
  signal: AbortSignal;
  /** One line for whoever is watching. */
  tell: (news: string) => void;
}

export function fleetOf({ checkout }: Repository): Fleet {
  const { fleet } = loadConfig(checkout);
  if (fleet) return fleet;
  throw new Refusal(
    'no-fleet',
    'org.json has no "fleet". Add one, the same on every machine: "fleet": { "url": "nats://127.0.0.1:4222", "name": "shop" }',
  );
}

export function workerName(given?: string): string {
  const name =
    given ??
    hostname()
      .toLowerCase()
      .match(/[a-z][a-z0-9-]{0,39}/)?.[0] ??
    'worker';
  const fault = name === COORDINATOR ? `"${name}" is not a worker's name. Choose another.` : nameFault(name);
  if (fault) throw new UsageError(`--name: ${fault}`);
  return name;
}

export function defaultSlots(): number {
  return Math.max(1, Math.floor(availableParallelism() / 2));
}

/** Its members' hooks run from the same pinned copy, so an upgrade of `org` breaks none of them. */
export async function lendMachine(order: WorkerOrder): Promise<void> {
  const file = join(pinRuntime(orgHome(), { kind: 'run', path: order.clone.root }), 'worker.cjs');
  const { runWorker }: { runWorker: (order: WorkerOrder) => Promise<void> } = createRequire(file)(file);
  await runWorker(order).catch(asOwn);
}

/** For `org start`. A wrong login is refused now, and a server that is down only leaves the work to this machine. */
export async function describeFleet(root: string, fleet: Fleet): Promise<string[]> {
  try {
    const { workers, refused } = await readRoster(root, fleet);
    const alone = `The fleet ${fleet.name} has no worker yet. To add one, run org worker in a clone on another machine.`;
    return [...(workers.length === 0 ? [alone] : []), ...refused.map(({ reason }) => reason)];
  } catch (error) {
    if (!hasCode(error, UNREACHABLE)) throw error;
    return [`${messageOf(error)} Until then this machine works alone.`];
  }
}

export async function listWorkers(repository: Repository): Promise<WorkerList> {
  return readRoster(repository.root, fleetOf(repository)).catch(asOwn);
}

/** Another bundle has a class of its own for refusals. */
function asOwn(error: unknown): never {
  const isRefusal = error instanceof Error && error.name === 'Refusal' && 'code' in error;
  throw isRefusal ? new Refusal(String(error.code), error.message) : error;
}
