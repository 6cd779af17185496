import fc from 'fast-check';
import { expect, test } from 'vitest';
import { describeDoing } from '../../../src/views/doing.ts';
import { queueStatus } from '../../../src/views/queue.ts';
import { queueOf } from '../../support/queue-story.ts';

const TWELVE = [...'abcdefghijkl'];
const ALL = TWELVE.join(' ');

test('a lone commit is tested at once, and lands after one run', () => {
  const queue = queueOf(['a', 'b']);
  queue.report(['a']);
  expect(queue.runs).toEqual(['a']);
  expect([queue.play(), queue.tips]).toEqual([1, ['a']]);
});

test('twelve that finish together land in three runs and two lengths, each as a commit of its own', () => {
  const queue = queueOf(TWELVE);
  queue.report(TWELVE);

  expect(queue.play()).toBe(2);
  expect(queue.runs).toEqual(['a', 'a b', ALL]);
  expect(queue.tips).toEqual(queue.runs);
  expect(queue.story.objective.landed.map(({ member }) => member)).toEqual(TWELVE);
  expect(queue.story.member('exec').mail.at(4).text).toContain('The gate passed.');
});

test.each([1, 2, 4])('with no quick check and %i slots, twelve take at most 16 runs', (concurrency) => {
  const queue = queueOf(TWELVE, { verify: { quick: null, concurrency } });
  queue.report(TWELVE);
  queue.play();

  expect(queue.tips.at(-1)).toBe(ALL);
  expect(queue.runs.length).toBeLessThanOrEqual(16);
});

test.each(TWELVE)('the culprit %s is found by halving, and only it is sent back', (culprit) => {
  const queue = queueOf(TWELVE, { fails: (edits) => edits.includes(culprit) });
  queue.report(TWELVE);
  queue.play();
  expect(queue.sentBack()).toEqual([culprit]);
  expect(queue.story.member(culprit).gate).toMatchObject({ passed: false });
  expect(queue.story.objective.members.filter(({ gate }) => gate?.passed === false)).toHaveLength(1);

  queue.report([culprit], 'mended');
  queue.play();

  expect(queue.story.objective.landed).toHaveLength(12);
  expect(queue.runs.length).toBeLessThanOrEqual(10);
});

test('of two that fail only together, the first lands and the second is sent back', () => {
  const queue = queueOf(TWELVE, { fails: (edits) => edits.includes('d') && edits.includes('j') });
  queue.report(TWELVE);
  queue.play();

  expect(queue.sentBack()).toEqual(['j']);
  expect(queue.tips.at(-1)).toBe(ALL.replace('j ', ''));
});

test('a batch that fails by chance sends nobody back, and its pass is marked flaky', () => {
  let runsOfAll = 0;
  const fails = (edits: string[]) => edits.length === 12 && ++runsOfAll === 1;
  const queue = queueOf(TWELVE, { fails });
  queue.report(TWELVE);
  queue.play();

  expect([queue.sentBack(), queue.tips.at(-1)]).toEqual([[], ALL]);
  expect(queue.story.objective.passes.at(-1).flaky).toBe(true);
});

test('batches shrink while failures are recent', () => {
  const later = [...'mnopqrstuvwx'];
  const queue = queueOf([...TWELVE, ...later], { fails: (edits) => edits.some((edit) => 'acegi'.includes(edit)) });
  queue.report(TWELVE);
  queue.play();
  const { length } = queue.story.events;

  queue.report(later);
  queue.play();

  const sizes = queue.story.events.slice(length).flatMap(({ type, batch }) => (type === 'gate.ran' ? batch : []));
  expect(sizes).toEqual([1, 1, 4, 4, 2]);
});

test('work that conflicts with work ahead waits, and is sent back only if that lands', () => {
  const conflicts = (edits: string[]) => edits.includes('a') && edits.includes('b');
  const outcomeIf = (fails: (edits: string[]) => boolean) => {
    const queue = queueOf(['a', 'b', 'c'], { conflicts, fails });
    queue.report(['a', 'b', 'c']);
    expect(queueStatus(queue.story.objective).at(-1)).toEqual({ place: 3, member: 'b', state: 'held' });
    queue.play();
    return [queue.sentBack(), queue.tips.at(-1)];
  };

  expect(outcomeIf(() => false)).toEqual([['b'], 'a c']);
  expect(outcomeIf((edits) => edits.includes('a'))).toEqual([['a'], 'b c']);
});

test('work that is withdrawn is taken out of every commit behind it', () => {
  const queue = queueOf(['a', 'b', 'c']);
  queue.report(['a', 'b', 'c']);

  queue.story.must({ type: 'member.dismissed', member: 'b', by: 'exec', reason: '' });
  queue.play();

  expect(queue.tips).toEqual(['a', 'a c']);
});

test('with a pull request for each task, every commit gets a pass of its own', () => {
  const destination = { api: '', repository: 'shop/shop', base: 'main', mode: 'per-task', issue: null };
  const queue = queueOf([...'abcd'], { start: { destination } });
  queue.report([...'abcd']);

  expect(queue.play()).toBe(2);
  expect(queue.tips).toEqual(['a', 'a b', 'a b c', 'a b c d']);
});

test('each place is shown, with what is happening to it', () => {
  const queue = queueOf([...'abcdef'], { verify: { concurrency: 1 }, fails: (edits) => edits.includes('e') });
  const states = () => queueStatus(queue.story.objective).map(({ member, state }) => `${member} ${state}`);
  queue.report([...'abcde']);
  expect(states()).toEqual(['a testing', 'b waiting', 'c waiting', 'd waiting', 'e waiting']);

  queue.play(2);
  queue.report(['f']);

  expect(states()).toEqual(['b testing', 'c testing', 'd halving', 'e halving', 'f waiting']);
  expect(describeDoing(queue.story.seat('c'), 'landing', 0)).toBe('2 of 5 in the queue, in the gate');
});

test('whatever fails and whenever it is killed, just the culprits are sent back, and only a tree that passed lands', () => {
  const night = fc.record({
    culprits: fc.subarray(TWELVE),
    concurrency: fc.integer({ min: 1, max: 5 }),
    between: fc.array(fc.constantFrom('nothing', 'nothing', 'run', 'kill'), { minLength: 12, maxLength: 12 }),
  });
  fc.assert(
    fc.property(night, ({ culprits, concurrency, between }) => {
      const fails = (edits: string[]) => edits.some((edit) => culprits.includes(edit));
      const queue = queueOf(TWELVE, { verify: { concurrency }, fails });
      for (const [i, name] of TWELVE.entries()) {
        queue.report([name]);
        if (between[i] === 'run') queue.play(1);
        if (between[i] === 'kill') queue.kill();
      }
      queue.play();

      expect(queue.sentBack().sort()).toEqual(culprits);
      expect(queue.story.objective.landed).toHaveLength(12 - culprits.length);
      expect(queue.runs).toEqual(expect.arrayContaining(queue.tips));
    }),
    { seed: 16, numRuns: 60 },
  );
});
