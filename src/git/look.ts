// Questions about a checkout's files, committed or not. Asking stores nothing in the repository.
import { type GitOptions, git } from './git.ts';
import { LARGE_BYTES } from './leftovers.ts';
import { differences, type RawName, rawList, readable, statOf } from './names.ts';
import { type Staging, stage, withStaging } from './staging.ts';

/** It differs whenever a file has been written, added or removed. No file is read, so a huge one costs nothing. */
export async function fingerprintOf(checkout: string): Promise<string> {
  // `org hire` uses this file too, and would wait for it to load.
  const { createHash } = await import('node:crypto');
  return withStaging(checkout, 'scratch', async ({ options, edited, removed, untracked }) => {
    const hash = createHash('sha1').update(await git(checkout, ['ls-files', '--stage'], options));
    for (const name of [...edited, ...removed, ...untracked]) {
      const stats = statOf(checkout, name);
      hash.update(`${name}\0${stats?.size} ${stats?.mtimeMs} ${stats?.mode}\0`);
    }
    return hash.digest('hex');
  });
}

export interface Change {
  name: string;
  isNew: boolean;
}

export function changesSince(checkout: string, commit: string): Promise<Change[]> {
  return withStaging(checkout, 'scratch', async (staging) => {
    const { small, large } = bySize(staging);
    await stage(staging, small, '--info-only');
    const args = ['diff-index', '--cached', '--ignore-submodules=none', commit, '--'];
    return [
      ...(await differences(checkout, args, staging.options)),
      ...large.map((name) => ({ name, status: 'A' })),
    ].map(({ name, status }) => ({ name: readable(name), isNew: status === 'A' }));
  });
}

/** Whether the worktree differs from where it left `branch`. */
export async function hasChangesSince(worktree: string, branch: string): Promise<boolean> {
  const base = await git(worktree, ['merge-base', 'HEAD', `refs/heads/${branch}`]);
  return (await changesSince(worktree, base)).length > 0;
}

export interface Content {
  /** The id that a commit of everything would give its tree. It can be compared, and not read. */
  tree: string;
  /** Each file's mode and id. */
  files: Map<RawName, string>;
}

export function contentOf(checkout: string): Promise<Content> {
  return withStaging(checkout, 'scratch', async (staging) => {
    await stage(staging, staging.untracked, '--info-only');
    const entries = await rawList(checkout, ['ls-files', '-z', '--stage'], staging.options);
    const files = new Map<RawName, string>();
    for (const entry of entries) files.set(entry.slice(entry.indexOf('\t') + 1), entry.slice(0, entry.indexOf('\t')));
    return { tree: await git(checkout, ['write-tree', '--missing-ok'], staging.options), files };
  });
}

export function filesBetween({ files: before }: Content, { files: after }: Content): string[] {
  const names = [...new Set([...before.keys(), ...after.keys()])];
  return names
    .filter((name) => before.get(name) !== after.get(name))
    .sort()
    .map(readable);
}

/** The files as a tree, less very large new ones. It can be read only during `use`, by a command given `options`. */
export function withTreeOf<T>(checkout: string, use: (tree: string, options: GitOptions) => Promise<T>): Promise<T> {
  return withStaging(checkout, 'scratch', async (staging) => {
    await stage(staging, bySize(staging).small);
    return use(await git(checkout, ['write-tree'], staging.options), staging.options);
  });
}

function bySize({ checkout, untracked }: Staging): Record<'small' | 'large', RawName[]> {
  const large = new Set(untracked.filter((name) => (statOf(checkout, name)?.size ?? 0) > LARGE_BYTES));
  return { small: untracked.filter((name) => !large.has(name)), large: [...large] };
}
