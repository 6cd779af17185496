// The landing queue in the pure core, with a gate whose runs each take one length of time.
import { keyOf } from '../../src/core/decide/action.ts';
import { STEP_TERMS } from '../../src/core/decide/steps.ts';
import { Git } from '../simulation/git.ts';
import { POLICY, team } from './story.ts';

export const LENGTH_MS = 60_000;

interface Setting {
  verify?: object;
  /** By the edits in a tree. */
  fails?: (edits: string[]) => boolean;
  conflicts?: (edits: string[]) => boolean;
  start?: object;
}

export function queueOf(names: string[], { verify, fails, conflicts, start }: Setting = {}) {
  const policy = {
    limits: { ...POLICY.limits, running: 99 },
    ladder: { quietMs: 1e9, graceMs: 1e9 },
    verify: { ...POLICY.verify, command: './verify.sh', quick: './quick.sh', ...verify },
  };
  const base = { commit: 'base', tree: 'base', branch: 'main', gate: 'passed' };
  const story = team(names, { policy, base, budgetUsd: 100, ...start });
  const running = new Map();
  /** Each run of the full gate that was begun, as its edits; and each tree that the branch has pointed at. */
  const [runs, tips] = [[], []];
  const editsIn = (tree: string) => tree.split('+').filter((edit) => edit !== 'base');

  function perform({ step, member, input }) {
    const { attempt, commit, tree, batch } = input;
    const note = (type: string, fields = {}) => story.must({ type, member, attempt, ...fields });
    const output = { commit, tree, runs: 1, ms: 1, outcome: 'exited 1', tail: `tested ${tree}`, log: '' };
    const merged = (onto = story.objective.tip.commit) => {
      const both = Git.union(onto, input.work.commit);
      return conflicts?.(editsIn(both)) ? undefined : { onto, commit: both, tree: both };
    };
    if (step === 'quick') note('quick.ran', { ...output, passed: true });
    else if (step === 'gate' || step === 'batch') {
      const stage = step === 'gate' ? 'commit' : 'merge';
      runs.push(editsIn(tree).join(' '));
      note('gate.started', { stage, commit, batch });
      const end = () => note('gate.ran', { ...output, stage, batch, passed: !fails?.(editsIn(tree)) });
      running.set(keyOf(story.seat(member)), { step, member, input, end, endsAt: story.now + LENGTH_MS });
    } else if (step === 'merge') {
      const [merge, behind] = [merged(input.behind?.commit), input.behind?.attempt];
      if (merge) note('work.merged', { ...merge, behind });
      else if (merged()) note('work.deferred', { behind });
      else note('work.ejected', { reason: 'conflict' });
    } else if (step === 'giveBack') note('work.returned', { reason: input.reason, text: 'Fix it' });
    else if (step === 'retire') note('member.retired', { commit: null });
    else if (step === 'move') {
      tips.push(editsIn(input.landing.tree).join(' '));
      for (const one of [...input.landing.ahead, input.landing]) note('work.landed', one);
    } else return false;
    return true;
  }

  /** Does all that is due at this moment. */
  function settle() {
    for (let hasActed = true; hasActed; ) {
      for (const [lane, { step, member, input }] of running) {
        if (!STEP_TERMS[step].isWanted(story.seat(member), input)) running.delete(lane);
      }
      const due = story.due({ running: new Map([...running].map(([lane, { step }]) => [lane, step])) });
      hasActed = due
        .map((action) => (action.do === 'step' ? perform(action) : !story.add(action.event)))
        .includes(true);
    }
  }

  return {
    story,
    runs,
    tips,
    sentBack: () => story.events.filter(({ type }) => type === 'work.returned').map(({ member }) => member),
    /** They report one just after another. `edit` is what each has made, and by default its name. */
    report(members: string[], edit?: string) {
      for (const member of members) {
        story.now++;
        story.wake(member);
        story.report(member, 'done');
        story.rest(member);
        const commit = Git.union('base', edit ?? member);
        const work = { commit, tree: commit, base: 'base', changedFiles: 1, flags: [] };
        story.must({ type: 'work.committed', member, attempt: story.member(member).attempt.id, ...work });
        settle();
      }
    },
    /** The supervisor dies with its runs, and another carries on. */
    kill() {
      running.clear();
      settle();
    },
    /** Lets runs end, by default all, and returns how many lengths that took. */
    play(most = Number.POSITIVE_INFINITY) {
      const from = story.now;
      settle();
      for (let ended = 0; running.size > 0 && ended < most; ended++) {
        const [lane, run] = [...running].sort(([, a], [, b]) => a.endsAt - b.endsAt)[0];
        story.now = Math.max(story.now + 1, run.endsAt);
        running.delete(lane);
        run.end();
        settle();
      }
      return Math.round((story.now - from) / LENGTH_MS);
    },
  };
}
