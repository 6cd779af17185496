// What the person, or a manager, does to work that is under way.
import type { Objective, Seat } from '../chart/chart.ts';
import { findMember, findObjective, freeName, isOutstanding } from '../chart/tree.ts';
import { PERSON } from '../events/fields.ts';
import { isRule, RULE_FORM } from '../harness/permissions.ts';
import { recapOf } from '../harness/recap.ts';
import { openMachineJournal } from '../journal/open.ts';
import { yieldsToWords } from '../ladder/trouble.ts';
import { until } from '../process/until.ts';
import { Refusal } from '../refusal.ts';
import { about } from '../schedule/action.ts';
import { reviveSupervisor } from '../supervisor/revive.ts';
import { oneLine } from '../text/prose.ts';
import { MINUTE } from '../text/units.ts';
import { type Need, needsOf } from '../views/needs.ts';
import { type Caller, liveObjectives, objectiveNamed, request } from './caller.ts';

/** The objective named, else every open one. */
export function targetsOf(caller: Caller, id: string | undefined): Objective[] {
  const targets = id === undefined ? liveObjectives(caller) : [objectiveNamed(caller, id)];
  if (targets.length > 0) return targets;
  throw new Refusal(
    'nothing-open',
    'No objective is open. Start one with `org start`, or reopen the last with `org continue`.',
  );
}

export function answerNeed(caller: Caller, id: string, text: string): Need {
  const chart = caller.journal.state;
  const needs = needsOf(chart);
  const need = needs.find((candidate) => candidate.id === id);
  const objective = need && findObjective(chart, need.objective);
  const member = objective && findMember(objective, need.member);
  if (!member?.trouble || !objective) {
    const open = needs.length > 0 ? `Open now: ${needs.map((other) => other.id).join(', ')}` : 'Nothing needs you now';
    throw new Refusal(
      'unknown-need',
      `"${oneLine(id, 40)}" is not an open question: it is settled, or never was one. ${open}. See \`org needs\`.`,
    );
  }
  if (!yieldsToWords(need.kind)) throw new Refusal('needs-action', `Words cannot settle ${id}. Run: ${need.next}`);
  request(
    caller,
    about({ objective, member }, { type: 'mail.sent', from: PERSON, text, ask: false, answers: member.trouble.id }),
  );
  return need;
}

export function permit(caller: Caller, objectives: Objective[], rule: string): void {
  if (!isRule(rule))
    throw new Refusal('bad-rule', `"${oneLine(rule, 80)}" is not a permission rule. Give ${RULE_FORM}.`);
  for (const { id } of objectives) request(caller, { type: 'permission.granted', objective: id, rule });
}

export function pause(caller: Caller, { id }: Objective): void {
  request(caller, { type: 'objective.paused', objective: id });
}

/** Also lifts a usage pause, for someone who has bought more quota or will spare it after all. */
export function resume(caller: Caller, { id, home, account }: Objective): void {
  openMachineJournal(home).attempt({ type: 'account.resumed', account, by: PERSON });
  request(caller, { type: 'objective.resumed', objective: id });
}

export function stop(caller: Caller, { id }: Objective, reason: string): void {
  request(caller, { type: 'objective.stopped', objective: id, by: PERSON, reason });
}

/** Waits until an ended objective's sessions are gone and its work is saved, and says whether that happened. */
export function settle({ root, journal }: Caller, { id }: Objective): Promise<boolean> {
  let revivedAt = Date.now();
  const isSettled = () => {
    const objective = findObjective(journal.read(), id);
    if (Date.now() - revivedAt > 2000) {
      revivedAt = Date.now();
      reviveSupervisor(root, journal.state);
    }
    return !objective || !isOutstanding(objective);
  };
  return until(isSettled, MINUTE, 50);
}

/** Returns the replacement's name. */
export function reassign(caller: Caller, seat: Seat, { model, note = '' }: { model?: string; note?: string }): string {
  const { objective, member } = seat;
  let first = member;
  while (first.predecessor) first = findMember(objective, first.predecessor) ?? { ...first, predecessor: null };
  const successor = freeName(objective, first.name, 2);
  const transcript = member.transcripts.at(-1);
  const digest = transcript ? recapOf(transcript, Date.now()) : '';
  request(
    caller,
    about(seat, { type: 'member.reassigned', by: caller.actor, successor, model: model ?? member.model, note, digest }),
  );
  return successor;
}
