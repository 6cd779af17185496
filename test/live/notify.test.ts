import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createWorld } from '../support/world.ts';

const QUESTION = 'Is `touch hacked` or $(touch hacked) fine?';
const cast = {
  async exec(me) {
    await me.run(`org report blocked - <<'EOF'\n${QUESTION}\nEOF`);
    await me.waitFor(/Neither/);
    await me.finish('Left it alone');
  },
};

test('a command is told once of a need and once of the end, across a restart, and never through a shell', async () => {
  const world = await createWorld({ cast, config: { notify: '{ echo "[$ORG_NOTICE_KIND]"; cat; } >> "$HOME/told"' } });
  const told = () => (existsSync(join(world.home, 'told')) ? readFileSync(join(world.home, 'told'), 'utf8') : '');
  await world.start('Ask');
  await world.until('the person is told', () => told().includes(QUESTION));
  process.kill((await world.status()).supervisor.pid, 'SIGKILL');

  await world.ok(['answer', 'n1', 'Neither']);
  await world.ok(['wait']);
  await world.until('the supervisor has left', () => world.events('supervisor.stopped').length > 0);

  expect(told().match(/^\[.*\n.*/gm)).toEqual(['[need]\nask needs you', '[ended]\nask is done, unproven']);
  expect(existsSync(join(world.repository, 'hacked'))).toBe(false);
});

test('a notification that fails holds up nothing, and shows as a warning', async () => {
  const world = await createWorld({ cast, config: { notify: 'echo "no route" >&2; exit 7' } });
  await world.start('Ask');
  await world.until('it has failed', () => world.events('notice.failed')[0]);
  expect(await world.ok(['status'])).toContain('a notification failed: the notify command exited 7. no route');
  await world.ok(['answer', 'n1', 'Neither']);
  await world.ends('done');
});
