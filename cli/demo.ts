import { spawn } from 'node:child_process';
import { once } from 'node:events';
import type { Sandbox } from '../src/demo/sandbox.ts';
import { runtimeFile } from '../src/process/runtime.ts';
import { toned } from '../src/views/screen.ts';
import { defineCommand, EXIT } from './support/command.ts';
import { print } from './support/terminal.ts';
import { abortOn } from './support/watch.ts';

const INTRO = `The model in this demo is scripted, so it needs no account and its dollars are not real.
The rest is real: the claude binary, its hooks, git and org, in a throw-away repository and home.
Watch for a false "All tests pass", a member stuck in a loop, and one that runs out of money.`;

export const demo = defineCommand({
  usage: 'demo',
  summary: 'See a whole run in under a minute, with a scripted model and at no cost',
  examples: ['org demo'],
  options: {},
  async run(_, { json }) {
    const [{ onStage }, { demoCast }, { OBJECTIVE }] = await Promise.all([
      import('../src/demo/stage.ts'),
      import('../src/demo/cast.ts'),
      import('../src/demo/project.ts'),
    ]);
    const signal = abortOn('SIGINT', 'SIGTERM', 'SIGHUP');
    if (json) console.error(INTRO);
    else await print([[toned('strong', INTRO)], [], [`$ org start "${OBJECTIVE}"`]]);
    const isDone = await onStage(demoCast, async (sandbox) => {
      await runOrg(sandbox, ['start', OBJECTIVE, '--deadline', '5m', ...(json ? ['--json'] : [])], signal);
      const { openJournal } = await import('../src/journal/open.ts');
      return openJournal(sandbox.repository).state.objectives[0]?.state === 'done';
    });
    if (!json)
      await print(
        '\nThat was a scripted model, and its repository has been deleted. In one of your own: org start "<objective>"',
      );
    process.exitCode = isDone ? EXIT.ok : EXIT.refused;
    return undefined;
  },
});

async function runOrg({ repository, env }: Sandbox, args: string[], signal: AbortSignal): Promise<void> {
  if (signal.aborted) return;
  const child = spawn(process.execPath, [runtimeFile('org.js'), ...args], { cwd: repository, env, stdio: 'inherit' });
  signal.addEventListener('abort', () => child.kill());
  await once(child, 'exit');
}
