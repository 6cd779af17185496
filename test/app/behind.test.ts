import { expect, test, vi } from 'vitest';
import { behindBase } from '../../src/app/behind.ts';
import { createJournal } from '../../src/journal/open.ts';
import { scratchRepository } from '../support/ground.ts';

test('the count follows both branches, packed or not, and git is asked once for the same commits', async () => {
  const { path, base, commit, sh } = scratchRepository();
  createJournal(path);
  const objective = { id: 'job', base: { branch: 'main', commit: base }, tip: { commit: base }, merged: null };
  const behind = () => behindBase(path, objective);
  sh('git branch org/job/result');
  commit();
  expect(await behind()).toBe(1);
  commit();
  expect(await behind()).toBe(2);
  sh('git branch -f org/job/result main~');
  expect(await behind()).toBe(1);
  sh('git pack-refs --all');
  expect(await behind()).toBe(1);
  commit();
  expect(await behind()).toBe(2);

  vi.stubEnv('PATH', '');
  expect(await behind()).toBe(2);
});
