import { type Arrival, landingsIn } from '../../core/chart/queue.ts';
import { findMember, landingBranch } from '../../core/chart/tree.ts';
import { about } from '../../core/decide/action.ts';
import type { Inputs } from '../../core/decide/steps.ts';
import { describeConflict } from '../../core/prompts/conflict.ts';
import { describeFailure } from '../../core/prompts/gate.ts';
import { hasCode, messageOf } from '../../core/refusal.ts';
import { lines } from '../../core/text.ts';
import type { Job } from '../context.ts';
import { isCurrent } from './prove.ts';
import { setUpAgain } from './wake.ts';

/** Gives the work its place at the end of the queue. */
export async function merge({ result, seat, record }: Job, { attempt, work, behind }: Inputs['merge']): Promise<void> {
  const merged = await result.merge(seat, work, behind?.commit);
  if (merged) record({ type: 'work.merged', attempt, ...merged, behind: behind?.attempt });
  // Work that has not landed may never do so, and is not the author's to fit in with.
  else if (behind && (await result.merge(seat, work)))
    record({ type: 'work.deferred', attempt, behind: behind.attempt });
  else record({ type: 'work.ejected', attempt, reason: 'conflict' });
}

/** The author can only fix what it can see, so what has landed is merged into its worktree first. */
export async function giveBack(job: Job, { attempt, reason }: Inputs['giveBack']): Promise<void> {
  const { objective, member } = job.seat;
  if (!isCurrent(job, attempt)) return;
  const conflicts = await job.worktrees.mergeIn(job.seat);
  if (conflicts.length === 0) await setUpAgain(job);
  const stage = objective.policy.verify.quick ? 'queue' : 'merge';
  const failure = reason === 'gate' && member.gate && describeFailure(member.name, stage, member.gate);
  const text = lines(failure, (!failure || conflicts.length > 0) && describeConflict(conflicts));
  job.record({ type: 'work.returned', attempt, reason, text });
}

export async function move(job: Job, { landing }: Inputs['move']): Promise<void> {
  const { result, seat, record } = job;
  try {
    if (!(await result.move(seat.objective, landing))) {
      record({ type: 'landing.abandoned', reason: null });
      return;
    }
    for (const arrival of landingsIn(landing)) await arrive(job, arrival);
  } catch (error) {
    // Only here is it sure that the branch has not moved, and that giving way would free the queue for another.
    if (!hasCode(error, 'branch-in-use')) throw error;
    const reason = `Its work is ready, but ${landingBranch(seat.objective)} could not be moved. ${messageOf(error)}`;
    record({ type: 'landing.abandoned', reason });
  }
}

async function arrive(job: Job, { member: name, attempt, commit }: Arrival): Promise<void> {
  const { objective } = job.seat;
  const member = findMember(objective, name);
  if (!member) return;
  const seat = { objective, member };
  if (isCurrent({ ...job, seat }, attempt) && member.attempt?.purpose === 'land')
    await job.result.catchUp(seat, commit);
  job.append(about(seat, { type: 'work.landed', commit }));
}
