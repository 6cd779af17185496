// What follows when a worker's lease has ended. By then it has stopped its own turns.

import type { Chart, Seat } from '../chart/chart.ts';
import { successorName } from '../chart/tree.ts';
import { ORG } from '../events/fields.ts';
import { HOUR } from '../time.ts';
import { type Action, record } from './action.ts';
import { STEP_TERMS } from './steps.ts';

/** How long a supervisor stays for a worker's late work and spend. */
const REMEMBERED_MS = 24 * HOUR;

export function nextForLeases({ leases }: Chart, now: number): Action[] {
  return leases
    .filter(({ endedAt }) => endedAt !== null && now - endedAt > REMEMBERED_MS)
    .map(({ machine }) => ({ do: 'record', event: { type: 'lease.forgotten', machine } }));
}

/**
 * For a member that is cut off, in place of what is due. One that only waits keeps its session, in case the machine
 * comes back first, and work that has been handed in needs nothing more from there.
 */
export function replacementFor(seat: Seat, due: Action | undefined): Action | undefined {
  const { objective, member } = seat;
  const { turn, session, machine, model, provider } = member;
  const isAtWork = turn.busy || turn.backgroundTasks > 0 || session.is === 'launching' || session.is === 'unbriefed';
  const needsMachine = due?.do === 'step' ? !STEP_TERMS[due.step].needsNoWorktree : !due && isAtWork;
  const isToStart = !due && member.phase === 'queued' && !member.trouble;
  if (!needsMachine && !isToStart) return undefined;
  return record(seat, {
    type: 'member.reassigned',
    by: ORG,
    successor: successorName(objective, member),
    model,
    provider: provider ?? '',
    note: `Its machine, ${machine}, can no longer be reached. Your worktree has the files that it last sent.`,
    digest: '',
  });
}
