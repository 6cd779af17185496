import { expect, inject, test } from 'vitest';
import { Night } from './night.ts';

const { SEED } = process.env;
const NIGHTS = inject('nights');
const seeds = SEED ? [Number(SEED)] : Array.from({ length: NIGHTS }, (_, i) => i + 1);

test(`${seeds.length} nights of faults keep every invariant, and end done or with a named need`, async () => {
  const endings: Record<string, number> = {};
  const faults = new Set();
  let events = 0;
  for (const seed of seeds) {
    const night = new Night(seed);
    try {
      const ending = await night.play();
      endings[ending] = (endings[ending] ?? 0) + 1;
    } catch (cause) {
      if (SEED) console.log(night.accepted.map((event) => JSON.stringify(event)).join('\n'));
      throw new Error(`${cause.message}\nReplay it with: SEED=${seed} npm run simulate`, { cause });
    }
    for (const fault of night.faults) faults.add(fault);
    events += night.events.length;
  }
  console.log(`${seeds.length} nights, ${events} events, endings: ${JSON.stringify(endings)}`);

  // A simulation in which nothing goes wrong, or nothing gets done, would prove nothing.
  if (SEED) return;
  expect(faults.size).toBe(44);
  expect(endings.done).toBeGreaterThan(NIGHTS / 4);
  expect(endings.need).toBeGreaterThan(NIGHTS / 10);
}, 10_800_000);
