// The real loop and steps in a simulated night, with one chosen fault and no others.
import { expect, test } from 'vitest';
import { awaitsPerson } from '../../src/core/chart/waiting.ts';
import { MINUTE, SECOND } from '../../src/core/time.ts';
import { needsOf } from '../../src/views/needs.ts';
import { Night } from '../simulation/night.ts';

function nightWith(fault: string, seed = 1) {
  const night = new Night(seed, { base: { commit: 'base', tree: 'base', branch: 'main', gate: 'none' } });
  night.fault = (kind) => kind === fault && night.faults.add(kind).has(kind);
  const until = async (holds: () => unknown) => {
    for (const from = night.now; !holds(); await night.step(SECOND))
      expect(night.now - from).toBeLessThan(300 * MINUTE);
  };
  return { night, until, of: (type: string) => night.accepted.filter((event) => event.type === type) };
}

test('a step that hangs fails at its time limit, is tried three times, and then reaches its owner', async () => {
  const { night, until, of } = nightWith('hung step');

  await until(() => awaitsPerson(night.objective));

  expect(of('step.failed').map(({ text }) => text)).toEqual(
    Array(3).fill('It made no progress in 40m, and was ended.'),
  );
  expect(needsOf(night.chart)).toMatchObject([{ kind: 'broken', member: 'exec' }]);
});

test('a loop that spins raises a need at once, slows down, and then stops until it is answered', async () => {
  const { night, until, of } = nightWith('spin');
  night.git.edit(night.seat('exec'));

  await until(() => of('job.failed')[0]);
  expect(needsOf(night.chart)).toMatchObject([{ kind: 'broken', text: expect.stringContaining('25 times in a row') }]);

  await until(() => awaitsPerson(night.objective) && !night.supervisor.isBusy);
  const { length } = night.events;
  await night.step(60 * MINUTE);
  expect(night.events).toHaveLength(length);

  Object.assign(night, { fault: () => false, movesRefused: 0 });
  for (const { job, member } of night.objective.setbacks) night.must({ type: 'job.cleared', job, for: member });
  await until(() => of('work.landed')[0]);
});
