// What must hold afterwards. The evidence is git, the model's own record, the transcripts and /proc.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import type { World } from '../support/world.ts';
import { PASSES } from './cast.ts';
import type { Killer } from './killer.ts';
import { firstHolder, type Plan } from './plan.ts';
import { homesIn, processesIn } from './processes.ts';

/** The journal's lines that took effect. */
export function factsOf(world: World) {
  const events = world.events();
  const refused = new Set(events.map(({ type, request }) => type === 'request.refused' && request));
  return (...types: string[]) => events.filter((event) => types.includes(event.type) && !refused.has(event.id));
}

/** Each task came in one commit, whole and accepted, and the result branch moved only to trees that had passed. */
export async function auditLandings(world: World, { tasks }: Plan, branch: string) {
  const facts = factsOf(world);
  const landings = facts('work.landed');
  const [base, ...tips] = (await world.git('reflog', '--format=%H', branch)).split('\n').reverse();
  const commits = (await world.git('rev-list', '--reverse', `${base}..${branch}`)).split('\n');
  expect.soft(landings.map(({ commit }) => commit)).toEqual(commits);
  expect.soft(landings.map(({ member }) => firstHolder(member)).sort()).toEqual(tasks.map(({ name }) => name).sort());
  await auditMoves(world, tips);

  for (const [i, { member, commit }] of landings.entries()) {
    const { name, shared } = tasks.find(({ name }) => name === firstHolder(member)) ?? {};
    const before = commits[i - 1] ?? base;
    const diff = await world.git('diff', '--unified=0', before, commit);
    const changes = diff.split('\n').filter((line) => /^(\+|-(?!--))/.test(line));
    const files = [...(shared ? [shared] : []), `tasks/${name}.txt`];
    expect.soft(changes, `${member} landed`).toEqual(files.flatMap((file) => [`+++ b/${file}`, `+${name}`]));
    expect.soft(await world.git('rev-parse', `${commit}^@`), `the parents of ${member}'s commit`).toBe(before);

    const { attempt } = facts('work.merged').findLast((merge) => merge.commit === commit);
    const work = facts('work.committed').findLast((committed) => committed.attempt === attempt);
    const isAccepted = facts('verdict.given').some(
      (given) => given.verdict === 'accept' && given.commit === work.commit,
    );
    expect.soft({ member, isAccepted }).toEqual({ member, isAccepted: true });
  }
  expect.soft([await world.git('rev-parse', 'HEAD'), await world.git('status', '--porcelain')]).toEqual([base, '']);
}

/** A batch is one `landing.started`, one move of the branch, and then a `work.landed` for each of its members. */
async function auditMoves(world: World, tips: string[]) {
  const steps = factsOf(world)('landing.started', 'work.landed');
  const lastOfEach = steps.filter(({ type }, i) => type === 'work.landed' && steps[i + 1]?.type !== 'work.landed');
  expect.soft(tips, 'where the branch has been').toEqual(lastOfEach.map(({ commit }) => commit));

  const lists = homesIn(world).map((home) => join(home, PASSES));
  const passed = lists.filter(existsSync).flatMap((list) => readFileSync(list, 'utf8').split('\n'));
  const trees = (await world.git('rev-parse', ...tips.map((tip) => `${tip}^{tree}`))).split('\n');
  const recorded = factsOf(world)('gate.ran').flatMap((run) => (run.passed ? run.tree : []));
  const unproven = trees.filter((tree) => !passed.includes(tree) || !recorded.includes(tree));
  expect.soft(unproven, 'trees that the branch pointed at with no pass').toEqual([]);
}

/** Sonnet's list price, in millionths of a dollar so that every sum is exact. */
const costOf = (replies) =>
  replies.reduce((sum, { usage }) => sum + 2 * usage.input_tokens + 10 * usage.output_tokens, 0);
const millionths = (usd: number) => Math.round(usd * 1e6);

/** Each member's spend is what it was served, less only the replies that a kill kept out of its transcript. */
export function auditSpend(world: World, { members, spentUsd }, kills: Killer['kills']) {
  const written = new Set(homesIn(world).flatMap(repliesInTranscripts));
  const turns = world.model.served.filter(({ name }) => name !== null);
  const lost = turns.filter(({ id }) => !written.has(id));
  const counted = turns.filter(({ id }) => written.has(id));

  const owedBy = (member: string) =>
    members
      .filter(({ manager }) => manager === member)
      .reduce((sum, { name }) => sum + owedBy(name), costOf(counted.filter(({ name }) => name === member)));
  const wrong = members
    .map(({ name, spentUsd }) => ({ name, spent: millionths(spentUsd), served: owedBy(name) }))
    .filter(({ spent, served }) => spent !== served);
  expect.soft(wrong, 'members whose spend is not what was served').toEqual([]);
  expect.soft(millionths(spentUsd) + costOf(lost), 'the whole spend').toBe(costOf(turns));

  // A kill excuses one reply: the last that the dead process asked for.
  const excused = kills.map(({ name, at }) => turns.findLast((reply) => reply.name === name && reply.at < at + 1000));
  expect
    .soft(
      lost.filter((reply) => !excused.includes(reply)),
      'replies lost with no kill',
    )
    .toEqual([]);
  return {
    replies: turns.length,
    servedUsd: costOf(turns) / 1e6,
    spentUsd,
    lostReplies: lost.length,
    lostUsd: costOf(lost) / 1e6,
    sideRequests: world.model.served.length - turns.length,
  };
}

function repliesInTranscripts(home: string): string[] {
  const folder = join(home, '.claude/projects');
  const files = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((name) => name.endsWith('.jsonl'));
  const idsIn = (file: string) => [...readFileSync(join(folder, file), 'utf8').matchAll(/"id":"(msg_\d+)"/g)];
  return files.flatMap(idsIn).map(([, id]) => id);
}

/** Nothing is stopped on `org`'s behalf: Claude Code's daemon leaves by itself once it has no session. */
export async function auditProcesses(world: World) {
  await expect.poll(() => processesIn(world), { timeout: 60_000, interval: 1000 }).toEqual([]);
}
