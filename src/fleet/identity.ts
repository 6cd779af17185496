// Whether two machines can work together: the same build of `org`, and clones of one repository.
import { hostname } from 'node:os';
import * as v from 'valibot';
import { Refusal } from '../core/refusal.ts';
import { oneLine } from '../core/text.ts';
import { presentOf } from '../git/bundle.ts';
import { git } from '../git/git.ts';
import { fingerprint } from '../os/fingerprint.ts';

export const Commit = v.pipe(v.string(), v.regex(/^[0-9a-f]{40}([0-9a-f]{24})?$/));

/** Every build must be able to read this, so add to it and change nothing. */
export const Identity = v.object({
  build: v.string(),
  clone: v.string(),
  /** Its first commits and its latest, as either clone may be shallow. */
  commits: v.pipe(v.array(Commit), v.maxLength(100)),
});
export type Identity = v.InferOutput<typeof Identity>;

export const SAME_BUILD = 'Install the same build of org on both, then run org worker again.';

const ownBuild = () => `${VERSION} (${BUILD_ID})`;

export function cloneIdOf(root: string): string {
  return fingerprint(`${hostname()} ${root}`);
}

export async function identityOf(root: string): Promise<Identity> {
  const lists = await Promise.all(
    [['--max-parents=0'], []].map((only) => git(root, ['rev-list', '--max-count=10', ...only, 'HEAD'])),
  );
  return { build: ownBuild(), clone: cloneIdOf(root), commits: [...new Set(lists.join('\n').split('\n'))] };
}

/** Why the coordinator in `root` cannot use this worker, if it cannot. */
export async function mismatchOf(
  root: string,
  name: string,
  { build, commits }: Identity,
): Promise<Refusal | undefined> {
  if (build !== ownBuild()) {
    return new Refusal(
      'other-build',
      `${name} runs org ${oneLine(build, 60)}, and the coordinator ${ownBuild()}. ${SAME_BUILD}`,
    );
  }
  if ((await presentOf(root, commits)).length > 0) return undefined;
  return new Refusal(
    'other-repository',
    `${name} is in another repository: it has no commit in common with the coordinator's. Run org worker in a clone of that one, or give this repository another fleet.name.`,
  );
}
