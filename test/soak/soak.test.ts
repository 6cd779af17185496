import { expect, onTestFinished, test } from 'vitest';
import { createWorld } from '../support/world.ts';
import { auditLandings, auditProcesses, auditSpend } from './audit.ts';
import { keepEvidence } from './evidence.ts';
import { Killer } from './killer.ts';
import { auditMischief, mischiefIn, nightOf, planTheNight, SEED, TASKS } from './night.ts';

test(`${TASKS} tasks land exactly once through kills, limits, stalls and conflicts (seed ${SEED})`, async () => {
  const { plan, setting } = planTheNight();
  const world = await createWorld(setting);
  const killer = new Killer(world, plan.ambushes);
  onTestFinished(() => keepEvidence(world, `seed-${SEED}`, { tasks: plan.tasks, kills: killer.kills }));

  const minutes = await nightOf(world, killer);

  const objective = await world.objective();
  const mischief = mischiefIn(world, plan, killer);
  const spend = auditSpend(world, objective, killer.kills);
  console.log({ seed: SEED, tasks: TASKS, members: objective.members.length, minutes, ...mischief, ...spend });
  expect.soft(objective).toMatchObject({ state: 'done', proof: 'verified' });
  auditMischief(mischief);
  await auditLandings(world, plan, objective.branch);
  await auditProcesses(world);
});
