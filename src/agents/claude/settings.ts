// A member's `--settings` file: its identity, hooks and permissions. One invalid value silently disables all of it.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Seat } from '../../core/chart/chart.ts';
import { shellWord } from '../../core/text.ts';
import { memberFolder } from '../../install/places.ts';
import { runtimeFile } from '../../os/built.ts';
import { nodeProgram } from '../../os/node.ts';
import { writeWhole } from '../../os/whole.ts';
import { memberEnv } from '../member-env.ts';
import { bellPath, IF_ANY_LETTER } from './bell.ts';
import { anchored } from './names/rules.ts';
import { ALWAYS_DENIED, allowedFor } from './permissions.ts';
import { sandboxSettings } from './sandbox.ts';
import { personalInstructions, userFolder, userSettings } from './user.ts';

/** The exec form, which needs no quoting whatever is in the path. */
export function hook(name: string, ...args: string[]) {
  return { type: 'command', command: nodeProgram(), args: [runtimeFile(`${name}.cjs`), ...args], timeout: 60 };
}

/** It runs at every start and stop, and there is seldom a letter. A shell sees that for a fraction of Node's cost. */
function bellHook() {
  const direct = hook('bell');
  if (process.platform === 'win32') return direct;
  return { ...direct, command: '/bin/sh', args: ['-c', IF_ANY_LETTER, direct.command, ...direct.args] };
}

export function memberHooks() {
  const bell = { ...bellHook(), asyncRewake: true };
  const byEvent = {
    SessionStart: [hook('session-start'), bell],
    CwdChanged: [hook('cwd-changed')],
    FileChanged: [bell],
    UserPromptSubmit: [hook('prompt')],
    PreToolUse: [hook('before-tool')],
    PermissionRequest: [hook('permission')],
    PermissionDenied: [hook('permission')],
    WorktreeCreate: [hook('worktree-create')],
    PostToolBatch: [hook('after-tools')],
    SubagentStop: [hook('subagent-stop')],
    Stop: [hook('stop'), bell],
    StopFailure: [hook('stop-failure')],
    SessionEnd: [hook('session-end')],
  };
  return Object.fromEntries(Object.entries(byEvent).map(([event, hooks]) => [event, [{ hooks }]]));
}

/** Claude Code reads the file again at each resume, so it is written before each. */
export async function writeSettings(root: string, seat: Seat): Promise<string> {
  const folder = memberFolder(root, seat);
  mkdirSync(folder, { recursive: true });
  writeFileSync(bellPath(folder), '', { flag: 'a' });

  const { policy } = seat.objective;
  const user = userSettings();
  const { sandbox, allow, env } = await sandboxSettings(root, seat, await memberEnv(root, seat, user.env));
  const statusLine = [nodeProgram(), runtimeFile('status-line.cjs')].map(shellWord).join(' ');
  const settings = {
    ...user,
    env: { ...user.env, ...env },
    sandbox,
    permissions: {
      allow: [...allowedFor(root, seat), ...allow],
      deny: [...ALWAYS_DENIED, ...(user.permissions?.deny ?? []).map((rule) => anchored(rule, userFolder()))],
    },
    claudeMdExcludes: personalInstructions(),
    // Otherwise a background session is told to push and open a pull request.
    worktree: { bgIsolation: 'none' },
    // All worktrees share one memory, so a reviewer would read the author's notes.
    autoMemoryEnabled: false,
    disableAllHooks: false,
    hooks: memberHooks(),
    // Only a status line is told how much of the subscription has been used.
    ...(policy.maxUsagePercent !== null && {
      statusLine: { type: 'command', command: statusLine, refreshInterval: 10 },
    }),
  };
  const path = join(folder, 'settings.json');
  writeWhole(path, `${JSON.stringify(settings, null, 2)}\n`);
  return path;
}
