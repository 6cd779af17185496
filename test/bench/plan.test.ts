// A plan at the limit: ten waves, with each task after all of the wave before.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createWorld, type World } from '../support/world.ts';
import { idleShares, inTurns, printFigures, timed, waitInACommand } from './measure.ts';

function writePlan(world: World, size: number): string {
  const ids = Array.from({ length: size }, (_, i) => `t${i}`);
  const width = size / 10;
  const tasks = ids.map((id, i) => {
    const waveFrom = i - (i % width);
    const dependsOn = ids.slice(Math.max(0, waveFrom - width), waveFrom);
    return { id, goal: 'Do it', paths: [`pkg/m${i}/**`], dependsOn };
  });
  const path = join(world.folder, `plan-${size}.json`);
  writeFileSync(path, JSON.stringify({ id: 'p', version: 1, budget: size, tasks }));
  return path;
}

test('a plan of 1,000 tasks', async () => {
  const world = await createWorld({ cast: { t0: waitInACommand }, config: { limits: { running: 1 } } });
  const [small, large] = [writePlan(world, 100), writePlan(world, 1000)];
  const dryRun = (path: string) => () => timed(() => world.ok(['start', '--plan', path, '--dry-run']));
  const ms = await inTurns(5, { small: dryRun(small), large: dryRun(large) });

  await world.ok(['start', '--detach', '--plan', large]);
  await world.until('one task runs', () => world.requests('t0')[0]);
  const { supervisor, objectives } = await world.status();
  // At first V8's own threads are still at work on the code and the heap that loading the plan left.
  const [atFirst] = await idleShares([supervisor.pid]);
  const [idle] = await idleShares([supervisor.pid]);

  expect(objectives[0].members.filter(({ name }) => name !== 'exec')).toHaveLength(1000);
  printFigures('A plan of 1,000 tasks', {
    'the idle supervisor in its first half minute, % of a core': atFirst,
    'the idle supervisor after that, % of a core': idle,
    'the dry run of 100 tasks, ms': ms.small,
    'the dry run of 1,000, × that': ms.large / ms.small,
  });
});
