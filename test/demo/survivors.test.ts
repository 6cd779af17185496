import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { endSurvivors } from '../../src/demo/scripted/survivors.ts';
import { isAlive } from '../../src/os/alive.ts';
import { scratchFolder } from '../support/ground.ts';

test.runIf(process.platform !== 'win32')('any program of the scratch home is ended, and no other', async () => {
  const scratch = scratchFolder();
  const [ours, other] = ['home', 'home-2'].map((name) =>
    spawn('sleep', ['60'], { env: { PATH: process.env.PATH, HOME: join(scratch, name) } }),
  );
  onTestFinished(() => void other.kill());
  const ended = once(ours, 'exit');

  await endSurvivors(scratch, join(scratch, 'home'), undefined);

  expect(await ended).toEqual([null, 'SIGKILL']);
  expect(isAlive(other.pid)).toBe(true);
});
