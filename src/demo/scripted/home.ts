// A Claude Code set-up made from nothing, which talks only to a scripted model.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as v from 'valibot';
import { SECOND } from '../../core/time.ts';
import { isAlive } from '../../os/alive.ts';
import { parseLine } from '../../os/lines.ts';
import { run } from '../../os/run.ts';
import { until } from '../../os/until.ts';
import { endSurvivors, socketFolderIn } from './survivors.ts';

const MADE_UP_KEY = 'sk-ant-made-up-for-a-scripted-model';

export function scriptedEnv(modelUrl: string, temporary: string): Record<string, string> {
  return {
    ANTHROPIC_BASE_URL: modelUrl,
    ANTHROPIC_API_KEY: MADE_UP_KEY,
    CLAUDE_CODE_TMPDIR: temporary,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: '1',
    DISABLE_AUTOUPDATER: '1',
    // A scripted run has no business with the machine's power settings.
    DBUS_SYSTEM_BUS_ADDRESS: `unix:path=${temporary}/no-bus`,
  };
}

/** As if Claude Code had been opened once in each of `trusted`. Only ever for a home that `org` has just made. */
export function onboard(home: string, trusted: string[]): void {
  const state = {
    hasCompletedOnboarding: true,
    customApiKeyResponses: { approved: [MADE_UP_KEY.slice(-20)], rejected: [] },
    projects: Object.fromEntries(trusted.map((folder) => [folder, { hasTrustDialogAccepted: true }])),
  };
  writeFileSync(join(home, '.claude.json'), JSON.stringify(state));
}

const Sessions = v.fallback(v.array(v.object({ id: v.optional(v.string()), pid: v.nullish(v.number()) })), []);

/** Each home has its own daemon, so this ends the scratch home's sessions and no others. */
export async function shutDown(claude: string, scratch: string, env: NodeJS.ProcessEnv): Promise<void> {
  // Whatever does not answer, or is hit by a second Ctrl-C, is killed below.
  const ask = (...args: string[]) =>
    run(claude, args, { cwd: scratch, env, timeoutMs: 30 * SECOND }).then(
      ({ stdout }) => stdout,
      () => '',
    );
  const sessions = v.parse(Sessions, parseLine(await ask('agents', '--json', '--all')));
  for (const { id } of sessions) if (id) for (const verb of ['stop', 'rm']) await ask(verb, id);
  const status = await ask('daemon', 'status');
  const daemon = Number(/^pid: +(\d+)/m.exec(status)?.[1]);
  await ask('daemon', 'stop', '--any');
  await until(() => ![daemon, ...sessions.map(({ pid }) => pid)].some((pid) => pid && isAlive(pid)), 15 * SECOND);
  await endSurvivors(scratch, env.HOME ?? '', socketFolderIn(status));
}
