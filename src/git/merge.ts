import { Refusal } from '../core/refusal.ts';
import { lastLines } from '../core/text.ts';
import { git, identityArgs, tryGit } from './git.ts';
import { makeRoomFor } from './placeholders.ts';
import { withoutSetupEdits } from './setup-edits.ts';
import { noteOurMerge, unmergedFiles } from './unfinished.ts';

/** Flags for `git merge` that make it a plain fast-forward, whatever the person's settings say. */
export const FAST_FORWARD = [
  '--ff-only',
  '--no-squash',
  '--no-autostash',
  '--no-overwrite-ignore',
  '--no-verify-signatures',
];

/** Merges `branch` into a worktree whose work is saved. Returns the files that are left with conflict markers. */
export async function mergeInto(worktree: string, branch: string): Promise<string[]> {
  const options = ['--ff', '--commit', '--no-squash', '--no-edit', '--no-verify-signatures', '--no-autostash'];
  await makeRoomFor(worktree, branch);
  noteOurMerge(worktree, await git(worktree, ['rev-parse', '--verify', `${branch}^{commit}`]));
  const args = [...(await identityArgs(worktree)), 'merge', '--progress', ...options, branch];
  const merge = await withoutSetupEdits(worktree, () => tryGit(worktree, args));
  if (merge.code === 0) return [];
  const conflicts = await unmergedFiles(worktree);
  if (conflicts.length > 0) return conflicts;
  throw new Refusal(
    'git-failed',
    `Could not merge ${branch} into ${worktree}:\n${lastLines(merge.stderr || merge.stdout, 8)}`,
  );
}
