// Fifty simulated workers on the real NATS and the real coordinator. Their members work faster until something gives out.
import { setMaxListeners } from 'node:events';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { SECOND } from '../../src/core/time.ts';
import { runtimesFolder } from '../../src/install/runtime.ts';
import { startNats, startPlan } from '../support/fleet.ts';
import { scratchFolder } from '../support/ground.ts';
import { createWorld, type World } from '../support/world.ts';
import { median, printFigures, processorTimes, timed, waitInACommand } from './measure.ts';
import { type SimulatedMember, simulateWorker } from './simulated-worker.ts';

const [WORKERS, SLOTS] = [50, 4];
/** Tool batches a second, in the whole fleet. */
const RATES = [10, 20, 40, 80, 160, 320, 640];
const STEP_MS = 8 * SECOND;
/** One batch in this many changes files. */
const EDIT_EVERY = 4;
/** It has given out once a typical wait is this long. */
const TOO_SLOW_MS = 2 * SECOND;

async function commitToSend(world: World) {
  const bundle = join(world.folder, 'work.bundle');
  await world.git('switch', '--quiet', '--create', 'sent');
  writeFileSync(join(world.repository, 'work.txt'), 'A line of work\n'.repeat(200));
  await world.git('add', 'work.txt');
  await world.git('commit', '--message=Work');
  await world.git('bundle', 'create', bundle, 'main..sent');
  await world.git('switch', '--quiet', 'main');
  return { bundle, tip: await world.git('rev-parse', 'sent') };
}

let batches = 0;

/** Each member waits for the ruling on one batch before its next, and sends its files meanwhile, as a real one does. */
async function load(members: SimulatedMember[], rate: number, files) {
  const waits = { ruling: [] as number[], files: [] as number[] };
  const [from, everyMs] = [Date.now(), (members.length / rate) * SECOND];
  const work = members.map(async ({ record, share }, i) => {
    let sending = Promise.resolve();
    for (let dueMs = (everyMs * i) / members.length; dueMs < STEP_MS && Date.now() < from + STEP_MS; dueMs += everyMs) {
      await sleep(Math.max(0, from + dueMs - Date.now()));
      const serial = ++batches;
      const facts = [
        { type: 'tool.started', doing: 'Bash: npm test', subagent: false },
        { type: 'tools.finished', signature: String(serial) },
        { type: 'spend.metered', usd: serial / 1e6, rows: [] },
      ];
      waits.ruling.push(await timed(() => record(...facts)));
      const send = async () => void waits.files.push(await timed(() => share(files)));
      sending = sending.then(serial % EDIT_EVERY === 0 ? send : () => share());
    }
    await sending;
  });
  await Promise.all(work);
  return waits;
}

test(`${WORKERS} simulated workers`, async () => {
  const pidFile = join(scratchFolder(), 'pid');
  const { fleet } = await startNats(['--pid', pidFile]);
  const world = await createWorld({ cast: { t0: waitInACommand }, config: { fleet, limits: { running: 1 } } });
  const files = await commitToSend(world);
  const tasks = Array.from({ length: 1 + WORKERS * SLOTS }, (_, i) => `t${i}`);
  await startPlan(world, tasks);
  await world.until('the coordinator is full', () => world.requests('t0')[0]);
  const [, version, id] = /^(.*)-(\w+)$/.exec(readdirSync(runtimesFolder(join(world.home, '.org')))[0]);
  const identity = { build: `${version} (${id})`, commits: [await world.git('rev-parse', 'main')] };

  const [members, leaving] = [[], new AbortController()];
  setMaxListeners(WORKERS, leaving.signal);
  const terms = { fleet, slots: SLOTS, signal: leaving.signal, onLaunch: (member) => members.push(member) };
  const names = Array.from({ length: WORKERS }, (_, i) => `w${i}`);
  const workers = Promise.all(
    names.map((name) => simulateWorker({ ...terms, name, identity: { ...identity, clone: name } })),
  );
  onTestFinished(async () => {
    leaving.abort();
    await workers;
  });
  const launchMs = await timed(() => world.until('every slot is taken', () => members.length === WORKERS * SLOTS));
  printFigures(`${WORKERS} simulated workers`, { [`joining, and launching ${members.length}, s`]: launchMs / SECOND });

  const pids = [(await world.status()).supervisor.pid, Number(readFileSync(pidFile, 'utf8')), process.pid];
  for (const rate of RATES) {
    const [from, before] = [Date.now(), pids.map(processorTimes)];
    const waits = await load(members, rate, files);
    const tookMs = Date.now() - from;
    const share = (i: number, part = 'ownMs') => (100 * (processorTimes(pids[i])[part] - before[i][part])) / tookMs;
    printFigures(`At ${rate} tool batches a second`, {
      'batches done, a second': (SECOND * waits.ruling.length) / tookMs,
      'the wait for a ruling, ms': median(waits.ruling),
      'the wait until files are kept, ms': median(waits.files),
      'the supervisor, % of a core': share(0),
      'its git, % of a core': share(0, 'childrenMs'),
      'NATS, % of a core': share(1),
      'the simulated workers, % of a core': share(2),
    });
    if (Math.max(median(waits.ruling), median(waits.files)) > TOO_SLOW_MS) break;
  }

  // It slows down, and loses nothing.
  expect(world.events('tools.finished')).toHaveLength(batches);
  expect(world.events('lease.ended')).toEqual([]);
});
