import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { bundled } from '../support/ground.ts';
import { isWindows } from '../support/platform.ts';

test.skipIf(isWindows)('the first Ctrl-C lets a command with a lock clear up, and the second ends it', () => {
  const program = `
    const interrupt = () => process.kill(process.pid, 'SIGINT');
    require(process.argv[1]).abortOn('SIGINT').onabort = () =>
      setTimeout(() => process.stdout.write('Cleared up', interrupt), 20);
    require('proper-lockfile');
    setTimeout(() => {}, 30_000);
    interrupt();`;
  const run = spawnSync(process.execPath, ['-e', program, bundled('cli/support/signals.ts')], { encoding: 'utf8' });
  expect(run).toMatchObject({ stdout: 'Cleared up', signal: 'SIGINT' });
});
