import { expect, test } from 'vitest';
import { check } from '../views/time/check.ts';
import { Night } from './night.ts';

test('in 60 simulated nights the parts add up, and the spans form trees that hold all of the spend', async () => {
  const seen = new Set();
  for (let seed = 1; seed <= 60; seed++) {
    const night = new Night(seed);
    await night.play();
    const { time, spans } = check(night.events, !night.faults.has('clock set back'));
    for (const { part, ms } of time.parts) if (ms > 0) seen.add(part);
    for (const { kind } of spans) seen.add(`${kind} span`);
  }

  expect(
    [...seen]
      .filter((name) => !name.endsWith(' span'))
      .sort()
      .join(' '),
  ).toBe('gate landing limits model review slot startup tools you');
  expect([...seen]).toEqual(
    expect.arrayContaining(['objective', 'member', 'turn', 'gate', 'review', 'landing'].map((kind) => `${kind} span`)),
  );
}, 300_000);
