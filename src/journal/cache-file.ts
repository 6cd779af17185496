// Files that only save work. Any of them can be deleted, and one that is damaged counts as missing.
import { readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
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
export function writeWhole(path: string, content: string): void {
  const draft = `${path}.${process.pid}.tmp`;
  try {
    writeFileSync(draft, content, { mode: 0o600 });
    renameSync(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
}

/** A full or read-only disk must not stop a reader from reading. */
export function writeCache(path: string, content: string): void {
  try {
    writeWhole(path, content);
  } catch (error) {
    if (!hasCode(error, 'ENOSPC', 'EDQUOT', 'EFBIG', 'EROFS', 'EACCES', 'EPERM', 'ENOENT')) throw error;
  }
}
