// Long journals, generated: night after night of finished work, and then an objective that is under way.
import { appendFileSync, mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { createStory, type Story } from './journal-story.ts';

const MANAGERS = 4;
const STAFF = 36;
const CALLS = 36;
const words = (length: number) => 'Some words about the work. '.repeat(length).slice(0, length);

function record(home: string, play: (story: Story) => void): string[] {
  const lines = [];
  play(createStory({ home, write: (line) => lines.push(line) }));
  return lines;
}

function callTool(story: Story, member: string): void {
  story.add('tool.started', { member, doing: 'running npm test', subagent: false });
  story.add('tools.finished', { member, signature: String(story.now) });
  story.spend(member, story.member(member).ownUsd + 0.0001);
}

/** Through gate, review and landing. */
function finish(story: Story, member: string): void {
  story.report(member, 'done', words(1000));
  const work = { member, attempt: story.member(member).attempt.id, commit: 'd4'.repeat(20), tree: `${story.now}` };
  const reviewer = `${member}-review-1`;
  const onto = story.objective().tip.commit;
  story.add('work.committed', { ...work, base: onto, changedFiles: 3, flags: [] });
  story.add('gate.ran', {
    ...work,
    stage: 'commit',
    passed: true,
    runs: 1,
    ms: 5,
    outcome: '',
    tail: words(500),
    log: '',
  });
  story.add('review.requested', { ...work, reviewer, budgetUsd: 0.2 });
  story.launch(reviewer);
  for (let call = 0; call < 3; call++) callTool(story, reviewer);
  const checks = { passed: [words(100)], failed: [], findings: [] };
  story.add('verdict.given', { member: reviewer, verdict: 'accept', commit: work.commit, ...checks });
  story.add('review.ended', { member: reviewer, reason: 'Accepted.' });
  story.add('work.merged', { ...work, onto });
  for (const type of ['landing.started', 'work.landed']) story.add(type, work);
  for (const name of [reviewer, member]) story.add('member.retired', { member: name, commit: null });
}

/** As many hires as `limits.members` allows by default, each with a reviewer: about 6,000 events. */
function playNight(story: Story): void {
  story.start('NIGHT', words(1000), 1000);
  for (let m = 0; m < MANAGERS; m++) {
    story.hire(`lead-${m}`, 100, { task: words(600) });
    for (let s = m; s < STAFF; s += MANAGERS) {
      story.hire(`staff-${s}`, 5, { manager: `lead-${m}`, task: words(600) });
      for (let call = 0; call < CALLS; call++) callTool(story, `staff-${s}`);
      finish(story, `staff-${s}`);
    }
    finish(story, `lead-${m}`);
  }
  finish(story, 'exec');
}

/** The lines of an objective in which twelve Staff are at work. */
export function workUnderWay(home: string, events: number): string[] {
  const lines = record(home, (story) => {
    story.start('today', words(1000), 10_000);
    for (let s = 0; s < 12; s++) story.hire(`staff-${s}`, 500, { task: words(600) });
    for (let call = 0; call < events / 3; call++) callTool(story, `staff-${call % 12}`);
  });
  return lines.slice(0, events);
}

/** Appends as many whole nights as fit in `events`, and returns how many events that was. */
export function writeNights(path: string, home: string, events: number, name = 'night'): number {
  const night = record(home, playNight);
  const nights = Math.floor(events / night.length);
  mkdirSync(dirname(path), { recursive: true });
  for (let n = 0; n < nights; n++) {
    const text = night.map((line) => `\n${line}\n`).join('');
    appendFileSync(path, text.replaceAll('NIGHT', `${name}-${n}`).replace(/"e(\d+)"/g, `"${name}${n}e$1"`));
  }
  return nights * night.length;
}
