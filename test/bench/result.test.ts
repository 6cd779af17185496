import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { fold } from '../../src/core/rules/fold.ts';
import { journalledRepository } from '../support/export.ts';
import { writeNights } from '../support/journals.ts';
import { TimedPlan } from '../support/timed-plan.ts';
import { read } from '../views/time/read.ts';

async function timed(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

test('org result on a journal of 100,000 events', async () => {
  const { org, journal, home } = journalledRepository();
  const run = (command: string) => timed(async () => expect((await org([command])).code).toBe(0));
  const median = async (command: string) => {
    const times = [];
    for (let n = 0; n < 5; n++) times.push(await run(command));
    return times.sort((a, b) => a - b)[2];
  };
  rmSync(journal);
  const events = writeNights(journal, home, 100_000);

  const first = { status: await run('status'), result: await run('result') };
  writeNights(journal, home, 10_000, 'later');
  await run('status');
  const nextMorning = await run('result');
  const again = { status: await median('status'), result: await median('result') };

  const ms = (time: number) => `${Math.round(time)} ms`;
  console.log(
    `${events} events. org result: the first time ${ms(first.result)} (org status ${ms(first.status)}), after one more night ${ms(nextMorning)}, again ${ms(again.result)} (org status ${ms(again.status)})`,
  );
});

test('dividing the time of a plan of 300 tasks, against folding it', async () => {
  const tasks = Array.from({ length: 300 }, (_, i) => ({ minutes: 1 + (i % 7), paths: [`src/part-${i}/**`] }));
  const plan = new TimedPlan({ tasks }).play();

  const [foldMs, readMs] = [await timed(() => fold(plan.events)), await timed(() => read(plan))];

  expect(plan.objective.state).toBe('done');
  console.log(
    `${plan.events.length} events: ${Math.round(foldMs)} ms to fold, ${(readMs / foldMs).toFixed(1)}× with the time`,
  );
});
