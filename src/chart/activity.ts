// What a member is waiting for, and whether it will move without anybody's help.
import { isExhausted } from '../budget/shares.ts';
import { unansweredTrouble } from '../ladder/trouble.ts';
import type { Member, Objective, Seat } from './chart.ts';
import { descendantsOf, isOpen, openTeamOf, prerequisitesOf } from './tree.ts';

export function isWaiting({ objective, member }: Seat): boolean {
  return member.question !== null || (!member.turn.busy && openTeamOf(objective, member).length > 0);
}

export function hasMailToRead(member: Member): boolean {
  return member.mail.some((mail) => mail.kind !== 'note');
}

export function isReadyToStart({ objective, member }: Seat): boolean {
  return prerequisitesOf(objective, member).every((prerequisite) => prerequisite.phase === 'done');
}

/** A blocked member can still read and act. One whose session, model or money has failed it cannot. */
export function canTakeTurn({ objective, member }: Seat): boolean {
  const kind = unansweredTrouble(member)?.kind;
  const isFit = kind === undefined || kind === 'blocked' || kind === 'unverified';
  return member.phase === 'working' && isFit && !isExhausted(objective, member);
}

export function isMoving(seat: Seat): boolean {
  const { member } = seat;
  if (!isOpen(member)) return false;
  if (hasMailToRead(member) && canTakeTurn(seat)) return true;
  if (unansweredTrouble(member)) return member.turn.busy && canTakeTurn(seat);
  if (member.phase === 'queued') return isReadyToStart(seat);
  return member.turn.busy || member.attempt !== null || !isWaiting(seat);
}

export function isTeamMoving(objective: Objective, manager: Member): boolean {
  return descendantsOf(objective, manager).some((member) => isMoving({ objective, member }));
}

/** The person has permitted more since its session started. Only a restart makes it see that. */
export function hasStaleRules({ objective, member }: Seat): boolean {
  return member.session !== null && member.session.rules < objective.policy.permissions.allow.length;
}
