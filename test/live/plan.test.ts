import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { costing, createWorld } from '../support/world.ts';

const task = (id, more = {}) => ({ id, goal: `Write ${id}`, acceptance: [`${id}.txt exists`], budget: 1, ...more });
const writer = (name) => async (me) => {
  await me.run(`echo ${name} > ${name}.txt`);
  await me.finish(`${name} is written`);
};

function planIn(world, plan, wrap = (text) => text) {
  const path = join(world.folder, 'plan.json');
  writeFileSync(path, wrap(JSON.stringify({ id: 'shop', version: 1, budget: 3, ...plan }, null, 2)));
  return ['start', '--plan', path];
}

test('a plan runs with no Executive, is continued by starting it again, and widens only by version', async () => {
  const world = await createWorld({ cast: writer, config: { limits: { members: 0 } } });
  const tasks = [
    task('late', { dependsOn: ['left', 'right'] }),
    task('left', { paths: ['*.txt'] }),
    task('right', { paths: ['right.txt'] }),
  ];

  const dryRun = await world.ok([...planIn(world, { tasks }), '--dry-run']);
  expect(dryRun).toMatch(
    /1 +left +\$1\.00[\s\S]*2 +late[\s\S]*left \(\*\.txt\) and right \(right\.txt\) have overlapping paths/,
  );
  const asSaved = (text) => `\ufeff${text.replaceAll('\n', '\r\n').replace('"budget": 3', '"budget": "$3"')}`;
  expect(await world.ok([...planIn(world, { tasks }, asSaved), '--dry-run'])).toBe(dryRun);
  expect(existsSync(world.journalPath)).toBe(false);

  await world.ok(planIn(world, { tasks }));
  const order = world.events().filter(({ type }) => type === 'launch.requested' || type === 'work.landed');
  expect(order.map(({ member }) => member)).toEqual(['left', 'left', 'right', 'right', 'late', 'late']);
  expect(await world.ok(planIn(world, { tasks }))).toContain('already done');

  const wider = { budget: 4, tasks: [...tasks, task('extra')] };
  const refused = await world.org(planIn(world, wider));
  expect([refused.code, refused.stderr]).toEqual([
    1,
    expect.stringMatching(/- budget: 3\n\+ budget: 4\n\+ extra\.goal: "Write extra"/),
  ]);
  await world.ok(planIn(world, { ...wider, version: 2 }));
  expect(await world.result('extra.txt')).toBe('extra');
  expect(new Set(world.requests().map(({ speaker, name }) => `${name} ${speaker}`)).size).toBe(4);
  expect((await world.status()).objectives).toMatchObject([{ id: 'shop', state: 'done', budgetUsd: 4 }]);
});

test('the Executive is launched to judge trouble, cannot hire, and a failed task is taken up again by the next start', async () => {
  let tries = 0;
  const world = await createWorld({
    cast: {
      async exec(me) {
        expect(me.prompt).toContain('Which colour?');
        expect(await me.run('org hire extra "More"')).toContain('follows an approved plan');
        await me.run('org tell paint "Teal"');
        await me.say('Told it.');
      },
      async paint(me) {
        if (++tries > 1) return writer('paint')(me);
        await me.run('echo begun > begun.txt && org report blocked "Which colour?"');
        await me.waitFor(/Teal/);
        await me.run('org report failed "Out of teal"');
        return me.say('Failed.');
      },
    },
  });
  const start = planIn(world, { tasks: [task('paint')] });

  const first = await world.org(start);
  expect([first.code, first.stdout]).toEqual([1, expect.stringContaining('Not done: paint (failed)')]);
  await world.ok(start);
  expect([await world.result('begun.txt'), await world.result('paint.txt')]).toEqual(['begun', 'paint']);
});

test('a task keeps to its paths, and one that has used the whole budget waits for a higher version', async () => {
  const world = await createWorld({
    cast: {
      async docs(me) {
        await me.run('mkdir docs && echo a > docs/a && echo b > stray && org claim stray');
        expect(await me.finish('Done')).toContain('stray (outside the paths that the plan approves');
        await me.run('rm stray', costing(3.2));
        await me.finish('Done now');
      },
    },
  });
  const plan = (budget, version) =>
    planIn(world, { budget, version, tasks: [task('docs', { paths: ['docs/**'], budget })] });

  expect((await world.org(plan(3, 1))).code).toBe(3);
  expect((await world.status()).needs).toMatchObject([{ kind: 'exhausted', next: expect.stringContaining('version') }]);
  expect((await world.org(['grant', 'exec', '5'])).stderr).toContain('raising its "version"');
  await world.ok(plan(5, 2));
  expect(await world.result('docs/a')).toBe('a');
});

test('a bad plan is refused before anything starts, naming the task', async () => {
  const world = await createWorld();
  const cases = [
    [[task('a', { dependsOn: ['b'] }), task('b', { dependsOn: ['a'] })], /cycle: a → b → a/],
    [[task('a', { dependsOn: ['z'] })], /"a" depends on "z"/],
    [[task('a'), task('a')], /"a" is repeated/],
    [[task('a', { colour: 1 })], /unknown key "tasks\.a\.colour"/],
    [[task('a', { budget: '1,5' })], /"tasks\.a\.budget" is "1,5"/],
    [[task('a'), task('b', { budget: 2.5 })], /cost \$3\.50.*not enough for "b"/],
    [[task('a', { paths: ['../x'] })], /task "a".*leaves the repository/],
    [[task('exec')], /Executive's name/],
    [Array.from({ length: 1001 }, (_, i) => task(`t${i}`)), /at most 1000 tasks/],
  ] as const;
  for (const [tasks, message] of cases) {
    expect(await world.org(planIn(world, { tasks }))).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(message),
    });
  }
  expect(existsSync(world.journalPath)).toBe(false);
});
