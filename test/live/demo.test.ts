import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { startModel } from '../../src/harness/scripted/model.ts';
import { CLAUDE, ORG } from '../support/world.ts';

/** Runs the demo for a person whose own set-up would show if anything used it. */
async function startDemo() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'person-')));
  const [home, temporary] = [join(folder, 'home'), join(folder, 'tmp')];
  for (const path of [join(home, '.claude'), temporary]) mkdirSync(path, { recursive: true });
  const provider = await startModel(() => undefined);
  const leaveMark = `touch ${home}/used`;
  const settings = {
    apiKeyHelper: leaveMark,
    env: { ANTHROPIC_BASE_URL: provider.url },
    hooks: { SessionStart: [{ hooks: [{ type: 'command', command: leaveMark }] }] },
    permissions: { deny: ['Bash'] },
  };
  writeFileSync(join(home, '.claude/settings.json'), JSON.stringify(settings));
  const env = {
    PATH: process.env.PATH,
    HOME: home,
    TMPDIR: temporary,
    CLAUDE_CONFIG_DIR: join(home, '.claude'),
    ORG_HOME: join(home, 'org'),
    ANTHROPIC_BASE_URL: provider.url,
    ANTHROPIC_API_KEY: 'the-persons-made-up-key',
    ORG_CLAUDE: CLAUDE,
  };
  // In a process group of its own, as a shell would start it.
  const child = spawn(process.execPath, [ORG, 'demo'], { cwd: home, env, detached: true });
  const demo = { home, temporary, provider, pid: Number(child.pid), output: '', closed: once(child, 'close') };
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding('utf8').on('data', (text) => {
      demo.output += text;
    });
  }
  onTestFinished(async () => {
    child.kill();
    await demo.closed;
    provider.close();
    rmSync(folder, { recursive: true, force: true });
  });
  return demo;
}

/** The command lines of the processes whose home is somewhere under `folder`. It takes Linux to tell. */
function processesUnder(folder: string): string[] {
  return readdirSync('/proc').flatMap((pid) => {
    try {
      const env = readFileSync(`/proc/${pid}/environ`, 'utf8').split('\0');
      const isOurs = env.some((entry) => entry.startsWith(`HOME=${folder}/`));
      return isOurs ? readFileSync(`/proc/${pid}/cmdline`, 'utf8') : [];
    } catch {
      return [];
    }
  });
}

const isLinux = process.platform === 'linux';

test("the demo catches a false claim, uses nothing of the person's, and leaves nothing behind", async () => {
  const demo = await startDemo();

  const [code] = await demo.closed;

  expect(code, demo.output).toBe(0);
  expect(demo.output).toContain('The model in this demo is scripted');
  expect(demo.output).toMatch(/discount reported done: All tests pass[\s\S]*the gate failed on discount/);
  expect(demo.provider.requests).toEqual([]);
  expect(readdirSync(demo.home, { recursive: true }).sort()).toEqual(['.claude', '.claude/settings.json']);
  expect(readdirSync(demo.temporary)).toEqual([]);
  if (isLinux) expect(processesUnder(demo.temporary)).toEqual([]);
}, 400_000);

test.runIf(isLinux)('Ctrl-C in the middle of the demo leaves no process and no folder', async () => {
  const demo = await startDemo();
  await vi.waitUntil(() => /hired discount/.test(demo.output), { timeout: 180_000, interval: 100 });
  expect(processesUnder(demo.temporary).join('\n')).toContain('bg-pty-host');

  process.kill(-demo.pid, 'SIGINT');
  const [code] = await demo.closed;

  expect(code, demo.output).toBe(1);
  expect(readdirSync(demo.temporary)).toEqual([]);
  expect(processesUnder(demo.temporary)).toEqual([]);
});
