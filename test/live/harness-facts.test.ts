// What org assumes of Claude Code and no test of org itself would notice. harness-notes.md lists them all.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { TESTED_VERSION } from '../../src/harness/claude.ts';
import { ALWAYS_ALLOWED, DISALLOWED_TOOLS, isRule } from '../../src/harness/permissions.ts';
import { isAlive } from '../../src/process/alive.ts';
import { CLAUDE, costing, createWorld, type World } from '../support/world.ts';

/** A background session with no org around it, played by the script of this name. */
function launchBare(world: World, name: string, settings: object, { flags = [] as string[], env = {} } = {}) {
  const path = join(world.folder, `${name}.json`);
  writeFileSync(path, JSON.stringify({ permissions: { allow: ['Bash'] }, ...settings }));
  const args = ['--bg', '--settings', path, '--model', 'sonnet', '--permission-mode', 'acceptEdits', ...flags];
  return world.succeed(CLAUDE, [...args, '--', `org member: ${name}`], { env });
}

const hook = (command: string, more = {}) => [{ hooks: [{ type: 'command', command, ...more }] }];

test('one invalid value silently disables a settings file, but a malformed rule is only skipped', async () => {
  const world = await createWorld({ cast: () => (me) => me.say('Here.') });
  const marking = (name: string) => ({ hooks: { UserPromptSubmit: hook(`touch "$HOME/${name}"`) } });

  await launchBare(world, 'value', { ...marking('value'), cleanupPeriodDays: 'soon' });
  await launchBare(world, 'rule', { ...marking('rule'), permissions: { allow: ['Bash(', 'bash(ls)', 'Bash()'] } });

  await world.until('both have called the model', () => world.requests('value')[0] && world.requests('rule')[0]);
  expect(['value', 'rule'].filter((name) => existsSync(join(world.home, name)))).toEqual(['rule']);
});

test('isRule refuses exactly the rules that Claude Code would skip', async () => {
  const rules = [
    ...['', '*', 'B*', 'bash(ls)', 'Bash', 'Bash(', 'Bash()', 'Bash(*)', 'Bash(:*)', 'Bash(a) b', 'Bash(npm test:*)'],
    ...['Bash(a\\)', 'Bash(a\\\\)', 'Bash(a \\( b)', 'Bash(a \\( (b)', 'Bash(echo "(" *)', 'Agent(Explore)'],
    ...['mcp__*', 'mcp__a*', 'mcp__a', 'mcp__a__*', 'mcp__*__b', 'mcp__a__b(x)', 'Read(src:*)', 'Edit(//a b/**)'],
    ...['WebFetch(https://example.com)', 'WebFetch(example.com)', 'WebFetch(domain:*.example.com)'],
    ...['WebSearch(a*)', 'WebSearch(a)', ...ALWAYS_ALLOWED],
  ];
  const settings = JSON.stringify({ permissions: { allow: rules } });
  const world = await createWorld({ files: { '.claude/settings.json': settings } });

  const { stdout } = await world.launch(CLAUDE, ['doctor']).exited;

  const skipped = [...stdout.matchAll(/Invalid permission rule "(.*)" was skipped/g)].map(([, rule]) => rule);
  expect(rules.filter((rule) => !isRule(rule))).toEqual(skipped);
});

test("a session has its daemon's variables and key, its own settings' variables, and its launcher's region", async () => {
  const seen: Record<string, string> = {};
  const world = await createWorld({
    cast: (name) => async (me) => {
      seen[name] = await me.run('echo "$LAUNCHER/$SETTING/$AWS_REGION"');
    },
  });

  for (const name of ['first', 'second']) {
    const ANTHROPIC_API_KEY = `${name}-${world.env.ANTHROPIC_API_KEY}`;
    await launchBare(
      world,
      name,
      { env: { SETTING: name } },
      { env: { LAUNCHER: name, AWS_REGION: name, ANTHROPIC_API_KEY } },
    );
    await world.until(`${name} has looked`, () => seen[name]);
  }

  expect(seen.second).toContain('first/second/second');
  expect(world.requests('second')[0]?.apiKey).toMatch(/^first-/);
});

test('--max-budget-usd does not stop a background session', async () => {
  const world = await createWorld({
    cast: {
      async spender(me) {
        for (const word of ['one', 'two', 'three']) await me.run(`echo ${word}`, costing(1));
      },
    },
  });

  await launchBare(world, 'spender', {}, { flags: ['--max-budget-usd', '0.5'] });

  expect((await world.until('it is far over', () => world.requests()[3])).news).toContain('three');
});

test('a wake that is blocked in the middle of a turn is dropped, and the turn goes on', async () => {
  let heard = '';
  const world = await createWorld({
    cast: {
      async busy(me) {
        while (!existsSync(join(world.home, 'blocked'))) await me.run('touch "$HOME/began"; sleep 0.5');
        await me.run('echo "went on"');
        heard = me.heard;
      },
    },
  });
  const hooks = {
    SessionStart: hook('until [ -e "$HOME/began" ]; do sleep 0.1; done; echo LATE >&2; exit 2', { asyncRewake: true }),
    UserPromptSubmit: hook(
      `if grep -q LATE; then touch "$HOME/blocked"; echo '{"decision":"block","reason":"no"}'; fi`,
    ),
  };

  await launchBare(world, 'busy', { hooks });

  await world.until('the turn has gone on', () => heard);
  expect(heard).toContain('went on');
  expect(heard).not.toContain('LATE');
});

test("a hook's parent is the session, a member is not told to push, and removing it ends its tasks but keeps its work", async () => {
  let task = 0;
  const world = await createWorld({
    cast: {
      async exec(me) {
        await me.use('Bash', { command: 'echo $$ > task.pid; exec sleep 600', run_in_background: true });
        const file = join((await world.member('exec')).worktree, 'task.pid');
        task = await world.until('the task runs', () => existsSync(file) && Number(readFileSync(file, 'utf8')));
        await me.say('Waiting.');
      },
    },
  });
  await world.start();
  const turn = await world.until('its turn ends', () => world.events('turn.ended')[0]);

  const [{ pid, session, transcript }] = world.events('session.started');
  const [request] = world.requests();
  expect(await world.claude('--version')).toContain(TESTED_VERSION);
  expect(await world.liveSessions()).toMatchObject([{ pid, sessionId: session, id: session.slice(0, 8) }]);
  expect(turn.backgroundTasks).toBe(1);
  expect(`${request?.system}${request?.news}`).not.toMatch(/draft (PR|pull request)/i);
  expect(request?.tools.filter((tool) => DISALLOWED_TOOLS.includes(tool))).toEqual([]);

  await world.ok(['stop']);

  await world.until('the task has ended', () => !isAlive(task));
  expect(JSON.parse(await world.claude('agents', '--json', '--all'))).toEqual([]);
  expect([transcript, join((await world.member('exec')).worktree, 'task.pid')].filter(existsSync)).toHaveLength(2);
});
