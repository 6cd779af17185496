// Release c84ff26 wrote these journals, from its simulation and from scripted stories. Beside each is what that release
// made of it: the code of every line that it refused, and the final status. Never edit one to make this pass.
import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Journal } from '../../src/journal/journal.ts';
import { CHART } from '../../src/journal/open.ts';
import { statusOf } from '../../src/views/status.ts';

const FOLDER = 'test/fixtures/golden';
const NAMES = readdirSync(FOLDER).flatMap((file) => /^(.*)\.jsonl$/.exec(file)?.[1] ?? []);
/** Where `org` writes sentences of its own, which a release may reword. It writes the task of a round of feedback. */
const WORDING = ['doing', 'next', 'task'];

function open(name: string) {
  const journal = new Journal(`${FOLDER}/${name}.jsonl`, CHART);
  return { journal, entries: [...journal.entries()] };
}

test.each(NAMES)('%s folds as it did when it was written', (name) => {
  const golden = JSON.parse(readFileSync(`${FOLDER}/${name}.json`, 'utf8'), (key, value) =>
    WORDING.includes(key) ? undefined : value,
  );
  const { journal, entries } = open(name);

  const refused = entries.flatMap(({ event, refusal }) => (refusal ? [[event.id, refusal.code]] : []));
  const status = statusOf(journal.state, journal.state.objectives, {
    now: Date.parse(entries.at(-1).event.at),
    accessOf: () => ({ is: 'open', since: 0, waivedUntil: 0 }),
    worktreeOf: () => null,
    supervisorPid: null,
    leases: [],
    journal: { path: '', unreadableLines: journal.unreadableLines },
    hasNewerLines: false,
  });

  expect(Object.fromEntries(refused)).toEqual(golden.refused);
  expect(status).toMatchObject(golden.status);
});

test("together they have each of that release's 68 types of event, accepted", () => {
  const accepted = NAMES.flatMap((name) => open(name).entries).filter(({ refusal }) => !refusal);
  expect(new Set(accepted.map(({ event }) => event.type)).size).toBe(68);
});
