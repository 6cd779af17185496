// The clock's part of the ladder. It catches silence and loops; judging them is left to a manager.
import type { Seat } from '../chart/chart.ts';
import { type Wait, waitingOn } from '../chart/waiting.ts';
import { ORG } from '../events/fields.ts';
import { oneLine } from '../text.ts';
import { formatDuration } from '../time.ts';
import { type Action, record, step } from './action.ts';

const LOOP_REPEATS = 5;

export interface Timing {
  now: number;
  /** Time before this was spent asleep or paused. */
  from: number;
}

/** What is done about a wait that has run out, if one has. Safe to ask at any time, any number of times. */
export function nextOnLadder(seat: Seat, clock: Timing): Action | undefined {
  const { phase, trouble, question } = seat.member;
  if (phase === 'queued' && !trouble && !question) return undefined;
  return waitingOn(seat, clock.from)
    .map((wait) => enforce(seat, wait, clock))
    .find(Boolean);
}

function enforce(seat: Seat, wait: Wait, clock: Timing): Action | undefined {
  if (wait.until === null) return undefined;
  const isOver = clock.now >= wait.until;
  if (wait.on === 'itself') return seat.member.review ? undefined : prod(seat, isOver, clock);
  if (!isOver) return undefined;
  if (wait.on === 'owner') return record(seat, { type: 'trouble.escalated', trouble: wait.trouble.id });
  const text = `It asked ${wait.question.to} and has had no reply: ${oneLine(wait.question.text, 2000)}`;
  return record(seat, { type: 'trouble.raised', kind: 'blocked', text });
}

function prod(seat: Seat, isOver: boolean, { now, from }: Timing): Action | undefined {
  const { lifeAt, nudgedAt, repeats, extendedUntil } = seat.member.pulse;
  if (nudgedAt !== null) return isOver ? step(seat, 'stall', {}) : undefined;
  if (repeats >= LOOP_REPEATS && now >= extendedUntil) {
    const text = `you have made the same call with the same result ${repeats} times in a row.`;
    return record(seat, { type: 'member.nudged', by: ORG, reason: 'loop', text });
  }
  if (!isOver) return undefined;
  const text = `nothing new has come from you for ${formatDuration(now - Math.max(lifeAt, from))}.`;
  return record(seat, { type: 'member.nudged', by: ORG, reason: 'quiet', text });
}
