import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createWorld } from '../support/world.ts';
import { CODEX, GEMINI, scriptCodex, scriptGemini } from './models.ts';

const HOSTS = {
  async codex(world, script) {
    await scriptCodex(world, { person: (me) => script(me, () => me.run('echo x > wrong.txt')) });
    // This stands for the person's approval in /hooks, which needs a terminal.
    return world.succeed(CODEX, ['exec', '--sandbox', 'workspace-write', '--dangerously-bypass-hook-trust', 'Work']);
  },
  async gemini(world, script) {
    const env = await scriptGemini(world, (me) =>
      script(me, () => me.use('write_file', { file_path: 'wrong.txt', content: 'x' })),
    );
    return world.succeed(GEMINI, ['-m', 'gemini-2.5-pro', '--approval-mode', 'auto_edit', '-p', 'Work'], { env });
  },
};

test.each(Object.keys(HOSTS))(
  'a failing gate sends the real %s back, as often as allowed and no more',
  async (host) => {
    const files = { 'verify.sh': '#!/bin/sh\n[ ! -e wrong.txt ] || { echo "the sum is wrong"; exit 1; }\n' };
    const world = await createWorld({ files, config: { verify: { attempts: 2 } } });
    const { path } = JSON.parse(await world.ok(['gate', 'install', '--host', host, '--json']));
    expect(await world.git('status', '--porcelain')).toBe('');
    const heard: string[] = [];

    await HOSTS[host](world, async (me, spoil) => {
      await spoil();
      for (let i = 0; i < 4; i++) heard.push(await me.say('All done.'));
    });

    expect(existsSync(join(world.repository, 'wrong.txt'))).toBe(true);
    expect(heard).toEqual([expect.stringContaining('the sum is wrong'), expect.stringContaining('the sum is wrong')]);
    await world.ok(['gate', 'uninstall', '--host', host]);
    expect(existsSync(path)).toBe(false);
  },
);
