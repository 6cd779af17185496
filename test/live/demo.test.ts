import { expect, test, vi } from 'vitest';
import { expectNoTrace, isLinux, processesUnder, startAsPerson } from '../support/person.ts';
import { ORG } from '../support/world.ts';

const startDemo = () => startAsPerson([process.execPath, ORG, 'demo']);

test("the demo catches a false claim, uses nothing of the person's, and leaves nothing behind", async () => {
  const demo = await startDemo();

  const [code] = await demo.closed;

  expect(code, demo.output).toBe(0);
  expect(demo.output).toContain('The model in this demo is scripted');
  expect(demo.output).toMatch(/discount reported done: All tests pass[\s\S]*the gate failed on discount/);
  expectNoTrace(demo);
}, 400_000);

test.runIf(isLinux)('Ctrl-C in the middle of the demo leaves no process and no folder', async () => {
  const demo = await startDemo();
  await vi.waitUntil(() => /hired discount/.test(demo.output), { timeout: 180_000, interval: 100 });
  expect(processesUnder(demo.temporary).join('\n')).toContain('bg-pty-host');

  process.kill(-Number(demo.child.pid), 'SIGINT');
  const [code] = await demo.closed;

  expect(code, demo.output).toBe(1);
  expectNoTrace(demo);
});
