// All that the core knows of several machines: a member may be on a worker's, and that machine holds a lease.

import { SECOND } from '../time.ts';
import type { Chart, Member, Seat } from './chart.ts';
import type { Access } from './machine.ts';

/** How long a worker goes on after it last had an answer. The coordinator waits longer before it ends the lease. */
export const LEASE_MS = 30 * SECOND;

export interface Lease {
  machine: string;
  /** For members and gates together. None while it is in doubt. */
  slots: number;
  provider: string;
  hasSandbox: boolean;
  pause: { until: number; reason: string } | null;
  /** When its account last came out of a pause, or the machine came back. */
  openSince: number;
  endedAt: number | null;
}

export function leaseOf({ leases }: Chart, machine: string | null): Lease | undefined {
  return leases.find((lease) => lease.machine === machine);
}

/** The coordinator's own machine needs none. */
export function isWithinReach(chart: Chart, machine: string | null): boolean {
  return machine === null || leaseOf(chart, machine)?.endedAt === null;
}

/** Until it has a worktree, it can start anywhere. */
export function isPlaced({ workspace, phase }: Member): boolean {
  return workspace !== null || phase !== 'queued';
}

export function isCutOff(chart: Chart, member: Member): boolean {
  return isPlaced(member) && !isWithinReach(chart, member.machine);
}

/** Its machine has gone silent and still has its lease, so the member's own silence says nothing. */
export function isInDoubt(chart: Chart, member: Member): boolean {
  const lease = isPlaced(member) ? leaseOf(chart, member.machine) : undefined;
  return lease?.slots === 0 && lease.endedAt === null;
}

export function accessOn({ pause, openSince, endedAt }: Lease, now: number): Access {
  if (pause && now < pause.until && endedAt === null) return { is: 'closed', ...pause };
  return { is: 'open', since: Math.max(openSince, pause && pause.until <= now ? pause.until : 0), waivedUntil: 0 };
}

export function seatsOn({ objectives }: Chart, machine: string | null): Seat[] {
  return objectives.flatMap((objective) =>
    objective.members.filter((member) => member.machine === machine).map((member) => ({ objective, member })),
  );
}
