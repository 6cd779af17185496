import { statSync } from 'node:fs';
import { digestOf } from '../agents/digest.ts';
import type { Seat } from '../core/chart/chart.ts';
import { isAbove } from '../core/chart/tree.ts';
import { describeTrouble, unansweredTrouble } from '../core/chart/trouble.ts';
import { Refusal } from '../core/refusal.ts';
import { askForNews, gateLogHere } from '../fleet/news.ts';
import { readRange } from '../os/lines.ts';
import type { Inspection } from '../views/inspection.ts';
import { memberStatus } from '../views/status.ts';
import type { Caller } from './caller.ts';
import { outsideOf } from './look.ts';

/** From each end of a long log. Together they fit in one tool result. */
const EXCERPT_BYTES = 8000;

export async function inspect(caller: Caller, seat: Seat, isFull: boolean): Promise<Inspection> {
  const { objective, member } = seat;
  if (member !== caller.self?.member && !isAbove(objective, caller.actor, member)) {
    throw new Refusal('not-below', `${member.name} is not below you. Ask it with \`org tell\`, or ask your manager.`);
  }
  await askForNews(caller.root, seat);
  const trouble = unansweredTrouble(member);
  const gate = member.gate && { ...member.gate, log: gateLogHere(caller.root, seat, member.gate.log) };
  return {
    ...memberStatus(seat, outsideOf(caller)),
    trouble: trouble && describeTrouble(trouble),
    gate: gate && { ...gate, output: readLog(gate.log, isFull) ?? gate.tail },
    verdict: member.lastVerdict,
    digest: digestOf(caller.root, seat),
  };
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
