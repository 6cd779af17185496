import { sendNotice } from '../../notify/send.ts';
import { personalEnv } from '../../process/environment.ts';
import { messageOf } from '../../refusal.ts';
import { oneLine } from '../../text/prose.ts';
import { noticesDue } from '../../views/notices.ts';
import { mergeInto } from '../../workspace/merge.ts';
import type { Job } from '../office.ts';
import { catchUp, openDesk, saveDesk } from './desk.ts';

export async function notify({ root, office, seat: { objective } }: Job): Promise<void> {
  const [notice] = noticesDue(objective);
  const target = objective.policy.notify;
  if (!notice || !target) return;
  const subject = { objective: objective.id, notice: notice.id };
  if (office.record({ type: 'notice.sent', ...subject }).refusal) return;
  try {
    await sendNotice(target, notice, root, personalEnv());
  } catch (error) {
    office.record({ type: 'notice.failed', ...subject, text: oneLine(messageOf(error), 300) });
  }
}

/** Before a round of feedback, so that keeping other people's commits depends on no model. */
export async function absorb(job: Job): Promise<void> {
  const { objective } = job.seat;
  const conflicts = await catchUp(job);
  for (const branch of objective.round?.incoming ?? []) {
    await saveDesk(job);
    conflicts.push(...(await mergeInto(await openDesk(job), branch)));
  }
  job.office.record({ type: 'feedback.merged', objective: objective.id, conflicts });
}
