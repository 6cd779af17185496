// A cache that proves itself: the file holds its content twice over, and damage makes the halves differ. Comparing them
// costs a short-lived process far less than a checksum would, or than validating every field.
import { existsSync, readFileSync } from 'node:fs';
import { ifUsable, writeCache } from './cache.ts';

export function writeDoubled(path: string, content: string | Buffer): void {
  writeCache(path, typeof content === 'string' ? content + content : Buffer.concat([content, content]));
}

/** What was written, if the file is still whole. */
export function readDoubled(path: string): Buffer | undefined {
  // Making the error for a missing file would cost a hook more than asking does.
  const twice = existsSync(path) ? ifUsable(() => readFileSync(path)) : undefined;
  const once = twice?.subarray(0, twice.length / 2);
  return once?.length && twice?.subarray(once.length).equals(once) ? once : undefined;
}

/** V8 reads JSON that is all ASCII at twice the speed. */
export function writeDoubledJson(path: string, value: unknown): void {
  const escaped = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  writeDoubled(path, JSON.stringify(value).replace(/[\x80-\uffff]/g, escaped));
}

/** A power cut can leave a file of zeros, whose halves agree. That is not JSON. */
export function readDoubledJson<T>(path: string): T | undefined {
  const json = readDoubled(path)?.toString();
  try {
    return json === undefined ? undefined : JSON.parse(json);
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}
