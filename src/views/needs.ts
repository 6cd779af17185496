// What only the person can decide.

import { spareUsd } from '../budget/shares.ts';
import { isMoving } from '../chart/activity.ts';
import type { Chart, Objective, Seat, Trouble } from '../chart/chart.ts';
import { findMember, isLive } from '../chart/tree.ts';
import type { TroubleKind } from '../events/events.ts';
import { climbsAt } from '../ladder/rungs.ts';
import { isAccountTrouble, unansweredTrouble } from '../ladder/trouble.ts';

export interface Need {
  id: string;
  kind: TroubleKind;
  objective: string;
  member: string;
  text: string;
  since: string;
  /** The command that settles it. */
  next: string;
}

/** Oldest first. A fault of the account is one need, however many members have met it. */
export function needsOf(chart: Chart): Need[] {
  const all = chart.objectives.filter(isLive).flatMap((objective) =>
    objective.members.flatMap((member) => {
      const trouble = unansweredTrouble(member);
      return trouble?.needId ? [{ seat: { objective, member }, trouble, id: trouble.needId }] : [];
    }),
  );
  return all
    .sort((a, b) => a.trouble.raisedAt - b.trouble.raisedAt)
    .filter(({ seat, trouble }, i) => {
      const isSame = (other: (typeof all)[number]) =>
        other.trouble.kind === trouble.kind && other.seat.objective.account === seat.objective.account;
      return !isAccountTrouble(trouble.kind) || all.findIndex(isSame) === i;
    })
    .map(({ seat, trouble, id }) => ({
      id,
      kind: trouble.kind,
      objective: seat.objective.id,
      member: seat.member.name,
      text: trouble.text,
      since: new Date(trouble.raisedAt).toISOString(),
      next: remedy(seat, trouble, id),
    }));
}

/** The objective is open, and nothing in it will move until a person acts. */
export function awaitsPerson(objective: Objective): boolean {
  if (objective.state !== 'running') return objective.state === 'paused';
  const troubles = objective.members.map((member) => ({
    seat: { objective, member },
    trouble: unansweredTrouble(member),
  }));
  return (
    troubles.some(({ trouble }) => trouble?.needId) &&
    !troubles.some(({ seat, trouble }) => isMoving(seat) || (trouble && climbsAt(seat, trouble, 0) !== null))
  );
}

function remedy({ objective, member }: Seat, { kind }: Trouble, id: string): string {
  const { name } = member;
  const manager = findMember(objective, member.manager);
  switch (kind) {
    case 'exhausted':
      return manager && spareUsd(objective, manager) === 0
        ? `org grant ${manager.name} <USD>, then org grant ${name} <USD>`
        : `org grant ${name} <USD>`;
    case 'prerequisite':
      return `org reassign ${member.after.join(' or ')}, or org dismiss ${name}`;
    case 'model':
      return `org reassign ${name} --model <model>`;
    case 'stalled':
      return `org extend ${name} 10m, or org reassign ${name}`;
    case 'billing':
      return `add credit, then org answer ${id} "go on"`;
    case 'login':
      return `claude auth login, then org answer ${id} "go on"`;
    default:
      return `org answer ${id} "…"`;
  }
}
