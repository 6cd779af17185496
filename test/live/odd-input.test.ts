import { cpSync, existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { createWorld, ORG } from '../support/world.ts';

test('spaces, quotes and Cyrillic in the home, the repository and the install path change nothing', async () => {
  const world = await createWorld({
    names: { repository: `мой "shop" it's $HOME`, home: `дом o'Brien "x"` },
    files: { 'verify.sh': '#!/bin/sh\ntest -f README.md\n' },
    config: { permissions: { allow: [] } },
    cast: {
      async exec(me) {
        await me.run('org hire api "Build it"');
        await me.waitFor(/api is done/);
        await me.run('org report blocked "Is that all?"');
        await me.waitFor(/Да/);
        await me.finish('Built');
      },
      async api(me) {
        const { worktree } = await world.member('api');
        await me.use('Write', { file_path: join(worktree, 'цена list.txt'), content: 'пять' });
        await me.finish('Built');
      },
    },
  });
  const installed = join(world.folder, `программы "it's" here`);
  cpSync(dirname(ORG), join(installed, 'dist'), { recursive: true });
  cpSync('package.json', join(installed, 'package.json'));
  const org = (...args: string[]) => world.launch(process.execPath, [join(installed, 'dist/org.js'), ...args]).exited;

  expect(await org('start', 'Work', '--max-usage', '90')).toMatchObject({ code: 3 });
  expect(await org('answer', 'n1', 'Да')).toMatchObject({ code: 0 });

  expect((await world.ends()).proof).toBe('verified');
  expect(await world.result('цена list.txt')).toBe('пять');
  expect(world.events('mail.offered', 'exec').map(({ via }) => via)).toEqual(['bell', 'resume']);
});

test('an objective reaches the model as text, whatever it starts with or holds', async () => {
  const world = await createWorld({ cast: { exec: (me) => me.finish('Read') } });
  const marker = join(world.folder, 'ran');
  const quotes = `--help 'single' "double" \`touch ${marker}\` $(touch ${marker}) \\ Привет 🙂`;
  const heard = () => world.requests().map(({ news }) => news);

  await world.ok(['start', '--', '/clear the cache']);
  await world.ok(['start', '--', quotes]);
  const shown = await world.ok(['start', '-'], { input: '!ring\u0007 \u001b[2Jwipe\u0000 nul\r\nnext' });

  expect(heard()).toContainEqual(expect.stringContaining('org member: exec\n/clear the cache'));
  expect(heard()).toContainEqual(expect.stringContaining(`org member: exec\n${quotes}`));
  expect(heard()).toContainEqual(expect.stringContaining('org member: exec\n!ring wipe nul\nnext'));
  for (const control of ['\u0007', '\u001b', '\u0000']) expect(shown).not.toContain(control);
  expect(existsSync(marker)).toBe(false);
});

test('an objective of 300 KB is read whole from its file, with no permission beyond the defaults', async () => {
  const lines = Array.from({ length: 3000 }, (_, i) => `${i} ${'требование '.repeat(5)}`);
  const world = await createWorld({
    config: { permissions: { allow: [], mode: 'dontAsk' } },
    cast: {
      async exec(me) {
        const file_path = /Read the whole brief first: (.*)/.exec(me.prompt)?.[1];
        expect(await me.use('Read', { file_path, offset: 2990, limit: 50 })).toContain('The last word');
        await me.finish('Read');
      },
    },
  });
  const input = `${lines.join('\n')}\nThe last word`;
  expect(Buffer.byteLength(input)).toBeGreaterThan(300_000);

  await world.ok(['start', '--detach', '-'], { input });

  expect((await world.ends()).text).toBe(input);
});
