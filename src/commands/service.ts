import { homedir } from 'node:os';
import { orgHome } from '../files/places.ts';
import { claudeVersion } from '../harness/claude.ts';
import { providerWarning } from '../harness/service-env.ts';
import { installJob, statusOf, uninstallJob } from '../service/install.ts';
import { localJobs, localManager } from '../service/jobs.ts';
import { PERIOD_MINUTES, type ServiceFile } from '../service/manager.ts';
import { lastRound } from '../service/round.ts';
import { present } from '../text/prose.ts';
import { MINUTE } from '../text/units.ts';
import { requireGit } from './preflight.ts';

const OVERDUE_MS = 3 * PERIOD_MINUTES * MINUTE;

export function serviceFiles(withDashboard: boolean): ServiceFile[] {
  const { revive, dashboard } = localJobs();
  return (withDashboard ? [revive, dashboard] : [revive]).flatMap(localManager().files);
}

export async function installService(withDashboard: boolean) {
  // The service gets this PATH, and nobody would be there to see it fail.
  await Promise.all([requireGit(homedir()), claudeVersion(homedir())]);
  const [manager, { revive, dashboard }] = [localManager(), localJobs()];
  await installJob(manager, revive);
  await (withDashboard ? installJob : uninstallJob)(manager, dashboard);
  const files = serviceFiles(withDashboard).map(({ path }) => path);
  return { manager: manager.name, dashboard: withDashboard, files, warnings: present([providerWarning()]) };
}

export async function uninstallService(): Promise<boolean> {
  const [manager, { revive, dashboard }] = [localManager(), localJobs()];
  return [await uninstallJob(manager, revive), await uninstallJob(manager, dashboard)].includes(true);
}

export async function serviceStatus() {
  const [manager, jobs] = [localManager(), localJobs()];
  const [revive, dashboard] = await Promise.all([statusOf(manager, jobs.revive), statusOf(manager, jobs.dashboard)]);
  const round = lastRound(orgHome());
  const installed = [revive, dashboard].filter((job) => job.installed);
  const again = `org service install${dashboard.installed ? ' --dashboard' : ''}`;
  const isOverdue = revive.active && round && Date.now() - Date.parse(round.at) > OVERDUE_MS;
  const warnings = present([
    installed.some((job) => !job.active) && `Its files are there, but ${manager.name} is not running it. Run: ${again}`,
    installed.some((job) => !job.current) &&
      `It runs another copy of org or Node, or was edited. To use this one: ${again}`,
    isOverdue && `A round is overdue. Unless this machine has just woken, run: ${again}`,
  ]);
  return { manager: manager.name, revive, dashboard, lastRound: round, warnings };
}
