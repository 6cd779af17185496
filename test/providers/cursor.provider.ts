import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { checkoutAt } from '../support/ground.ts';
import { createWorld } from '../support/world.ts';

test('a missing program, odd output, a death and an endless turn lose no work, on a stand-in for Cursor', async () => {
  const world = await createWorld({
    env: { ORG_CODEX: '/nowhere/codex', ORG_CURSOR: resolve('test/providers/cursor-stand-in.mjs') },
    config: { providers: ['codex', { name: 'cursor', turn: '10s' }] },
  });
  expect((await world.org(['doctor'])).stdout).toMatch(/codex is listed.*cannot be run.*cursor.*real program/s);

  await world.start();
  await world.reaches('exec', 'blocked');
  expect(await world.ok(['status'])).toMatch(/time limit of 10s.*unknown +\[cursor\].*cursor reports no usage/s);
  await world.ok(['tell', 'exec', 'Go on']);
  const { branch } = await world.ends();

  expect(world.events('session.ended')[0].reason).toContain('cursor exited 3');
  expect(await world.result('work.txt')).toBe('exec');
  expect(await world.git('ls-tree', '--name-only', branch)).not.toContain('.cursor');

  for (const [providers, message] of [
    [['vim'], '"claude", "codex", "cursor"'],
    [['codex'], 'cannot be run'],
    [['cursor'], 'can run the checks in a review'],
  ]) {
    checkoutAt(world.repository).write({ 'org.json': JSON.stringify({ providers }) });
    expect((await world.org(['start', '--detach', 'More'])).stderr).toContain(message);
  }
});
