// Everything that the supervisor does in the world. A step has no name until it has terms here, so none can lack an
// owner or a time limit. Each is safe to repeat, and ends by journalling its outcome.

import type { Work } from '../chart/attempt.ts';
import type { Chart, Landing, Seat } from '../chart/chart.ts';
import { liveButtons, type Notice } from '../chart/notices.ts';
import { nextOnForge } from '../chart/outstanding.ts';
import type { WaitOutcome } from '../chart/peers.ts';
import { findPull } from '../chart/pull.ts';
import { isWorthTesting } from '../chart/queue.ts';
import { isAtWork, isOpen } from '../chart/tree.ts';
import type { Policy } from '../events/policy.ts';
import { MINUTE } from '../time.ts';

export const SETUP_TIME_MS = 30 * MINUTE;
const STEP_TIME_MS = 10 * MINUTE;

type Nothing = Record<string, never>;

interface Run {
  attempt: string;
  commit: string;
  tree: string;
  /** What the gate may take as proven. */
  base: string;
  /** The worker that it runs on, if any. */
  machine?: string;
}

/** What each step is given. It is fixed when the step is decided, whatever the journal says later. */
export interface Inputs {
  launch: Nothing;
  abandon: Nothing;
  sync: { tip: string };
  endWait: WaitOutcome & { tip: string };
  ring: Nothing;
  resume: Nothing;
  fallBack: Nothing;
  stall: Nothing;
  exhaust: Nothing;
  commit: { attempt: string };
  quick: Run;
  gate: Run;
  merge: { attempt: string; work: Work; behind: { attempt: string; commit: string } | null };
  batch: Run & { batch: number };
  giveBack: { attempt: string; reason: 'gate' | 'conflict' };
  move: { landing: Landing };
  retire: Nothing;
  mergeRemote: { branches: string[] };
  canary: { commit: string };
  publish: { branch: string };
  restack: { branch: string };
  watch: Nothing;
  notify: { notice: Notice };
  listen: { topic: string };
}

export type Step = keyof Inputs;

interface Terms<Input> {
  /** Who hears when its retries are used up. Those are in rules/sessions.ts for a manager, and rules/setbacks.ts for the person. */
  owner: 'manager' | 'person';
  /** It has failed after this long without progress. Time asleep does not count. */
  limitMs: (policy: Policy) => number;
  /** Steps in one lane run one at a time. By default the lane is the member's own. */
  lane?: `@${string}`;
  /** It can be done although the member's own machine is out of reach. */
  needsNoWorktree?: true;
  /** It is ended as soon as this is false. */
  isWanted?: (seat: Seat, input: Input, moment: { chart: Chart; now: number }) => boolean;
}

const BRIEF = { owner: 'manager', limitMs: () => STEP_TIME_MS } as const;
const WITH_SETUP = { owner: 'manager', limitMs: () => STEP_TIME_MS + SETUP_TIME_MS } as const;
const gateTimeMs = ({ verify }: Policy) =>
  STEP_TIME_MS + (SETUP_TIME_MS + verify.timeoutMs) * (verify.flakyRetries + 1);
const WITH_GATE = { owner: 'manager', limitMs: gateTimeMs, needsNoWorktree: true } as const;
const whileCurrent = ({ member }: Seat, { attempt }: Run) => member.attempt?.id === attempt;
const whileOpen = ({ member }: Seat) => isOpen(member);

export const STEP_TERMS: { [S in Step]: Terms<Inputs[S]> } = {
  launch: { ...WITH_SETUP, isWanted: whileOpen },
  abandon: BRIEF,
  sync: { ...WITH_SETUP, isWanted: whileOpen },
  endWait: { ...WITH_SETUP, isWanted: whileOpen },
  ring: BRIEF,
  resume: BRIEF,
  fallBack: BRIEF,
  stall: BRIEF,
  exhaust: BRIEF,
  commit: BRIEF,
  quick: { ...WITH_GATE, isWanted: whileCurrent },
  gate: { ...WITH_GATE, isWanted: whileCurrent },
  merge: { ...BRIEF, needsNoWorktree: true },
  batch: { ...WITH_GATE, isWanted: ({ objective }, { attempt }) => isWorthTesting(objective, attempt) },
  giveBack: WITH_SETUP,
  move: { ...BRIEF, owner: 'person', needsNoWorktree: true },
  retire: BRIEF,
  mergeRemote: BRIEF,
  canary: {
    owner: 'person',
    limitMs: gateTimeMs,
    lane: '@canary',
    isWanted: ({ objective }, { commit }) => objective.state === 'done' && objective.tip.commit === commit,
  },
  publish: { ...BRIEF, owner: 'person', lane: '@forge' },
  restack: {
    owner: 'person',
    limitMs: gateTimeMs,
    lane: '@forge',
    isWanted: ({ objective }, { branch }) => !isAtWork(objective) && findPull(objective, branch)?.state === 'due',
  },
  watch: {
    ...BRIEF,
    owner: 'person',
    lane: '@forge',
    isWanted: ({ objective }, _, { chart, now }) => nextOnForge(chart, objective, now) === 'watch',
  },
  notify: { ...BRIEF, owner: 'person', lane: '@notify' },
  listen: {
    ...BRIEF,
    owner: 'person',
    lane: '@listen',
    isWanted: ({ objective }) => liveButtons(objective).length > 0,
  },
};
