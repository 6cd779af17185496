import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { createWorld } from '../support/world.ts';

test('mail wakes an idle member, also after a cd, reaches a busy one after its command, and is refused for an ended one', async () => {
  const world = await createWorld({
    files: { 'lib/index.js': '' },
    cast: {
      async exec(me) {
        await me.run('org hire api "Build it"');
        await me.run('cd lib');
        expect(await me.say('Waiting.')).toMatch(/api, in your team, asks:\s+> Is Redis allowed\?/);
        await world.reaches('api', 'waiting');
        await world.until('api sleeps', () => world.events('turn.ended', 'api')[0]);
        await me.run('org tell api "No Redis"');
        await world.until('api is busy', () =>
          world.events('tool.started', 'api').some(({ doing }) => /until/.test(doing)),
        );
        await me.run('org tell api "Use SQLite"');
        await world.until('it is rung', () => world.events('mail.offered', 'api')[1]);
        expect(world.requests('api').at(-1)?.news).not.toContain('SQLite');
        await me.run('touch "$HOME/go"');
        await me.waitFor(/api is done/);
        expect(await me.run('org tell api "One more thing"')).toMatch(/Exit code 1[\s\S]*api has ended/);
        await me.finish('Built');
      },
      async api(me) {
        await world.until('exec sleeps', () => world.events('turn.ended', 'exec')[0]);
        await me.run('org tell exec "Is Redis allowed?" --ask');
        expect(await me.say('Asked.')).toMatch(/exec, your manager, says:\s+> No Redis/);
        expect(await me.run('until [ -e "$HOME/go" ]; do sleep 0.1; done; echo "ran to its end"')).toContain(
          'ran to its end',
        );
        while (!me.heard.includes('Use SQLite')) await me.run(`sleep 0.5 # ${me.heard.length}`);
        await me.finish('Built');
      },
    },
  });

  await world.start();

  await world.ends();
  expect(new Set(world.events('mail.offered').map(({ via }) => via))).toEqual(new Set(['bell']));
  expect(world.events('turn.questioned')).toEqual([]);
  expect(await world.ok(['log', '--member', 'api'])).toMatch(
    /sent a message to api: .*No Redis[\s\S]*delivered to api/,
  );
});

test('mail arrives by resume when the bell is broken, and when the session has been stopped and removed', async () => {
  const world = await createWorld({
    cast: {
      async exec(me) {
        await me.run('org hire api "Build it"');
        expect(await me.say('Waiting.')).toContain('First word');
        expect(await me.say('Waiting.')).toContain('Second word');
        await me.waitFor(/api is done/);
        await me.finish('Built');
      },
      async api(me) {
        await world.until('exec sleeps', () => world.events('turn.ended', 'exec')[0]);
        const runtime = join(world.home, '.org/runtime');
        const bell = join(runtime, String(readdirSync(runtime)[0]), 'bell.cjs');
        writeFileSync(bell, '');
        await me.run('org tell exec "First word"');
        await world.until('exec sleeps again', () => world.events('turn.ended', 'exec')[1]);
        for (const verb of ['stop', 'rm']) await world.claude(verb, world.events('launch.accepted', 'exec')[0].handle);
        await world.until('it has ended', () => world.events('session.ended', 'exec')[1]);
        await me.run('org tell exec "Second word"');
        await world.until('exec has read it', () => world.events('turn.ended', 'exec')[2]);
        await me.finish('Built');
      },
    },
  });

  await world.start();

  await world.ends();
  const offers = world.events('mail.offered', 'exec').map(({ via }) => via);
  expect(offers.slice(0, 3)).toEqual(['bell', 'resume', 'resume']);
  expect(new Set(world.requests('exec').map(({ speaker }) => speaker)).size).toBe(1);
  expect(world.requests('exec').filter(({ news }) => news.includes('First word'))).toHaveLength(1);
});

test('blocked climbs one level at a time to the person, and waiting for the answer calls no model', async () => {
  const manage = (hire: string, budget: number) => async (me) => {
    await me.run(`org hire ${hire} "Migrate" --budget ${budget}`);
    await me.waitFor(new RegExp(`${hire} is blocked[\\s\\S]*Keep the old keys`));
    await me.run('org report blocked "Keep the old keys?"');
    await me.waitFor(/Until June/);
    await me.run(`org tell ${hire} "Until June"`);
    await me.waitFor(new RegExp(`${hire} is done`));
    await me.finish('Migrated');
  };
  const world = await createWorld({
    cast: {
      exec: manage('backend', 5),
      backend: manage('keys', 2),
      async keys(me) {
        await me.run('org report blocked "Keep the old keys?"');
        await me.waitFor(/Until June/);
        await me.run('echo June > keys.txt');
        await me.finish('Kept');
      },
    },
  });

  expect((await world.org(['start', 'Migrate'])).code).toBe(3);

  const calls = world.requests().length;
  expect(JSON.parse(await world.ok(['needs', '--json']))).toMatchObject([
    { id: 'n1', kind: 'blocked', member: 'exec', text: 'Keep the old keys?' },
  ]);
  expect(await world.org(['wait'])).toMatchObject({ code: 3, stdout: expect.stringContaining('org answer n1') });
  await sleep(5000);
  expect(world.requests()).toHaveLength(calls);
  expect(world.requests('exec').filter(({ news }) => news.includes('keys is blocked'))).toEqual([]);

  await world.ok(['answer', 'n1', 'Until June']);

  await world.ok(['wait', '--timeout', '3m']);
  const answer = world.requests('exec').find(({ news }) => news.includes('Until June'))?.news;
  expect(answer).toContain('The person says');
  expect(answer).not.toContain('NOT USER INPUT');
  expect(await world.result('keys.txt')).toBe('June');
  expect(await world.ok(['needs'])).toBe('Nothing needs you.');
  expect((await world.org(['answer', 'n1', 'Again'])).code).toBe(1);
});
