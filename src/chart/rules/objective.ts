import { headroomUsd } from '../../budget/shares.ts';
import type { ChartEvent } from '../../events/events.ts';
import { PERSON } from '../../events/fields.ts';
import { notify, post } from '../../mail/post.ts';
import { Refusal } from '../../refusal.ts';
import { lines, quote } from '../../text/prose.ts';
import { exactUsd, formatDuration, MINUTE } from '../../text/units.ts';
import type { Objective } from '../chart.ts';
import { closeMember } from '../close.ts';
import { newMember, unstarted } from '../create.ts';
import { EXECUTIVE, executiveOf, findObjective, isLive, workBranch } from '../tree.ts';
import { type ChartScene, type ObjectiveScene, type Rules, unless } from './rule.ts';

const MAX_WRAP_UP_MS = 15 * MINUTE;

export const chartRules: Rules<ChartScene, ChartEvent['type']> = {
  'supervisor.started': {
    judge: ({ chart }, { term }) => unless(term === chart.epoch + 1),
    apply({ chart, now }, { term, pid }) {
      chart.epoch = term;
      chart.supervisor = { pid, since: now };
    },
  },

  'supervisor.stopped': {
    apply({ chart }) {
      chart.supervisor = null;
    },
  },

  'request.refused': { apply() {} },

  'objective.started': {
    judge: ({ chart }, { objective }) => unless(!findObjective(chart, objective)),
    apply({ chart, eventId, now }, event) {
      const { text, criteria, budgetUsd, reviewShare, base, policy } = event;
      const terms = { name: EXECUTIVE, manager: null, task: text, model: policy.models.executive };
      chart.objectives.push({
        id: event.objective,
        text,
        changes: [],
        state: 'running',
        stopReason: null,
        startedAt: now,
        endedAt: null,
        clockFrom: now,
        deadline: deadlineOf(event.deadline, now),
        budgetUsd,
        policy,
        checkout: event.checkout,
        home: event.home,
        account: event.account,
        base,
        tip: { commit: base.commit, tree: base.tree },
        landing: null,
        passes: base.gate === 'passed' ? [{ tree: base.tree, commit: base.commit, summary: '', flaky: false }] : [],
        denials: [],
        warnings: event.warnings,
        hires: 0,
        members: [newMember({ ...terms, criteria, budgetUsd, reviewShare }, eventId, now)],
      });
    },
  },
};

type Type = `objective.${'continued' | 'paused' | 'resumed' | 'stopped'}` | 'deadline.neared' | 'permission.granted';

export const objectiveRules: Rules<ObjectiveScene, Type> = {
  'objective.continued': {
    judge({ objective }, { addedUsd }) {
      const executive = executiveOf(objective);
      if (isLive(objective)) {
        return new Refusal(
          'still-open',
          `${objective.id} is still open. Add to it with: org tell ${executive.name} "…"`,
        );
      }
      if (headroomUsd(objective, { ...executive, budgetUsd: executive.budgetUsd + addedUsd }) > 0) return undefined;
      return new Refusal('no-money', `${objective.id} has spent its budget. Add enough with --budget USD.`);
    },
    apply({ objective, now }, { text, criteria, addedUsd, deadline }) {
      const executive = executiveOf(objective);
      Object.assign(executive, { handover: describeEarlierWork(objective), task: text, criteria }, unstarted(now));
      executive.budgetUsd = exactUsd(executive.budgetUsd + addedUsd);
      Object.assign(objective, {
        changes: [...objective.changes, text],
        state: 'running',
        stopReason: null,
        endedAt: null,
        clockFrom: now,
        deadline: deadlineOf(deadline, now),
        budgetUsd: exactUsd(objective.budgetUsd + addedUsd),
        hires: 0,
      } satisfies Partial<Objective>);
    },
  },

  'objective.paused': {
    judge: mustBeLive,
    apply({ objective }) {
      objective.state = 'paused';
    },
  },

  'objective.resumed': {
    judge: mustBeLive,
    apply({ objective, now }) {
      objective.state = 'running';
      objective.clockFrom = now;
    },
  },

  'objective.stopped': {
    judge: mustBeLive,
    apply(scene, { reason }) {
      scene.objective.stopReason = reason;
      closeMember({ ...scene, member: executiveOf(scene.objective) }, 'stopped');
    },
  },

  'deadline.neared': {
    judge: (scene) => mustBeLive(scene) ?? unless(scene.objective.deadline?.warned === false),
    apply(scene) {
      const { deadline, members } = scene.objective;
      if (!deadline) return;
      deadline.warned = true;
      const text = `The deadline is in ${formatDuration(deadline.at - scene.now)}. Then everyone is stopped, and only landed work counts.`;
      const next =
        'Wrap up: start nothing new. If your task is finished, org report done. If not, org land what is sound and say what is left with org report progress "…".';
      for (const member of members) {
        if (member.phase === 'working' && !member.review && !member.attempt) notify(scene, member, text, next);
      }
    },
  },

  'permission.granted': {
    apply(scene, { rule }) {
      const { objective } = scene;
      const { permissions } = objective.policy;
      if (permissions.allow.includes(rule)) return;
      objective.policy = { ...objective.policy, permissions: { ...permissions, allow: [...permissions.allow, rule] } };
      objective.denials = objective.denials.filter((denial) => denial.rule !== rule);
      const text = `The person has permitted ${rule}.`;
      for (const member of objective.members.filter((other) => other.denied)) {
        const kind = member.trouble?.kind === 'blocked' ? 'notice' : 'note';
        post(scene, member, { kind, from: PERSON, text, next: 'If that is what you were denied, try it again.' });
      }
    },
  },
};

export function mustBeLive({ objective }: ObjectiveScene): Refusal | undefined {
  if (isLive(objective)) return undefined;
  return new Refusal('objective-ended', `${objective.id} has ended (${objective.state}). For more: org continue "…"`);
}

/** The last fifth of the time, at most a quarter of an hour, is for wrapping up. */
function deadlineOf(deadline: string | null, now: number): Objective['deadline'] {
  if (deadline === null) return null;
  const at = Date.parse(deadline);
  return { at, warnAt: at - Math.min(MAX_WRAP_UP_MS, (at - now) / 5), warned: false };
}

function describeEarlierWork(objective: Objective): string {
  const { report } = executiveOf(objective);
  const unfinished = objective.members.filter(
    (member) => member.manager && member.workspace && !member.review && ['stopped', 'failed'].includes(member.phase),
  );
  return lines(
    `This objective ended once (${objective.state}) and the person has asked for more. All that landed is in your worktree.`,
    report && `The last report was:\n${quote(report.text)}`,
    ...unfinished.map((member) => `${member.name} did not finish. Its work is on ${workBranch(objective, member)}.`),
  );
}
