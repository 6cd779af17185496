import { cpSync, symlinkSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { scratchFolder } from './ground.ts';

/** A copy of the project to build or pack, since either would replace the dist/ that other tests are running. */
export function copyOfSource(): string {
  const copy = join(scratchFolder(), 'source');
  cpSync('.', copy, { recursive: true, filter: (path) => !/^(node_modules|dist|\.git|\.org)$/.test(basename(path)) });
  return copy;
}

/** The same, as after `npm ci`. */
export function buildableCopy(): string {
  const copy = copyOfSource();
  symlinkSync(resolve('node_modules'), join(copy, 'node_modules'));
  return copy;
}
