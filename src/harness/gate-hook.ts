// The stand-alone gate as Claude Code's hook.
import { readFileSync } from 'node:fs';
import * as v from 'valibot';
import { type Answer, attend, type Moment } from '../proof/session-gate.ts';
import { messageOf } from '../refusal.ts';
import { plain } from '../text/prose.ts';
import { isGateInstalled } from './gate-settings.ts';

const MOMENTS = { SessionStart: 'start', UserPromptSubmit: 'prompt', Stop: 'stop' } as const;

const Payload = v.object({
  hook_event_name: v.picklist(['SessionStart', 'UserPromptSubmit', 'Stop']),
  session_id: v.string(),
  cwd: v.string(),
  last_assistant_message: v.nullish(v.string(), ''),
  background_tasks: v.nullish(v.array(v.object({ status: v.optional(v.string(), 'running') })), []),
});

export function runGateHook(how: { keepsLedger: boolean; isPlugin: boolean }): Promise<void> {
  return answerGateHook(() => answerTo(how));
}

export async function answerGateHook(decide: () => Promise<Answer>): Promise<void> {
  const reply = await decide().catch((error: unknown) => ({
    notice: `org gate: could not run, so this work is UNVERIFIED. ${messageOf(error)}`,
    sendBack: undefined,
  }));
  // The person sees `systemMessage`, and the model `reason`.
  const output = {
    ...(reply.notice && { systemMessage: plain(reply.notice) }),
    ...(reply.sendBack && { decision: 'block', reason: reply.sendBack }),
  };
  if (reply.notice || reply.sendBack) process.stdout.write(JSON.stringify(output));
}

async function answerTo({ keepsLedger, isPlugin }: { keepsLedger: boolean; isPlugin: boolean }) {
  const payload = v.parse(Payload, JSON.parse(readFileSync(0, 'utf8')));
  const moment: Moment = {
    is: MOMENTS[payload.hook_event_name],
    session: `claude session ${payload.session_id}`,
    project: process.env.CLAUDE_PROJECT_DIR || payload.cwd,
    cwd: payload.cwd,
    lastMessage: payload.last_assistant_message,
    hasBackgroundWork: payload.background_tasks.some(({ status }) => status === 'running' || status === 'pending'),
    keepsLedger,
    isAlsoInstalled: isPlugin ? ({ root }) => isGateInstalled(root) : undefined,
  };
  return attend(moment);
}
