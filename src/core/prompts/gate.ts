import type { GateOutput } from '../chart/chart.ts';
import { lines, quote, shortSha } from '../text.ts';

/** `merge` is for work that has passed alone, and `queue` for work that has passed only the quick check. */
export function describeFailure(
  name: string,
  stage: 'quick' | 'commit' | 'merge' | 'queue',
  { commit, outcome, tail }: GateOutput,
): string {
  const landed = 'what has landed since, which is now merged into the worktree';
  const where = {
    quick: `The quick check failed on ${shortSha(commit)}`,
    commit: `The gate failed on ${shortSha(commit)}`,
    merge: `The gate passed on this work alone, but failed together with ${landed}`,
    queue: `The quick check passed, but the full gate failed on this work together with ${landed}`,
  }[stage];
  return lines(`${where}: ${outcome}.`, tail && quote(tail), tail && `Read the whole output with: org inspect ${name}`);
}
