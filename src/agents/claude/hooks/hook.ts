// What every hook shares: read the payload, find the member, answer.

import { readFileSync, writeFileSync } from 'node:fs';
import * as v from 'valibot';
import { startedSessionOf } from '../../../core/chart/session.ts';
import { reviveSupervisor } from '../../revive.ts';
import { openTurn, type Turn } from '../../turn.ts';

export const common = {
  session_id: v.string(),
  transcript_path: v.string(),
  /** Present when a subagent is the one acting. */
  agent_id: v.optional(v.string()),
};

export type Answer = object | undefined;

export interface Handler<Payload> {
  payload: v.GenericSchema<unknown, Payload>;
  handle: (turn: Turn, payload: Payload) => Answer | Promise<Answer>;
  /** For a hook that guards money: its answer when it cannot tell that a request is allowed. */
  refuse?: (reason: string) => Answer;
  /** Whether it also runs for a session that is not yet known as the member's. */
  meetsStrangers?: boolean;
}

/** Setting up `process.stdout` would cost more than the rest of most hooks. */
function answer(reply: Answer): void {
  if (reply) writeFileSync(1, JSON.stringify(reply));
}

export async function runHook<Payload extends { session_id: string }>(handler: Handler<Payload>): Promise<void> {
  try {
    const payload = v.parse(handler.payload, JSON.parse(readFileSync(0, 'utf8')));
    const { ORG_ROOT: root, ORG_OBJECTIVE: id = '', ORG_MEMBER: name = '' } = process.env;
    const turn = root ? openTurn(root, id, name) : undefined;
    if (!turn || (!handler.meetsStrangers && startedSessionOf(turn.seat.member)?.id !== payload.session_id)) {
      answer(handler.refuse?.('org: this session does not belong to a member any more. See `org status`.'));
      return;
    }
    answer(await handler.handle(turn, payload));
    reviveSupervisor(turn.root, turn.journal);
    // Claude Code need not wait for Node to tidy up.
    process.exit();
  } catch (error) {
    console.error(error);
    const refusal = handler.refuse?.(`org: stopped, because spend cannot be recorded. ${error}`);
    answer(refusal);
    // Claude Code reads the answer only from a hook that exits 0.
    if (!refusal) process.exitCode = 1;
  }
}
