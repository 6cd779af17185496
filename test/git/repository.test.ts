import { chownSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { findRepository } from '../../src/git/repository.ts';
import { createJournal } from '../../src/journal/open.ts';
import { scratchRepository } from '../support/ground.ts';

function withJournal() {
  const repository = scratchRepository({ 'src/a.txt': 'a\n' });
  createJournal(repository.path);
  return repository;
}

test.skipIf(process.platform === 'win32')('a checkout where org has run is found with no git', async () => {
  const { path } = withJournal();
  vi.stubEnv('PATH', '');
  expect(await findRepository(join(path, 'src'))).toEqual({ root: path, checkout: path });
});

test('a worktree or another repository inside that checkout is not taken for it', async () => {
  const { path, sh } = withJournal();
  sh('git worktree add -q two; git init -q inner');
  const [two, inner] = [join(path, 'two'), join(path, 'inner')];
  expect(await findRepository(two)).toEqual({ root: path, checkout: two });
  expect(await findRepository(inner)).toEqual({ root: inner, checkout: inner });
});

test('a bare repository is still no checkout', async () => {
  const { folder, sh } = withJournal();
  sh('git clone -q --bare . ../bare/.git');
  createJournal(join(folder, 'bare'));
  await expect(findRepository(join(folder, 'bare'))).rejects.toThrow('Run org from a checkout');
});

test.runIf(process.getuid?.() === 0)("git still refuses another user's checkout", async () => {
  const { path } = withJournal();
  chownSync(path, 12345, 12345);
  await expect(findRepository(path)).rejects.toThrow('dubious ownership');
});
