import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Journal } from '../../../src/journal/journal.ts';
import { CHART } from '../../../src/journal/open.ts';
import { check } from './check.ts';

const OLD = readdirSync('test/fixtures', { recursive: true }).filter((name) => name.endsWith('.jsonl'));

test.each(OLD)('in the old journal %s the parts add up, and the spans form trees', (name) => {
  const events = [...new Journal(`test/fixtures/${name}`, CHART).entries()].map(({ event }) => event);
  const isSteady = events.every(({ at }, i) => i === 0 || at >= events[i - 1].at);

  expect(check(events, isSteady).spans.length).toBeGreaterThan(0);
});
