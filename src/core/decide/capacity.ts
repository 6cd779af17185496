// A repository's objectives share one machine, and often one database. So the limits hold for all of them together.

import { isCanaryOwed } from '../chart/canary.ts';
import type { Chart, Member, Objective } from '../chart/chart.ts';
import { mergedBelow } from '../chart/pull.ts';
import { isLive } from '../chart/tree.ts';
import type { Policy } from '../events/policy.ts';
import type { Observations } from './action.ts';

/** What one decision may still hand out. Each objective takes from it in turn, the oldest first. */
export interface Capacity {
  slots: number;
  gates: number;
  /** Runs of `verify.quick`, which are held only to the number of members who could have been running it by hand. */
  quickChecks: number;
}

export function capacityOf(chart: Chart, { running }: Pick<Observations, 'running'>): Capacity {
  const holders = chart.objectives.flatMap(({ members }) => members.filter(holdsSlot));
  const count = (...steps: string[]) => [...running.values()].filter((step) => steps.includes(step)).length;
  const slots = lowest(chart, ({ limits }) => limits.running);
  return {
    slots: slots - holders.length,
    // A canary that is being ended, because its objective has been continued, may still hold what the gates share.
    gates: gateLimit(chart) - count('gate', 'batch', 'canary', 'restack'),
    quickChecks: slots - count('quick'),
  };
}

export function gateLimit(chart: Chart): number {
  return lowest(chart, ({ verify }) => verify.concurrency);
}

function isRestacking(objective: Objective): boolean {
  return objective.pulls.some((pull) => pull.state === 'due' && mergedBelow(objective, pull));
}

function lowest({ objectives }: Chart, limitIn: (policy: Policy) => number): number {
  const running = objectives.filter(
    (objective) => isLive(objective) || isCanaryOwed(objective) || isRestacking(objective),
  );
  return Math.min(...running.map(({ policy }) => limitIn(policy)));
}

/**
 * Only a running turn holds a slot. One that waits in `org land` does not, or its reviewer could never start,
 * and nor does one that has stalled, or it would hold up the rest all night.
 */
function holdsSlot({ phase, turn, session, attempt, trouble }: Member): boolean {
  const isInTurn =
    phase === 'working' && (turn.busy || session.is === 'unbriefed') && !attempt && trouble?.kind !== 'stalled';
  return phase === 'starting' || isInTurn;
}
