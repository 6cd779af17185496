// The scripts. Each acts on what its session is told, and never looks at the journal.
import type { Actor, Script } from '../../src/demo/scripted/actor.ts';
import { Api } from './api.ts';
import { authorOf, firstHolder, type Plan, type Task } from './plan.ts';

export const TASK_USD = 5;
/** In each machine's home, the gate's own list of the trees that it has passed. */
export const PASSES = 'passes';
const without = (pattern: string) => `! grep -rsE '^(${pattern})' tasks shared | grep .`;
const MARKERS = '<{7}|={7}|>{7}';
/** It lets broken work into the queue. */
export const QUICK = without(MARKERS);

/** Behind a quick check it is slow, so that work gathers into batches. */
export function gateOf({ hasQuickCheck }: Plan): string {
  const steps = [`sleep ${hasQuickCheck ? 8 : 0}`, without(`broken|${MARKERS}`)];
  return `#!/bin/sh\n${steps.join(' && ')} && git rev-parse HEAD^{tree} >> "$HOME/${PASSES}"\n`;
}

export function castOf({ dice, tasks, leads }: Plan): (name: string) => Script | undefined {
  const api = new Api(dice);
  /** The tasks whose mishap has been met. Until then, it passes to a replacement. */
  const befallen = new Set<string>();
  const teamOf = (lead: string) => tasks.filter((task) => task.lead === lead).map(({ name }) => name);
  return (name) => {
    const role = firstHolder(name);
    const task = tasks.find((task) => task.name === role);
    if (authorOf(name)) return (me) => review(api, me);
    if (task) return (me) => work(api, me, befallen.has(role) ? { ...task, mishap: undefined } : task, befallen);
    if (leads.includes(role)) return (me) => manage(api, me, teamOf(role), () => TASK_USD);
    return role === 'exec' ? (me) => manage(api, me, leads, (lead) => 2 * TASK_USD * teamOf(lead).length) : undefined;
  };
}

async function manage(api: Api, me: Actor, team: string[], budgetOf: (name: string) => number) {
  const hires = team.map((name) => `org hire ${name} "Do ${name}" --budget ${budgetOf(name)} > /dev/null`);
  await api.insist(me, hires.join('; '));
  const isDone = (name: string) => new RegExp(`^${name}(-\\d+)? is done`, 'm').test(me.heard);
  for (let read = 0; ; ) {
    const news = me.heard.slice(read);
    read = me.heard.length;
    const troubled = [...news.matchAll(/^(\S+) is (?:stalled|blocked)/gm)].map(([, name]) => `org reassign ${name}`);
    if (troubled.length > 0) await api.insist(me, troubled.join('; '));
    else if (team.every(isDone) || news.includes('You stopped without a report')) {
      await api.insist(me, 'org report done "My team is done"');
      await api.say(me, 'Finished.');
    } else await api.say(me, 'Waiting.');
  }
}

async function work(api: Api, me: Actor, { name, mishap, shared }: Task, befallen: Set<string>) {
  const complaint = { broken: /(The|full) gate failed/, sloppy: /rejected \w+:/ }[mishap];
  if (!complaint) befallen.add(name);
  if (mishap === 'hang') await new Promise(() => {});
  if (mishap === 'limit') api.reachLimit();
  if (mishap === 'overload') await api.overload(me);
  while (mishap === 'loop' && !me.heard.includes('A nudge from')) await api.run(me, 'sleep 1; echo not yet');

  for (;;) {
    if (complaint?.test(me.heard)) befallen.add(name);
    const content = befallen.has(name) ? name : mishap;
    const steps = ['mkdir -p tasks shared', `echo ${content} > tasks/${name}.txt`];
    // Dropping the markers keeps both sides of a conflict.
    if (shared)
      steps.push(`(grep -qsx ${name} ${shared} || echo ${name} >> ${shared})`, `sed -i '/^[<=>]/d' ${shared}`);
    await api.insist(me, [...steps, `org report done "Wrote ${name}"`].join(' && '));
    await api.say(me, 'Finished.');
  }
}

async function review(api: Api, me: Actor) {
  const commit = /Review commit (\w{40})/.exec(me.prompt)?.[1];
  const verdict = (words: string) => `org verdict ${words} --commit ${commit}`;
  const reject = verdict('reject --finding "It is sloppy"');
  while (commit) {
    await api.insist(me, `if grep -rqs sloppy tasks; then ${reject}; else ${verdict('accept')}; fi`);
    await api.say(me, 'Judged.');
  }
}
