// Preparing a gate's checkout of this very project, against the release that reused whatever setup had made.
import { execFileSync } from 'node:child_process';
import { createRequire } from 'node:module';
import { dirname, join, resolve } from 'node:path';
import { buildSync } from 'esbuild';
import { expect, test } from 'vitest';
import { bundled, checkoutAt, scratchFolder } from '../support/ground.ts';
import { inTurns, printFigures, RELEASE, timed } from './measure.ts';

/** They differ in source files, and not in dependencies. */
const COMMITS = [`${RELEASE}~3`, RELEASE];

/** The release's own code, which is given today's guard to run its commands. */
function releasedCheckOut(project: string, folder: string) {
  const outfile = join(folder, 'released.cjs');
  buildSync({
    entryPoints: [join(project, 'src/proof/gate.ts')],
    define: { VERSION: '"0.0.0-test"', BUILD_ID: '"test"', 'import.meta.dirname': '__dirname' },
    nodePaths: [resolve('node_modules')],
    bundle: true,
    platform: 'node',
    outfile,
  });
  return createRequire(import.meta.url)(outfile).checkOut;
}

test.each([
  ['only installs', 'npm ci --ignore-scripts', 51],
  ['also builds', 'npm ci', 5],
])("a gate's checkout, where setup %s", async (kind, setup, rounds) => {
  const folder = scratchFolder();
  const root = join(folder, 'project');
  execFileSync('git', ['clone', '--quiet', '--no-checkout', '.', root]);
  const { sh } = checkoutAt(root);
  sh(`git checkout --quiet ${RELEASE}`);
  const commits = COMMITS.map((name) => sh(`git rev-parse ${name}`));
  const bundle = bundled('src/setup/disposable.ts');

  const preparing = async (name: string, checkOut) => {
    const terms = { root, source: root, checkout: join(folder, name), workspace: { setup, copy: [] } };
    let turn = 0;
    const next = () => checkOut({ ...terms, commit: commits[turn++ % 2], env: process.env, log: join(folder, 'log') });
    await next();
    checkoutAt(terms.checkout).sh('touch node_modules/valibot/installed-once');
    return () => timed(next);
  };
  const { released, today } = await inTurns(rounds, {
    released: await preparing('released', releasedCheckOut(root, dirname(bundle))),
    today: await preparing('today', createRequire(import.meta.url)(bundle).checkOut),
  });
  expect(sh('ls ../*/node_modules/valibot/installed-once').split('\n')).toHaveLength(2);

  const build = kind === 'also builds' ? await timed(() => checkoutAt(join(folder, 'today')).sh('npm run prepare')) : 0;
  printFigures(`A gate's checkout, where setup ${kind}`, {
    [`${RELEASE}, ms`]: released,
    'today, ms': today,
    'today, times that': today / released,
    ...(build > 0 && { 'the build alone, ms': build }),
  });
});
