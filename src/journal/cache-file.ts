// Files that only save work. Any of them can be deleted, and one that is damaged counts as missing.
import { readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as v from 'valibot';
import { hasCode } from '../refusal.ts';
import { parseLine } from './file-log.ts';

export function readIfPresent(path: string): string | undefined {
  return readBytesIfPresent(path)?.toString();
}

export function readBytesIfPresent(path: string): Buffer | undefined {
  try {
    return readFileSync(path);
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
export function writeWhole(path: string, content: string | Uint8Array, { flush = false } = {}): void {
  const draft = `${path}.${process.pid}.tmp`;
  try {
    writeFileSync(draft, content, { mode: 0o600, flush });
    renameSync(draft, path);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}

export function writeCache(path: string, content: string | Uint8Array): void {
  ifWritable(() => writeWhole(path, content));
}

export function removeCaches(folder: string, isStale: (path: string) => boolean): void {
  ifWritable(() => {
    const paths = readdirSync(folder).map((name) => join(folder, name));
    for (const path of paths.filter(isStale)) rmSync(path, { force: true });
  });
}

/** A full or read-only disk must not stop a reader from reading. */
export function ifWritable(write: () => void): void {
  try {
    write();
  } catch (error) {
    if (!hasCode(error, 'ENOSPC', 'EDQUOT', 'EFBIG', 'EROFS', 'EACCES', 'EPERM', 'ENOENT', 'ENOTDIR', 'EEXIST'))
      throw error;
  }
}
