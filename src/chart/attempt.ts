// The way from a claim to the result branch: commit, gate, review, land.

import { noteLife } from '../ladder/pulse.ts';
import { raiseTrouble } from '../ladder/trouble.ts';
import { cancelOffers, notify } from '../mail/post.ts';
import { bullets, lines, quote, shortSha } from '../text/prose.ts';
import { plural } from '../text/units.ts';
import type { Attempt, Member, Objective, Pass, Seat, Verdict, Work } from './chart.ts';
import { closeMember, tellManager } from './close.ts';
import type { Scene } from './rules/rule.ts';
import { hasLandedBelow, isOpen, reviewersOf } from './tree.ts';

/** Peers can cause a conflict again and again through no fault of the author's, so this bound is generous. */
const MAX_CONFLICTS = 6;

const SEND_BACKS = { gate: 'failed check', conflict: 'conflict', review: 'rejection' };

export type Stage = 'verifying' | 'reviewing' | 'landing';

export function passOn(objective: Objective, tree: string): Pass | undefined {
  return objective.passes.find((pass) => pass.tree === tree);
}

export function isUnproven(objective: Objective, tree: string): boolean {
  return objective.policy.verify.command !== null && !passOn(objective, tree);
}

/** The verdict on exactly this commit and this report, if there is one. */
export function verdictOn({ lastVerdict }: Member, attempt: Attempt): Verdict | undefined {
  const fits = lastVerdict?.commit === attempt.work?.commit && lastVerdict?.report === attempt.report;
  return fits ? (lastVerdict ?? undefined) : undefined;
}

export function stageOf(seat: Seat, attempt: Attempt): Stage {
  const { work } = attempt;
  if (!work || needsGate(seat, work)) return 'verifying';
  return needsReview(seat, attempt, work) ? 'reviewing' : 'landing';
}

/** The Executive answers for the whole result, even if it changed nothing itself. */
function needsGate({ objective, member }: Seat, work: Work): boolean {
  const isNewWork = work.changedFiles > 0 || (member.manager === null && work.tree !== objective.base.tree);
  return isNewWork && isUnproven(objective, work.tree);
}

function needsReview({ objective, member }: Seat, attempt: Attempt, work: Work): boolean {
  if (!objective.policy.review.enabled || verdictOn(member, attempt)?.verdict === 'accept') return false;
  if (work.changedFiles > 0) return true;
  return attempt.purpose === 'finish' && (member.manager === null || !hasLandedBelow(objective, member));
}

/** Where the diff under review starts. */
export function reviewBaseOf({ objective, member }: Seat, attempt: Attempt, work: Work): string {
  if (attempt.purpose === 'land') return work.base;
  if (member.manager === null) {
    return objective.round?.base?.commit ?? objective.round?.aside?.base ?? objective.base.commit;
  }
  return member.landings > 0 && member.workspace ? member.workspace.startedFrom : work.base;
}

export function startAttempt({ member, eventId, now }: Scene, purpose: Attempt['purpose'], report: string): void {
  member.attempt = { id: eventId, purpose, since: now, report, work: null, reviewers: 0, merge: null };
  member.tries.step = 0;
  if (purpose === 'finish') cancelOffers(member);
}

export function voidAttempt(scene: Scene): void {
  const { objective, member } = scene;
  if (!member.attempt) return;
  member.attempt = null;
  member.retryAt = null;
  noteLife(scene);
  for (const reviewer of reviewersOf(objective, member).filter(isOpen)) {
    closeMember({ ...scene, member: reviewer }, 'stopped');
  }
}

/** Returns the work to its author with the evidence, or gives up loudly when that has been tried enough. */
export function sendBack(scene: Scene, cause: 'gate' | 'conflict' | 'review', evidence: string): void {
  const { objective, member } = scene;
  const { verify, review } = objective.policy;
  const allowed = { gate: verify.attempts, conflict: MAX_CONFLICTS, review: review.rounds - 1 }[cause];
  const again = member.attempt?.purpose === 'land' ? 'run org land again' : 'org report done "…" again';
  voidAttempt(scene);
  const count = ++member.tries[cause];
  if (count > allowed) {
    raiseTrouble(scene, 'unverified', `Still failing after ${plural(count, 'try', 'tries')}. ${evidence}`);
    return;
  }
  const next = `Mend the cause, then ${again}. If you cannot: org report blocked "…"`;
  notify(
    scene,
    member,
    `Your work was sent back (${SEND_BACKS[cause]} ${count} of ${allowed} allowed) and has not landed. ${evidence}`,
    next,
  );
}

export function describeRejection(reviewer: string, { commit, failed, findings }: Verdict): string {
  const points = [...failed.map((check) => `Failed: ${check}`), ...findings];
  return `${reviewer} rejected ${shortSha(commit)}:\n${quote(bullets(points))}`;
}

/** The attempt has succeeded. */
export function completeAttempt(scene: Scene, attempt: Attempt): void {
  const { member } = scene;
  const proof = describeProof(scene, attempt);
  voidAttempt(scene);
  Object.assign(member.tries, { gate: 0, conflict: 0, review: 0 });
  if (attempt.purpose === 'land') {
    notify(scene, member, proof, 'Carry on. Anyone you hire now starts from the result branch as it stands.');
  } else if (member.mail.some((mail) => mail.kind === 'message')) {
    notify(scene, member, `${proof}\nMail came for you meanwhile.`, 'Deal with it, then org report done "…" again.');
  } else {
    closeMember(scene, 'done');
    tellManager(scene, 'is done', lines(quote(attempt.report), proof));
  }
}

function describeProof({ objective, member }: Seat, attempt: Attempt): string {
  const review = verdictOn(member, attempt) && `Review accepted by ${member.lastVerdict?.reviewer}.`;
  if (!attempt.merge) {
    const hasLanded = member.landings > 0 || hasLandedBelow(objective, member);
    return lines(
      hasLanded
        ? 'The work had landed already, and no further files were changed.'
        : 'No files were changed, so there was nothing to land.',
      review,
    );
  }
  const pass = passOn(objective, attempt.merge.tree);
  return lines(
    `Work landed: ${plural(attempt.work?.changedFiles ?? 0, 'file')} at ${shortSha(attempt.merge.commit)}.`,
    pass ? 'The gate passed.' : 'There is no gate, so this is unproven.',
    pass?.summary && quote(pass.summary),
    review,
    ...member.warnings.map((warning) => `Check: ${warning}`),
  );
}
