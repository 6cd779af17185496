import { expect, test } from 'vitest';
import { signsCommits } from '../../src/git/git.ts';
import { scratchRepository } from '../support/ground.ts';

test('the last of the settings says whether the person signs commits', async () => {
  const { path, sh } = scratchRepository();
  expect(await signsCommits(path)).toBe(false);
  sh('git config --global commit.gpgSign yes');
  expect(await signsCommits(path)).toBe(true);
  sh('git config commit.gpgSign false');
  expect(await signsCommits(path)).toBe(false);
});
