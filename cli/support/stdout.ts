// Standard output. Node takes a fifth as long to set up its stream as to start, and one answer to a pipe can do without.
import { fstatSync, writeSync } from 'node:fs';
import { hasCode } from '../../src/core/refusal.ts';

let stream: typeof process.stdout | undefined;
let hasWritten = false;

/** It ends the process quietly when the reader has seen enough, as with `org log | head`. */
export function stdout(): typeof process.stdout {
  stream ??= process.stdout.on('error', (error) => process.exit(hasCode(error, 'EPIPE') ? 0 : 1));
  return stream;
}

/** The stream, if it leads to a terminal. */
export const terminal =
  (process.platform === 'win32' || fstatSync(1).isCharacterDevice()) && stdout().isTTY ? stdout() : undefined;

/** Resolves when the reader has caught up, so that a long output is never held in memory. */
export async function write(text: string | Uint8Array): Promise<void> {
  const rest = stream || hasWritten ? text : writeAtOnce(Buffer.from(text));
  hasWritten = true;
  if (rest.length > 0 && !stdout().write(rest)) await new Promise((resolve) => stdout().once('drain', resolve));
}

/** Returns what was not taken. The stream can wait for a full pipe, and meets any other error again. */
function writeAtOnce(bytes: Buffer): Buffer {
  try {
    return bytes.subarray(writeSync(1, bytes));
  } catch (error) {
    if (error instanceof Error && 'syscall' in error) return bytes;
    throw error;
  }
}
