import type { Seat } from '../chart/chart.ts';
import type { Machine } from '../chart/machine.ts';
import type { Subject } from '../chart/setbacks.ts';
import type { BacklogStep } from '../events/backlog.ts';
import type { Draft, MemberEvent } from '../events/events.ts';
import type { MachineDraft } from '../events/machine.ts';
import { type Inputs, STEP_TERMS, type Step } from './steps.ts';

export type StepAction<S extends Step = Step> = {
  [Name in S]: { do: 'step'; step: Name; objective: string; member: string; input: Inputs[Name] };
}[S];

export interface BacklogAction {
  do: 'backlog';
  step: BacklogStep;
  item: string | null;
}

export type Action =
  | { do: 'record'; event: Draft }
  | { do: 'record-machine'; objective: string; event: MachineDraft }
  | StepAction
  | BacklogAction;

/** What the supervisor can see that the journal cannot say. */
export interface Observations {
  /** Tells this repository's members from those of others in the machine's journal. */
  repository: string;
  machine: Machine;
  /** When the supervisor started, or the computer last woke. Time before it is not silence. */
  awakeSince: number;
  /** Steps under way, by `keyOf`. A member has one at a time. */
  running: ReadonlyMap<string, Step | BacklogStep>;
  /** The lanes whose gate runs on a worker, with its name. */
  elsewhere: ReadonlyMap<string, string>;
  /** Members whose process has been gone for longer than the harness takes to restart one, by `keyOf`. */
  lost: ReadonlySet<string>;
}

/** The lane in which a step runs for a member. */
export function keyOf({ objective, member }: Seat, name?: Step): string {
  return `${objective.id}/${(name && STEP_TERMS[name].lane) ?? member.name}`;
}

export function step<S extends Step>({ objective, member }: Seat, name: S, input: Inputs[S]): StepAction<S> {
  return { do: 'step', step: name, objective: objective.id, member: member.name, input };
}

/** What an action does and for whom, by which its setback is known. */
export function subjectOf(action: Action): Subject & { objective: string | null } {
  if (action.do === 'backlog') return { objective: null, job: action.step, member: null };
  if (action.do === 'record-machine') return { objective: action.objective, job: action.event.type, member: null };
  if (action.do === 'step') {
    return {
      objective: action.objective,
      job: action.step,
      member: STEP_TERMS[action.step].lane ? null : action.member,
    };
  }
  const { event } = action;
  const objective = 'objective' in event ? event.objective : null;
  return { objective, job: event.type, member: 'member' in event ? event.member : null };
}

/** An event about a member, less the member. */
export type Fact<E = MemberEvent> = E extends unknown ? Omit<E, 'v' | 'id' | 'at' | 'objective' | 'member'> : never;

export function about({ objective, member }: Seat, fact: Fact): Draft {
  return { objective: objective.id, member: member.name, ...fact };
}

/** A decision about a member, which is dropped if the member does anything first. */
export function record(seat: Seat, fact: Fact): Action {
  return { do: 'record', event: about(seat, { ...fact, basis: seat.member.lastEventId }) };
}
