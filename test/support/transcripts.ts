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
