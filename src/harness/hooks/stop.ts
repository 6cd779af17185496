import * as v from 'valibot';
import { landingBranch } from '../../chart/tree.ts';
import { worktreeOf } from '../../files/places.ts';
import { concludeTurn } from '../../turn/conclude.ts';
import { hasChangesSince } from '../../workspace/snapshot.ts';
import { meter } from '../meter.ts';
import { textMark } from '../transcript.ts';
import { common, type Handler, type Hook } from './hook.ts';

const Stop = v.object({
  ...common,
  last_assistant_message: v.nullish(v.string(), ''),
  background_tasks: v.nullish(v.array(v.object({ status: v.optional(v.string(), 'running') })), []),
});
type Stop = v.InferOutput<typeof Stop>;

export const onStop: Handler<Stop> = {
  payload: Stop,
  async handle(hook, stop) {
    const { root, seat, record, access } = hook;
    await meterLastReply(hook, stop);
    // The files matter only for a report that the hook files, which is at the second stop.
    const hasChangedFiles =
      seat.member.turn.questioned && (await hasChangesSince(worktreeOf(root, seat), landingBranch(seat.objective)));
    const backgroundTasks = stop.background_tasks.filter(
      ({ status }) => status === 'running' || status === 'pending',
    ).length;
    hook.journal.read();
    const { facts, question } = concludeTurn(seat, access(), {
      lastMessage: stop.last_assistant_message,
      backgroundTasks,
      hasChangedFiles,
    });
    record(...facts);
    return question ? { decision: 'block', reason: question } : undefined;
  },
};

/** A subagent's last words cost money too, and must be counted before its parent is woken. */
export const onSubagentStop: Handler<Stop> = { payload: Stop, handle: meterLastReply };

async function meterLastReply(
  { root, seat, record }: Hook,
  { last_assistant_message: words }: Stop,
): Promise<undefined> {
  record(await meter(root, seat, words.trim() ? textMark(words) : undefined));
  return undefined;
}
