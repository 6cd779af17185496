// Whether a supervisor is at work, and starting one if not. Every hook comes here, so the check is two system calls.

import { closeSync, openSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Chart } from '../chart/chart.ts';
import { isOutstanding } from '../chart/outstanding.ts';
import { orgFolder } from '../files/places.ts';
import { claudeProgram } from '../harness/names/variables.ts';
import { SECOND } from '../text/units.ts';
import { isAlive } from './alive.ts';
import { personalEnv } from './environment.ts';
import { pinRuntime } from './runtime.ts';

export const LOCK_STALE_MS = 10 * SECOND;

/** Each term has its own lock, so a supervisor that wakes from a freeze cannot release its successor's. */
export function lockPath(root: string, term: number): string {
  return join(orgFolder(root), `supervisor-${term}.lock`);
}

function supervisorLog(root: string): string {
  return join(orgFolder(root), 'supervisor.log');
}

/** From inside a member's sandbox no other process can be seen, and one that is started there is shut in too. */
function isSandboxed(): boolean {
  return Boolean(process.env.ORG_SANDBOXED);
}

/** The fresh lock tells a working supervisor from a frozen one, and from a stranger with its pid after a reboot. */
export function supervisorPid(root: string, { supervisor, epoch }: Chart): number | null {
  if (!supervisor || !(isSandboxed() || isAlive(supervisor.pid))) return null;
  const timeOf = (path: string) => statSync(path, { throwIfNoEntry: false })?.mtimeMs;
  // With no lock, it has just started, or `git clean` has just taken the folder and it is about to lock again.
  const touchedAt =
    timeOf(lockPath(root, epoch)) ?? Math.max(supervisor.since, timeOf(join(orgFolder(root), '.gitignore')) ?? 0);
  return Date.now() - touchedAt < LOCK_STALE_MS ? supervisor.pid : null;
}

/** Safe to call at any time: of several that start at once, the journal lets one in. */
export function reviveSupervisor(root: string, chart: Chart): void {
  const objective = chart.objectives.findLast(isOutstanding);
  if (!objective || isSandboxed() || supervisorPid(root, chart) !== null) return;
  const program = join(pinRuntime(objective.home, { kind: 'run', path: root }), 'supervisor.js');
  const log = openSync(supervisorLog(root), 'a', 0o600);
  const env = { ...personalEnv(), ORG_HOME: objective.home, ORG_CLAUDE: claudeProgram() };
  // Imported at the top, it would cost every hook several milliseconds.
  const { spawn } = process.getBuiltinModule('node:child_process');
  spawn(process.execPath, [program, root], {
    cwd: root,
    env,
    detached: true,
    windowsHide: true,
    stdio: ['ignore', log, log],
  }).unref();
  closeSync(log);
}
