// The fold, cached, so that reading costs the same however long the journal grows.
import { statSync } from 'node:fs';
import { digest } from '../text/digest.ts';
import { readIfPresent, writeCache } from './cache-file.ts';
import { readRange } from './file-log.ts';

const SAMPLE_BYTES = 512;

export interface Progress<State> {
  state: State;
  offset: number;
  unreadableLines: number;
  /** A line from a newer format was seen, so this release may read but not write. */
  hasNewerLines: boolean;
  /** The latest ids, oldest first. A repeat of one is ignored. */
  recentIds: string[];
}

export function saveCheckpoint<State>(path: string, journal: string, progress: Progress<State>): void {
  const body = JSON.stringify(progress);
  writeCache(path, `${progress.offset} ${seal(journal, progress.offset, body)}\n${body}`);
}

/** Undefined on any doubt. The seal proves that this build wrote it, whole, from this very journal. */
export function loadCheckpoint<State>(path: string, journal: string): Progress<State> | undefined {
  const [, offset, mark, body] = /^(\d{1,15}) (\S+)\n(.*)$/s.exec(readIfPresent(path) ?? '') ?? [];
  return body && mark === seal(journal, Number(offset), body) ? JSON.parse(body) : undefined;
}

function seal(journal: string, offset: number, body: string): string {
  const inode = statSync(journal, { throwIfNoEntry: false })?.ino;
  const length = Math.min(SAMPLE_BYTES, offset);
  const ends = Buffer.concat([readRange(journal, 0, length), readRange(journal, offset - length, length)]);
  return digest(`${BUILD_ID} ${inode} ${ends.toString('latin1')} ${body}`);
}
