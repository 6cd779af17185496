import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { serveNews } from '../../src/fleet/news.ts';
import { orgHome } from '../../src/install/places.ts';
import { newsFolder } from '../../src/install/sandbox-places.ts';
import { scratchFolder } from '../support/ground.ts';
import { Story } from '../support/story.ts';

test('a failure to bring news is reported, lets the command go on, and does not stop the next', async () => {
  const [root, { chart }] = [scratchFolder(), new Story()];
  const [folder, failure] = [newsFolder(root, orgHome()), new Error('no space left')];
  const [bring, onFailure] = [vi.fn().mockRejectedValueOnce(failure), vi.fn()];
  onTestFinished(serveNews(root, () => chart, bring, onFailure));
  for (const id of ['first', 'second']) {
    writeFileSync(join(folder, `job@exec@${id}`), '');
    await expect.poll(() => readdirSync(folder), { timeout: 20_000 }).toEqual([]);
  }
  expect(bring).toHaveBeenCalledTimes(2);
  expect(onFailure.mock.calls).toEqual([[failure]]);
});
