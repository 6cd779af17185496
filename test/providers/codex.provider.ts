import { expect, test } from 'vitest';
import { createWorld } from '../support/world.ts';
import { CODEX, scriptCodex } from './models.ts';

const env = {
  ORG_CODEX: CODEX,
  CLAUDE_CODE_MAX_RETRIES: '0',
  ANTHROPIC_API_KEY: undefined,
  CLAUDE_CODE_OAUTH_TOKEN: 'sk-ant-oat01-made-up',
};
const inAnHour = () => Math.ceil(Date.now() / 1000) + 3600;
const providersOf = ({ members }) => members.map(({ name, provider }) => `${name} ${provider}`);

async function judge(me, verdict: string) {
  expect(await me.run(`./verify.sh && org verdict ${verdict} --commit "$(git rev-parse HEAD)"`)).toContain(
    'is recorded',
  );
  await me.say('Judged.');
}

test("at Claude's usage limit Codex finishes in the same worktree, inside its sandbox, through gate and review", async () => {
  const headers = {
    'anthropic-ratelimit-unified-status': 'rejected',
    'anthropic-ratelimit-unified-reset': String(inAnHour()),
    'anthropic-ratelimit-unified-representative-claim': 'five_hour',
  };
  const world = await createWorld({
    env,
    files: { 'verify.sh': '#!/bin/sh\n[ ! -e work.txt ] || grep -q second work.txt\n' },
    config: { providers: ['claude', 'codex'], review: { enabled: true } },
    cast: {
      async exec(me) {
        await me.run('echo first > work.txt');
        await me.reply({ fail: { status: 429, type: 'rate_limit_error', message: 'Rate limited', headers } });
      },
    },
  });
  await scriptCodex(world, {
    async 'exec-2'(me) {
      expect(me.prompt).toMatch(/You take over from exec.*claude cannot go on.*echo first/s);
      expect(await me.run('cat work.txt; org whoami')).toMatch(/first.*exec-2/s);
      const shut = ['README.md', '.git/config', '.git/refs/heads/main'];
      const writable = await me.run(
        `for f in ${shut.join(' ')}; do [ -w "$ORG_ROOT/$f" ] && echo "open $f"; done; echo end`,
      );
      expect(writable).toMatch(/Output:\nend/);
      expect(await world.ok(['status'])).toMatch(
        /unknown +\[codex\].*claude is at its usage limit.*only when a turn ends/s,
      );
      expect(await me.finish('Finished')).toContain('verify.sh');
      expect(await me.run('echo second >> work.txt; git commit -qam Second && echo committed')).toMatch(
        /Output:\ncommitted/,
      );
      expect(await me.finish('Finished')).toContain('Say it politely');
      await me.run('echo please >> work.txt');
      await me.finish('Finished');
    },
    'exec-2-review-1': (me) => judge(me, 'reject --finding "Say it politely"'),
    'exec-2-review-2': (me) => judge(me, 'accept'),
  });

  await world.start();
  const objective = await world.ends();

  expect(objective.proof).toBe('verified');
  expect(await world.result('work.txt')).toBe('first\nsecond\nplease');
  expect(providersOf(objective)).toEqual([
    'exec claude',
    'exec-2 codex',
    'exec-2-review-1 codex',
    'exec-2-review-2 codex',
  ]);
  const { byMember } = JSON.parse(await world.ok(['costs', '--json']));
  expect(byMember.find(({ name }) => name === 'exec-2')).toMatchObject({
    provider: 'codex',
    usd: 0.121,
    isCostUnknown: false,
  });
  expect(world.events('trouble.raised')).toEqual([]);
});

test('a Codex turn outlives its supervisor, is resumed when killed, and hands over at its own limit', async () => {
  const resetsAt = inAnHour();
  const world = await createWorld({
    env,
    config: { providers: ['codex', 'claude'] },
    cast: { 'exec-2': (me) => me.finish('Finished') },
  });
  await scriptCodex(world, {
    async exec(me) {
      process.kill(world.events('supervisor.started').at(-1).pid, 'SIGKILL');
      await me.run('echo kept > work.txt; org report progress Halfway');
      await world.until('a new supervisor is at work', () => world.events('supervisor.started').length === 2);
      expect(world.events('session.ended')).toEqual([]);
      process.kill(world.events('session.started').at(-1).pid, 'SIGKILL');
      await world.until('the loss is seen', () => world.events('session.ended').length > 0);
      expect(await me.say('Nobody hears this.')).toContain('interrupted');
      await me.reply({ fail: { status: 429, type: 'usage_limit_reached', plan_type: 'plus', resets_at: resetsAt } });
    },
  });

  await world.start();
  await world.until('Claude has started', () => world.requests('exec-2').length > 0);
  const { pausedUntil } = (await world.objective()).providers[0];
  const objective = await world.ends();

  expect(Math.abs(Date.parse(pausedUntil) - resetsAt * 1000)).toBeLessThanOrEqual(60_000);
  expect(providersOf(objective)).toEqual(['exec codex', 'exec-2 claude']);
  expect(await world.result('work.txt')).toBe('kept');
  expect(await world.ok(['costs'])).toMatch(/exec \[codex\] +unknown/);
});
