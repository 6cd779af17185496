// What every hook shares: read the payload, find the member, answer.
import { readFileSync } from 'node:fs';
import * as v from 'valibot';
import { type Access, accessTo } from '../../account/machine.ts';
import type { Seat } from '../../chart/chart.ts';
import { findMember, findObjective } from '../../chart/tree.ts';
import { type OrgJournal, openJournal, openMachineJournal } from '../../journal/open.ts';
import { reviveSupervisor } from '../../process/supervisor.ts';
import { about, type Fact } from '../../schedule/action.ts';

export const common = {
  session_id: v.string(),
  transcript_path: v.string(),
  /** Present when a subagent is the one acting. */
  agent_id: v.optional(v.string()),
};

export type Answer = object | undefined;

export interface Hook {
  root: string;
  journal: OrgJournal;
  seat: Seat;
  /** Journals facts about the member, and says whether the last took effect. `seat` is then up to date. */
  record: (...facts: Fact[]) => boolean;
  access: () => Access;
}

export interface Handler<Payload> {
  payload: v.GenericSchema<unknown, Payload>;
  handle: (hook: Hook, payload: Payload) => Answer | Promise<Answer>;
  /** For a hook that guards money: its answer when it cannot tell that a request is allowed. */
  refuse?: (reason: string) => Answer;
  /** Whether it also runs for a session that is not yet known as the member's. */
  meetsStrangers?: boolean;
}

export function readPayload<Payload>(schema: v.GenericSchema<unknown, Payload>): Payload {
  return v.parse(schema, JSON.parse(readFileSync(0, 'utf8')));
}

export function answer(reply: Answer): void {
  if (reply) process.stdout.write(JSON.stringify(reply));
}

export async function runHook<Payload extends { session_id: string }>(handler: Handler<Payload>): Promise<void> {
  try {
    const payload = readPayload(handler.payload);
    const hook = openHook();
    if (!hook || (!handler.meetsStrangers && hook.seat.member.session?.id !== payload.session_id)) {
      answer(handler.refuse?.('org: this session does not belong to a member any more. See `org status`.'));
      return;
    }
    const reply = await handler.handle(hook, payload);
    answer(reply);
    reviveSupervisor(hook.root, hook.journal.state);
    // With no output to wait for, it need not wait for Node to tidy up either.
    if (!reply) process.exit();
  } catch (error) {
    console.error(error);
    const refusal = handler.refuse?.(`org: stopped, because spend cannot be recorded. ${error}`);
    answer(refusal);
    // Claude Code reads the answer only from a hook that exits 0.
    if (!refusal) process.exitCode = 1;
  }
}

function openHook(): Hook | undefined {
  const { ORG_ROOT: root, ORG_OBJECTIVE: id = '', ORG_MEMBER: name = '' } = process.env;
  if (!root) return undefined;
  const journal = openJournal(root);
  const objective = findObjective(journal.state, id);
  const member = objective && findMember(objective, name);
  if (!objective || !member) return undefined;
  const seat = { objective, member };
  return {
    root,
    journal,
    seat,
    record: (...facts) => !facts.map((fact) => journal.attempt(about(seat, fact)).refusal).at(-1),
    access: () => accessTo(openMachineJournal(objective.home).state, objective.account, Date.now()),
  };
}
