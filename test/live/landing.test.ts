import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { latch } from '../support/latch.ts';
import { createWorld } from '../support/world.ts';

/** Two members start from the same commit, and `second` hands in its work only when `first` has landed. */
async function race(files: Record<string, string>, firstCommand: string, second) {
  const begun = latch();
  const world = await createWorld({
    files,
    cast: {
      async exec(me) {
        await me.run('org hire first "Change it" && org hire second "Change it too"');
        await me.waitFor(/second is done/);
        await me.finish('Both have landed');
      },
      async first(me) {
        await begun.opened;
        await me.run(firstCommand);
        await me.finish('Changed');
      },
      async second(me) {
        begun.open();
        await world.until('first has landed', () => world.events('work.landed', 'first')[0]);
        await second(me);
      },
    },
  });
  await world.start();
  await world.ends();
  return world;
}

test('a conflict goes back to its author, and markers that are left in never land', async () => {
  const world = await race({ 'colour.txt': 'grey\n' }, 'echo red > colour.txt', async (me) => {
    await me.run('echo blue > colour.txt');
    expect(await me.finish('Blue')).toMatch(/conflicts with work that has landed.*colour\.txt/);
    expect(await me.run('cat colour.txt')).toMatch(/<{7}.*blue.*={7}.*red.*>{7}/s);
    expect(await me.finish('Resolved, I claim')).toContain('still conflict markers in: colour.txt');
    await me.run('echo purple > colour.txt');
    await me.finish('Purple');
  });

  expect(await world.result('colour.txt')).toBe('purple');
  const landed = world.events('work.landed').map(({ commit }) => world.git('show', `${commit}:colour.txt`));
  expect(await Promise.all(landed)).toEqual(['red', 'purple']);
});

test('two changes that pass alone and fail together never land together', async () => {
  const files = { 'verify.sh': '#!/bin/sh\nif test -e fire && test -e powder; then echo BANG; exit 1; fi\n' };
  const world = await race(files, 'touch fire', async (me) => {
    await me.run('touch powder');
    expect(await me.finish('Powder')).toMatch(/passed on this work alone, but failed together.*BANG/s);
    expect(await me.run('ls fire && mv powder sand && echo seen')).toContain('seen');
    await me.finish('Sand');
  });

  const runs = world.events('gate.ran', 'second').map(({ stage, passed }) => `${stage} ${passed}`);
  expect(runs).toEqual(['commit true', 'merge false', 'commit true']);
  const passedTrees = world.events('gate.ran').flatMap(({ passed, tree }) => (passed ? tree : []));
  const tips = (await world.git('reflog', '--format=%T', 'org/work/result')).split('\n').slice(0, -1);
  expect(tips).toHaveLength(2);
  expect(passedTrees).toEqual(expect.arrayContaining(tips));
  expect((await world.objective()).proof).toBe('verified');
});

test('`org land` proves a foundation for the hires, and its author carries on', async () => {
  const world = await createWorld({
    files: { 'verify.sh': '#!/bin/sh\n! grep -s sand base.txt\n' },
    cast: {
      async exec(me) {
        expect(await me.run('org land')).toContain('nothing to land');
        const refused = await me.run('echo sand > base.txt; org land; echo "exit $?"');
        expect(refused).toMatch(/sent back.*> sand.*run org land again.*exit 1/s);
        const landed = await me.run('echo rock > base.txt; org land "A foundation"; echo "exit $?"');
        expect(landed).toMatch(/Work landed: 1 file.*The gate passed.*exit 0/s);
        await me.run('org hire house "Build on it"');
        await me.waitFor(/house is done/);
        await me.finish('Built');
      },
      async house(me) {
        await me.run('echo "a house on $(cat base.txt)" > house.txt');
        await me.finish('Built');
      },
    },
  });

  await world.ok(['start', 'Work']);

  expect(await world.result('house.txt')).toBe('a house on rock');
  expect(world.events('work.landed').map(({ member }) => member)).toEqual(['exec', 'house']);
});

test('the result branch is not moved under a person who has it checked out', async () => {
  const switched = latch();
  const world = await createWorld({
    cast: {
      async exec(me) {
        await switched.opened;
        await me.run('echo changed > README.md');
        expect(await me.finish('Changed')).toContain('I have left it');
        await me.finish('Changed');
      },
    },
  });
  const base = await world.git('rev-parse', 'HEAD');
  await world.start();
  await world.git('switch', 'org/work/result');
  switched.open();

  expect((await world.org(['wait'])).code).toBe(3);

  const [need] = (await world.status()).needs;
  expect(need.text).toContain(`It is checked out in ${world.repository}`);
  expect(need.text).toContain('git switch --detach');
  expect([await world.git('rev-parse', 'HEAD'), await world.git('status', '--porcelain')]).toEqual([base, '']);

  await world.git('switch', '--detach');
  await world.ok(['answer', need.id, 'I have left it']);
  await world.ends();
  expect(await world.result('README.md')).toBe('changed');
  expect(readFileSync(join(world.repository, 'README.md'), 'utf8')).toBe('# Sample\n');
});
