// The dashboard with 200 members.
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { Project } from '../../src/dashboard/server/project.ts';
import { follow, lookOver, openPage, sees } from '../browser/browser.ts';
import { createMachine } from '../dashboard/machine.ts';
import { inTurns, printFigures, processorMs, timed } from './measure.ts';

const MANAGERS = 10;
const MEMBERS = 200;

function crowd(events: number) {
  const machine = createMachine();
  const story = machine.project('crowd', { from: Date.now() - 8 * 3_600_000 });
  story.stepMs = (8 * 3_600_000) / (events + 5000);
  story.start('crowd', 'Keep two hundred members busy', 10_000);
  const names = Array.from({ length: MEMBERS - 1 }, (_, i) => `m${i}`);
  for (const [i, name] of names.entries()) {
    story.hire(name, i < MANAGERS ? 600 : 20, { manager: i < MANAGERS ? 'exec' : `m${i % MANAGERS}` });
  }
  let round = 0;
  /** Five events: a whole turn, with one tool call and a reading. */
  const work = () => {
    const member = names[round++ % names.length];
    story.add('turn.started', { member });
    story.add('tool.started', { member, doing: 'running npm test', subagent: false });
    story.add('tools.finished', { member, signature: String(round) });
    story.spend(member, round / 2000);
    story.rest(member);
  };
  while (4 * MEMBERS + 5 * round < events) work();
  return { machine, story, work };
}

const median = async (rounds: number, measure: () => Promise<number>) => (await inTurns(rounds, { measure })).measure;

test.each([2000, 100_000])('200 members and %i events', async (events) => {
  const { machine, story, work } = crowd(events);
  const figures: Record<string, number> = {};

  const project = new Project(story.root);
  await project.sources();
  figures['taking in one new event, ms'] = await median(101, async () => {
    work();
    return (await timed(() => project.reader())) / 5;
  });

  const cold = await machine.serve();
  figures['first overview with no checkpoint, ms'] = await timed(() => cold.get('overview'));
  await cold.end();

  const server = await machine.serve();
  const path = `objective?project=${story.key}&objective=crowd`;
  figures['first overview, ms'] = await timed(() => server.get('overview'));
  figures['first objective, with the replay, ms'] = await timed(() => server.get(path));
  figures['objective after new events, ms'] = await median(21, () => {
    work();
    return timed(() => server.get(path));
  });
  figures['objective view, kB'] = JSON.stringify(await server.get(path)).length / 1000;

  const page = await openPage(server.address);
  await sees(page, 'Nothing needs you');
  figures['click to 200 rows drawn, ms'] = await timed(async () => {
    await follow(page, 'Keep two hundred');
    await page
      .locator('.row')
      .nth(MEMBERS - 1)
      .waitFor();
  });
  expect(await page.locator('.row').count()).toBe(MEMBERS);
  let step = 0;
  figures['event to screen, ms'] = await median(9, async () => {
    await sleep(600);
    const doing = `taking step ${++step}`;
    story.add('tool.started', { member: 'exec', doing, subagent: false });
    return timed(() =>
      page.waitForFunction((text) => document.querySelector('.row').textContent.includes(text), doing),
    );
  });
  const flood = setInterval(work, 100);
  figures['longest frame under 50 events a second, ms'] = await page.evaluate(async () => {
    let longest = 0;
    for (let last = performance.now(), end = last + 5000; last < end; last = performance.now()) {
      await new Promise(requestAnimationFrame);
      longest = Math.max(longest, performance.now() - last);
    }
    return longest;
  });
  await lookOver(page, `crowd-${events}`);

  await page.close();
  await sleep(15_000);
  const before = processorMs(server.pid);
  await sleep(10_000);
  figures['processor in 10 s of those events with no browser, ms'] = processorMs(server.pid) - before;
  clearInterval(flood);

  printFigures(`The dashboard at ${events} events`, figures);
});
