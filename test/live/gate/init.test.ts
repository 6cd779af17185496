import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createOrdinaryWorld } from '../../support/ordinary.ts';

const manifest = (scripts: object) => JSON.stringify({ name: 'shop', scripts });

async function bareWorld(files: Record<string, string> = {}) {
  const world = await createOrdinaryWorld({
    files,
    env: { npm_config_update_notifier: 'false' },
    cast: { exec: (me) => me.finish('Nothing to do'), 'exec-review-1': async () => {} },
  });
  await world.git('rm', '--quiet', 'verify.sh', 'org.json');
  await world.git('commit', '--quiet', '--message=Bare');
  return world;
}

test('init keeps the checks that pass, shows a pass and a refusal, and start accepts what it wrote', async () => {
  const world = await bareWorld({ 'package.json': manifest({ test: 'echo 7 passed', typecheck: 'exit 2' }) });
  const output = await world.ok(['init']);

  expect(output).toMatch(/Found Node.*The gate passed.*7 passed.*copy.*sent back 1 of 3.*1 test failed.*git commit/s);
  expect(world.read('verify.sh')).toMatch(
    /^git --no-pager diff --check .*ORG_BASE.*\n# npm run typecheck\nnpm test\n$/ms,
  );
  expect(await world.git('status', '--porcelain')).toBe('?? org.json\n?? verify.sh');
  expect(await world.git('worktree', 'list')).not.toContain('\n');

  await world.git('add', '--all');
  await world.git('commit', '--message=Add the gate');
  expect(await world.start()).not.toContain('whitespace');
  expect(world.events('objective.started')[0].base.gate).toBe('passed');
  world.write('README.md', 'trailing space \n');
  expect((await world.org(['gate', 'run'])).stdout).toContain('trailing whitespace');
});

test('a check that fails in a fresh checkout is a comment, and start warns that whitespace is all there is', async () => {
  const world = await bareWorld({ 'package.json': manifest({ test: 'test -e .env' }), '.gitignore': '.env\n' });
  world.write('.env', 'KEY=1\n');
  expect(await world.ok(['init'])).toMatch(
    /left out +npm test: it passes here, but .*workspace\.copy.*only whitespace/s,
  );

  await world.git('add', '--all');
  await world.git('commit', '--message=Add the gate');
  expect(await world.start()).toContain('checks only whitespace');
});

test('init overwrites nothing, and says when the gate that is there fails', async () => {
  const world = await createOrdinaryWorld({ files: { broken: '' } });
  const { code, stdout } = await world.org(['init']);
  expect([code, stdout]).toEqual([1, expect.stringMatching(/Kept your org\.json and verify\.sh.*2 tests failed/s)]);
  expect(await world.git('status', '--porcelain')).toBe('');
});

test('init works before the first commit, and writes no script beside a gate of another name', async () => {
  const world = await bareWorld();
  await world.git('update-ref', '-d', 'HEAD');
  const { written, run } = JSON.parse(await world.ok(['init', '--json']));
  expect([written, run.passed]).toEqual([['org.json', 'verify.sh'], true]);

  await world.git('clean', '--force');
  world.write('org.json', '{ "verify": { "command": "echo fine" } }');
  expect(await world.ok(['init'])).toContain('echo fine exited 0');
  expect(existsSync(join(world.repository, 'verify.sh'))).toBe(false);
});
