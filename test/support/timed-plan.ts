// A plan that the real `decide` carries out, with steps that take a set time and never fail.
import { landingsIn } from '../../src/core/chart/queue.ts';
import { isLive } from '../../src/core/chart/tree.ts';
import { MINUTE, SECOND } from '../../src/core/time.ts';
import { POLICY, Story } from './story.ts';

export interface Terms {
  tasks: { minutes: number; after?: number[]; paths?: string[] }[];
  running?: number;
  concurrency?: number;
  /** Without it there is no gate. */
  gateMinutes?: number;
  hasQuick?: boolean;
}

export class TimedPlan extends Story {
  running = new Map();
  agenda: { at: number; act: () => void }[] = [];

  constructor(readonly terms: Terms) {
    const { running = 6, concurrency = 2, gateMinutes, hasQuick } = terms;
    const tasks = terms.tasks.map(({ after = [], paths = [] }, i) => {
      return {
        id: `t${i}`,
        goal: 'Do it',
        acceptance: [],
        paths,
        dependsOn: after.map((n) => `t${n}`),
        budgetUsd: 0.1,
      };
    });
    const verify = {
      ...POLICY.verify,
      command: gateMinutes ? 'gate' : null,
      quick: hasQuick ? 'quick' : null,
      concurrency,
    };
    super({
      policy: { limits: { ...POLICY.limits, running }, ladder: { quietMs: 1e9, graceMs: 1e9 }, verify },
      budgetUsd: 1000,
      plan: { version: 1, budgetUsd: 1000, publish: 'none', reviewShare: 0, tasks },
    });
  }

  /** To its end, or until `isOver`. */
  play(isOver = () => !isLive(this.objective)) {
    while (!isOver()) {
      const due = this.due({ running: this.running });
      for (const action of due) {
        if (action.do === 'record') this.add(action.event);
        else this.#begin(action);
      }
      if (due.length > 0) continue;
      const next = this.agenda.sort((a, b) => a.at - b.at).shift();
      this.now = Math.max(this.now, next.at);
      next.act();
    }
    return this;
  }

  #after(ms: number, act: () => void) {
    this.agenda.push({ at: this.now + ms, act });
  }

  #begin({ step, member, input }) {
    const say = (type: string, fields = {}) => this.add({ type, member, ...fields });
    const takes = (ms: number, act: () => void) => {
      this.running.set(`job/${member}`, step);
      this.#after(ms, () => {
        this.running.delete(`job/${member}`);
        act();
      });
    };
    const check = (stage: string, type: string, ms: number) => {
      say('gate.started', { ...input, stage });
      takes(ms, () => say(type, { ...input, stage, passed: true, runs: 1, ms, outcome: '', tail: '', log: '' }));
    };
    const { tip } = this.objective;
    const gateMs = this.terms.gateMinutes * MINUTE;
    const steps = {
      launch: () => takes(SECOND, () => this.#work(member)),
      commit: () => {
        const base = this.member(member).workspace.startedFrom;
        const made = { commit: `${base}+${member}`, tree: `${base}+${member}` };
        takes(0, () => say('work.committed', { ...input, ...made, base, changedFiles: 1, flags: [] }));
      },
      quick: () => check('quick', 'quick.ran', SECOND),
      gate: () => check('commit', 'gate.ran', gateMs),
      batch: () => check('merge', 'gate.ran', gateMs),
      merge: () => {
        const onto = input.behind?.commit ?? tip.commit;
        const made = { commit: `${onto}+${member}`, tree: `${onto}+${member}` };
        takes(0, () => say('work.merged', { attempt: input.attempt, onto, ...made, behind: input.behind?.attempt }));
      },
      move: () =>
        takes(SECOND, () => {
          for (const { member, commit } of landingsIn(input.landing))
            this.must({ type: 'work.landed', member, commit });
        }),
      retire: () => takes(0, () => say('member.retired', { commit: null })),
    };
    steps[step]();
  }

  #work(member: string) {
    this.launch(member);
    this.#after(this.terms.tasks[Number(member.slice(1))].minutes * MINUTE, () => {
      this.report(member, 'done');
      this.rest(member);
    });
  }
}
