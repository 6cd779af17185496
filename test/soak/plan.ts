// What a seed decides: the teams, what goes wrong in each task, and whom to kill when. Timing is left to the machine.
import { Dice } from '../simulation/dice.ts';

const TEAM_SIZE = 10;

/** The share of the tasks that each befalls. Each befalls at least one. */
const MISHAPS = { hang: 0.04, loop: 0.03, limit: 0.03, overload: 0.04, broken: 0.06, sloppy: 0.06 };
const KILLS = { staff: 0.25, reviewer: 0.12, manager: 0.1, executive: 0.03, supervisor: 0.2 };
const RIVAL_PAIRS = 0.08;

/** A kill follows one of these events of the task's author or reviewer. Blind timing would miss the short steps. */
const IN_A_TURN = ['session.started', 'turn.started', 'tool.started', 'tools.finished'];
const CUES = {
  staff: [...IN_A_TURN, 'member.reported', 'turn.ended'],
  reviewer: [...IN_A_TURN, 'verdict.given'],
  manager: ['member.hired', 'work.landed'],
  executive: ['member.hired', 'work.landed'],
  supervisor: [
    ...['launch.requested', 'workspace.prepared', 'turn.ended', 'work.committed', 'review.requested'],
    ...['review.ended', 'work.merged', 'landing.started', 'work.landed'],
  ],
};

export interface Task {
  name: string;
  lead: string;
  mishap?: keyof typeof MISHAPS;
  /** A file to which it and one other task each add a line, so that the second to land conflicts. */
  shared?: string;
}

export interface Ambush {
  victim: keyof typeof KILLS;
  task: Task;
  cue: string;
  delayMs: number;
}

export type Plan = ReturnType<typeof drawPlan>;

export function drawPlan(seed: number, size: number) {
  const dice = new Dice(seed);
  const countOf = (share: number) => Math.ceil(share * size);

  const teamSize = Math.min(TEAM_SIZE, Math.ceil(size / 2));
  const tasks: Task[] = Array.from({ length: size }, (_, i) => ({
    name: `task${i + 1}`,
    lead: `lead${Math.floor(i / teamSize) + 1}`,
  }));

  const unharmed = shuffled(dice, tasks);
  for (const [mishap, share] of Object.entries(MISHAPS)) {
    for (const task of unharmed.splice(0, countOf(share))) task.mishap = mishap;
  }
  // Neighbours start at about the same time, and so from the same commit.
  const pairs = tasks.flatMap((task, i) => (i % 2 === 0 && tasks[i + 1] ? [[task, tasks[i + 1]]] : []));
  for (const pair of shuffled(dice, pairs).slice(0, 1 + countOf(RIVAL_PAIRS))) {
    for (const task of pair) task.shared = `shared/${pair[0].name}.txt`;
  }
  const ambushes: Ambush[] = Object.entries(KILLS).flatMap(([victim, share]) =>
    shuffled(dice, tasks)
      .slice(0, countOf(share))
      .map((task) => ({ victim, task, cue: dice.pick(CUES[victim]), delayMs: dice.between(0, dice.pick([20, 800])) })),
  );
  const leads = [...new Set(tasks.map(({ lead }) => lead))];
  return { dice, tasks, leads, ambushes, hasQuickCheck: seed % 2 === 0 };
}

export function shuffled<T>(dice: Dice, items: T[]): T[] {
  return items
    .map((item) => ({ item, place: dice.next() }))
    .sort((a, b) => a.place - b.place)
    .map(({ item }) => item);
}

/** `task7-2` has taken over from `task7`. */
export const firstHolder = (name: string) => name.replace(/-\d+$/, '');
export const authorOf = (name: string) => /^(.*)-review-\d+(-\d+)?$/.exec(name)?.[1];
