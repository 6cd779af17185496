// What both soaks do: the world's settings, the wait for the end, and the count of what went wrong on the way.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'vitest';
import { MINUTE } from '../../src/core/time.ts';
import type { World } from '../support/world.ts';
import { factsOf } from './audit.ts';
import { castOf, gateOf, QUICK, TASK_USD } from './cast.ts';
import type { Killer } from './killer.ts';
import { drawPlan, type Plan } from './plan.ts';
import { homesIn } from './processes.ts';

export const SEED = Number(process.env.SEED ?? 1);
export const TASKS = Number(process.env.TASKS ?? 100);
const STUCK_MS = 4 * MINUTE;
/** Only timing brings these about, so a small run may have none. */
const BY_CHANCE = ['batches', 'halvings', 'moves', 'remoteGates'];
const ENOUGH_FOR_CHANCE = 50;

/** Only a subscription has a usage limit. */
export const LOGIN = {
  CLAUDE_CODE_MAX_RETRIES: '0',
  ANTHROPIC_API_KEY: undefined,
  CLAUDE_CODE_OAUTH_TOKEN: 'sk-ant-oat01-made-up',
};

export function planTheNight() {
  expect(TASKS, 'TASKS, to have room for every mishap').toBeGreaterThanOrEqual(8);
  const plan = drawPlan(SEED, TASKS);
  const config = {
    review: { enabled: true },
    limits: { members: 3 * TASKS },
    ladder: { quiet: '30s', grace: '15s' },
    verify: plan.hasQuickCheck ? { quick: QUICK } : {},
  };
  return { plan, setting: { cast: castOf(plan), files: { 'verify.sh': gateOf(plan) }, config, env: LOGIN } };
}

/** Starts the work and waits as a person would, with the killer loose meanwhile. Returns the minutes that it took. */
export async function nightOf(world: World, killer: Killer): Promise<number> {
  const startedAt = Date.now();
  await world.start('Soak', '--budget', String(4 * TASK_USD * TASKS));
  const waiting = world.org(['wait']);
  let isOver = false;
  let [landed, landedAt] = [0, Date.now()];
  void waiting.finally(() => {
    isOver = true;
  });
  for (let tick = 0; !isOver; tick++) {
    killer.prowl();
    await sleep(15);
    if (tick % 2000 > 0) continue;
    if (world.model.errors.length > 0) throw world.model.errors[0];
    const count = world.events('work.landed').length;
    if (count > landed) [landed, landedAt] = [count, Date.now()];
    console.log(`${landed} of ${TASKS} landed, ${killer.kills.length} kills`);
    if (Date.now() - landedAt > STUCK_MS) throw new Error(`Nothing is landing.\n${await world.ok(['status'])}`);
  }
  const { code, stdout, stderr } = await waiting;
  expect(code, stdout + stderr).toBe(0);
  return Number(((Date.now() - startedAt) / MINUTE).toFixed(1));
}

/** What really happened, which is not always what was planned. */
export function mischiefIn(world: World, { hasQuickCheck }: Plan, { kills }: Killer) {
  const facts = factsOf(world);
  const count = (type: string, field: string, value: unknown) => facts(type).filter((e) => e[field] === value).length;
  const killed = (victim: string) => kills.filter((kill) => kill.victim === victim).length;
  const accounts = homesIn(world).map((home) => join(home, '.org/journal.jsonl'));
  const pauses = accounts.filter(existsSync).map((path) => readFileSync(path, 'utf8'));
  const batches = facts('gate.ran').filter(({ batch }) => batch > 1);
  return {
    staffKills: killed('staff'),
    reviewerKills: killed('reviewer'),
    managerKills: killed('manager'),
    executiveKills: killed('executive'),
    supervisorKills: killed('supervisor'),
    limits: pauses.join('').split('"type":"account.paused"').length - 1,
    overloads: count('turn.failed', 'fault', 'transient'),
    loops: count('member.nudged', 'reason', 'loop'),
    stalls: count('trouble.raised', 'kind', 'stalled'),
    reassignments: facts('member.reassigned').filter(({ provider }) => provider === undefined).length,
    conflicts: count('work.returned', 'reason', 'conflict'),
    failedGates: count('gate.ran', 'passed', false),
    rejections: count('verdict.given', 'verdict', 'reject'),
    ...(hasQuickCheck && {
      batches: batches.filter(({ passed }) => passed).length,
      halvings: batches.filter(({ passed }) => !passed).length,
    }),
  };
}

export function auditMischief(mischief: Record<string, number>): void {
  const due = Object.keys(mischief).filter((kind) => TASKS >= ENOUGH_FOR_CHANCE || !BY_CHANCE.includes(kind));
  const missing = due.filter((kind) => mischief[kind] === 0);
  expect.soft(missing, 'mischief that never happened').toEqual([]);
}
