import { appendFileSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { fold } from '../../src/chart/fold.ts';
import { Journal } from '../../src/journal/journal.ts';
import { CHART } from '../../src/journal/open.ts';
import { Night } from '../simulation/night.ts';

test('a checkpoint plus the tail equals a full fold, wherever the journal is cut', () => {
  const folder = mkdtempSync(join(tmpdir(), 'org-checkpoint-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  let runs = 0;
  let resumed = 0;
  const property = fc.property(
    fc.integer({ min: 1, max: 10_000 }),
    fc.array(fc.nat(), { minLength: 2, maxLength: 5 }),
    (seed, cuts) => {
      const night = new Night(seed);
      night.play();
      const bytes = Buffer.from(night.events.map((event) => `\n${JSON.stringify(event)}\n`).join(''));
      const path = join(folder, `${runs++}.jsonl`);
      const open = () => new Journal(path, CHART, { checkpoint: `${path}.checkpoint` });

      let written = 0;
      for (const end of [...cuts.map((cut) => cut % bytes.length).sort((a, b) => a - b), bytes.length]) {
        appendFileSync(path, bytes.subarray(written, end));
        written = end;
        const journal = open();
        if (journal.state.objectives.length > 0) resumed++;
        journal.read();
      }
      expect(open().read()).toEqual(fold(night.events));
    },
  );
  fc.assert(property, { seed: 1, numRuns: 30 });
  expect(resumed).toBeGreaterThan(10);
});
