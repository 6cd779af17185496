// How the result stands to its base branch, and whose work each of its commits is.
import type { Member, Objective, Seat } from './chart.ts';
import { descendantsOf, findMember, isLive } from './tree.ts';

/** `org sync` has reopened the objective. It stays after a sync that failed, so that another may follow. */
export interface Sync {
  /** A name for the base, to merge by. */
  ref: string;
  base: Objective['tip'];
  /** The first attempt, which `org` makes by itself. The Executive is launched only if that fails. */
  attempt: string;
  before: Pick<Member, 'task' | 'criteria' | 'report' | 'message'>;
}

/** One landing. */
export interface Landed {
  member: string;
  onto: string;
  commit: string;
}

export function syncUnderWay(objective: Objective): Sync | null {
  return isLive(objective) ? objective.sync : null;
}

/** Its attempt is `org`'s own merge of the base, with no model's work in it. */
export function isUnaidedSync({ objective, member }: Seat): boolean {
  return member.attempt !== null && member.attempt.id === objective.sync?.attempt;
}

/** Names for other people's commits that the Executive has to take in. */
export function incomingOf(objective: Objective): string[] {
  const sync = syncUnderWay(objective);
  return sync ? [sync.ref] : (objective.feedbackRound?.incoming ?? []);
}

export function isMerged({ merged, tip }: Objective): boolean {
  return merged?.tip === tip.commit;
}

/** Those whom it has replaced, the latest first. */
export function predecessorsOf(objective: Objective, member: Member): Member[] {
  const predecessor = findMember(objective, member.predecessor);
  return predecessor ? [predecessor, ...predecessorsOf(objective, predecessor)] : [];
}

/** Its own, its predecessors' and its team's, oldest first. */
export function landingsOf({ objective, member }: Seat): Landed[] {
  const holders = objective.members.filter(({ worktreeName }) => worktreeName === member.worktreeName);
  const names = new Set([...holders, ...descendantsOf(objective, member)].map(({ name }) => name));
  return objective.landed.filter((landing) => names.has(landing.member));
}
