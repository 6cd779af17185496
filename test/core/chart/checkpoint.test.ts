import { appendFileSync, readdirSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fold } from '../../../src/core/rules/fold.ts';
import { journalPath, orgFolder } from '../../../src/install/places.ts';
import { createJournal, openJournal } from '../../../src/journal/open.ts';
import { Night } from '../../simulation/night.ts';
import { scratchFolder } from '../../support/ground.ts';

test('a checkpoint plus the tail equals a full fold, wherever the journal is cut', async () => {
  let resumed = 0;
  const property = fc.asyncProperty(
    fc.integer({ min: 1, max: 10_000 }),
    fc.array(fc.nat(), { minLength: 2, maxLength: 5 }),
    async (seed, cuts) => {
      const night = new Night(seed);
      await night.play();
      const bytes = Buffer.from(night.events.map((event) => `\n${JSON.stringify(event)}\n`).join(''));
      const root = scratchFolder();
      createJournal(root);

      let written = 0;
      for (const end of [...cuts.map((cut) => cut % bytes.length).sort((a, b) => a - b), bytes.length]) {
        appendFileSync(journalPath(root), bytes.subarray(written, end));
        written = end;
        if (readdirSync(orgFolder(root)).some((name) => name.startsWith('checkpoint'))) resumed++;
        openJournal(root);
      }
      expect(openJournal(root).state).toEqual(fold(night.events));
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 15 });
  expect(resumed).toBeGreaterThan(10);
});
