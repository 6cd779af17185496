// Files that only save work. Any of them can be deleted, and one that is damaged counts as missing.
import { readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as v from 'valibot';
import { hasCode } from '../refusal.ts';
import { parseLine } from './file-log.ts';

export function readIfPresent(path: string): string | undefined {
  try {
    return readFileSync(path, 'utf8');
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ENOTDIR')) return undefined;
    throw error;
  }
}

export function readJsonIfValid<T>(path: string, schema: v.GenericSchema<unknown, T>): T | undefined {
  const result = v.safeParse(schema, parseLine(readIfPresent(path) ?? ''));
  return result.success ? result.output : undefined;
}

/** Readers see the old file or the new one, never half of either. */
export function writeWhole(path: string, content: string | Uint8Array): void {
  const draft = `${path}.${process.pid}.tmp`;
  try {
    writeFileSync(draft, content, { mode: 0o600 });
    renameSync(draft, path);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}

export function writeCache(path: string, content: string | Uint8Array): void {
  ifUsable(() => writeWhole(path, content));
}

export function removeCaches(folder: string, isStale: (path: string) => boolean): void {
  ifUsable(() => {
    const paths = readdirSync(folder).map((name) => join(folder, name));
    for (const path of paths.filter(isStale)) rmSync(path, { force: true });
  });
}

const UNUSABLE = ['ENOSPC', 'EDQUOT', 'EFBIG', 'EROFS', 'EACCES', 'EPERM', 'ENOENT', 'ENOTDIR', 'EISDIR', 'EEXIST'];

/** A cache that is out of reach, or on a full or read-only disk, must not stop anyone. */
export function ifUsable<T>(use: () => T): T | undefined {
  try {
    return use();
  } catch (error) {
    if (hasCode(error, ...UNUSABLE)) return undefined;
    throw error;
  }
}
