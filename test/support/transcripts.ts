// Transcript files, with rows in the shapes that Claude Code writes.
import { appendFileSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';

/** A session's files, in a folder that is removed when the test ends. */
export function createTranscripts() {
  const root = mkdtempSync(join(tmpdir(), 'org-transcripts-'));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  return { root, main: join(root, 'session.jsonl'), below: (name: string) => join(root, 'session/subagents', name) };
}

export function append(file: string, ...rows: object[]): void {
  mkdirSync(dirname(file), { recursive: true });
  appendFileSync(file, rows.map((row) => `${JSON.stringify(row)}\n`).join(''));
}

/** A reply with one command, and its output. Returns what the hook that follows it is given. */
export function appendToolBatch(transcript: string, session: string, serial: number): string {
  const id = String(serial).padStart(24, '0');
  const call = { type: 'tool_use', id: `toolu_${id}`, name: 'Bash', input: { command: `npm test ${serial}` } };
  const usage = { input_tokens: 100, output_tokens: 200, cache_read_input_tokens: 30_000 };
  const message = { id: `msg_${id}`, model: 'claude-sonnet-5-6', usage, content: [call] };
  const output = 'A line of output\n'.repeat(120);
  append(transcript, { type: 'assistant', message }, { type: 'user', message: { content: output } });
  const calls = [{ tool_name: call.name, tool_input: call.input, tool_use_id: call.id, tool_response: output }];
  return JSON.stringify({ session_id: session, transcript_path: transcript, tool_calls: calls });
}
