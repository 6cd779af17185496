// Twelve tasks that finish together under a slow gate, against the release that landed one at a time.
import { execFileSync } from 'node:child_process';
import { readFileSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { SECOND } from '../../src/core/time.ts';
import { scratchFolder } from '../support/ground.ts';
import { createWorld, ORG } from '../support/world.ts';
import { printFigures, RELEASE } from './measure.ts';

const GATE_SECONDS = 8;
const NAMES = [...'abcdefghijkl'];
const CULPRIT = 'g';
/** The run on the base is neither slow nor counted. One that is ended early is counted. */
const GATE = `#!/bin/sh\nls *.txt || exit 0\necho >> "$HOME/runs"\nsleep ${GATE_SECONDS}\n! grep -H BAD *.txt\n`;

function buildRelease(): string {
  const folder = scratchFolder();
  execFileSync('sh', ['-ec', `git archive ${RELEASE} | tar -x -C "$0"`, folder]);
  symlinkSync(resolve('node_modules'), join(folder, 'node_modules'));
  execFileSync(process.execPath, ['build.mjs'], { cwd: folder });
  return join(folder, 'dist/org.js');
}

function castWith(culprit?: string) {
  let written = 0;
  async function exec(me) {
    await me.run(NAMES.map((name) => `org hire ${name} "Write a file" --budget 1`).join('\n'));
    for (const name of NAMES) await me.waitFor(new RegExp(`^${name} is done`, 'm'));
    await me.finish('All are written.');
  }
  async function staff(me) {
    await me.run(`echo ${me.name === culprit ? 'BAD' : me.name} > ${me.name}.txt`);
    for (written++; written < NAMES.length; ) await sleep(50);
    await me.finish('Written.');
    await me.run(`echo ${me.name} > ${me.name}.txt`);
    await me.finish('Fixed.');
  }
  return (name: string) => (name === 'exec' ? exec : staff);
}

/** Resolves once all have reported. From then on it mostly waits on its gate, so another can begin. */
async function begin({ org = ORG, quick, culprit }: { org?: string; quick?: string; culprit?: string }) {
  const verify = { quick, canary: org === ORG ? false : undefined };
  const config = { limits: { running: NAMES.length + 1 }, verify };
  const world = await createWorld({ org, config, cast: castWith(culprit), files: { 'verify.sh': GATE } });
  await world.start('Work', '--budget', '20');
  const last = await world.until('all have reported', () => world.events('member.reported')[NAMES.length - 1]);
  await sleep((GATE_SECONDS / 2) * SECOND);

  return async () => {
    await world.ok(['wait']);
    const { branch, proof, endedAt } = await world.objective();
    expect(proof).toBe('verified');
    expect((await world.git('grep', '-h', '', branch, '--', '*.txt')).split('\n')).toEqual(NAMES);
    const lengths = (Date.parse(endedAt) - Date.parse(last.at)) / (GATE_SECONDS * SECOND);
    return { runs: readFileSync(join(world.home, 'runs'), 'utf8').length, lengths };
  };
}

test('the landing queue', async () => {
  const org = buildRelease();
  const slow = [await begin({ org }), await begin({ org, culprit: CULPRIT })];
  // This one is timed, so no other begins until it has ended.
  const quick = await (await begin({ quick: 'true' }))();
  const rest = [await begin({ quick: 'true', culprit: CULPRIT }), await begin({})];
  const [released, releasedCulprit, culprit, plain] = await Promise.all([...slow, ...rest].map((end) => end()));

  const beside = (what: string, today: number, before: number) => ({
    [`${what}, ${RELEASE}`]: before,
    [`${what}, today`]: today,
    [`${what}, today ÷ ${RELEASE}`]: today / before,
  });
  printFigures(`Twelve tasks under a gate of ${GATE_SECONDS} s`, {
    ...beside('with verify.quick: runs of the full gate', quick.runs, released.runs),
    ...beside('with verify.quick: gate lengths from the last report to done', quick.lengths, released.lengths),
    ...beside('with verify.quick and one culprit: runs', culprit.runs, releasedCulprit.runs),
    ...beside('with no verify.quick: runs', plain.runs, released.runs),
  });
});
