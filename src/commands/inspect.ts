import { statSync } from 'node:fs';
import type { Member, Seat } from '../chart/chart.ts';
import { isAbove } from '../chart/tree.ts';
import { readRange } from '../files/lines.ts';
import { unansweredTrouble } from '../ladder/trouble.ts';
import { providerFor } from '../providers/registry.ts';
import { Refusal } from '../refusal.ts';
import { bullets, lines, paragraphs, quote, shortSha } from '../text/prose.ts';
import { formatUsd } from '../text/units.ts';
import { formatSpend } from '../views/costs.ts';
import { type MemberStatus, memberStatus } from '../views/status.ts';
import type { Caller } from './caller.ts';
import { outsideOf } from './look.ts';

/** From each end of a long log. Together they fit in one tool result. */
const EXCERPT_BYTES = 8000;

export interface Inspection extends MemberStatus {
  trouble: string | null;
  gate: (NonNullable<Member['gate']> & { output: string }) | null;
  verdict: Member['lastVerdict'];
  digest: string;
}

export function inspect(caller: Caller, seat: Seat, isFull: boolean): Inspection {
  const { objective, member } = seat;
  if (member !== caller.self?.member && !isAbove(objective, caller.actor, member)) {
    throw new Refusal('not-below', `${member.name} is not below you. Ask it with \`org tell\`, or ask your manager.`);
  }
  return {
    ...memberStatus(seat, outsideOf(caller)),
    trouble: unansweredTrouble(member)?.text ?? null,
    gate: member.gate && { ...member.gate, output: readLog(member.gate.log, isFull) ?? member.gate.tail },
    verdict: member.lastVerdict,
    digest: providerFor(seat).digest(seat, Date.now()),
  };
}

export function describeInspection(inspection: Inspection): string {
  const { name, role, state, doing, spentUsd, budgetUsd, task, report, trouble, gate, verdict, warnings, digest } =
    inspection;
  const points = verdict
    ? [
        ...verdict.passed.map((check) => `passed: ${check}`),
        ...verdict.failed.map((check) => `failed: ${check}`),
        ...verdict.findings,
      ]
    : [];
  return paragraphs(
    lines(
      `${name}: ${role}, ${state}, ${formatSpend(spentUsd, inspection.isCostUnknown)} of ${formatUsd(budgetUsd)} spent`,
      doing,
      bullets(warnings),
    ),
    `Task:\n${quote(task)}`,
    report && `Last report (${report.kind}):\n${quote(report.text)}`,
    trouble && trouble !== report?.text && state !== 'stalled' && `Trouble:\n${quote(trouble)}`,
    gate &&
      lines(
        `Gate on ${shortSha(gate.commit)}: ${gate.outcome}. The whole output is in ${gate.log}`,
        gate.output.trim() && quote(gate.output),
      ),
    verdict &&
      lines(
        `${verdict.reviewer} ${verdict.verdict}ed ${shortSha(verdict.commit)}`,
        points.length > 0 && quote(bullets(points)),
      ),
    `Its last steps:\n${quote(digest)}`,
  );
}

function readLog(path: string, isFull: boolean): string | undefined {
  const size = statSync(path, { throwIfNoEntry: false })?.size;
  if (size === undefined) return undefined;
  if (isFull || size <= 2 * EXCERPT_BYTES) return readRange(path, 0, size).toString();
  const skipped = `\n[${size - 2 * EXCERPT_BYTES} bytes left out; --full shows them]\n`;
  return (
    readRange(path, 0, EXCERPT_BYTES).toString() +
    skipped +
    readRange(path, size - EXCERPT_BYTES, EXCERPT_BYTES).toString()
  );
}
