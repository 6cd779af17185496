// One reading of the journal, beside the fold, gives both the critical path and the spans. It reads no clock or disk.

import { totalUsd } from '../../core/chart/budget.ts';
import type { Chart, Objective } from '../../core/chart/chart.ts';
import { executiveOf, findMember, findObjective, isLive } from '../../core/chart/tree.ts';
import type { OrgEvent } from '../../core/events/events.ts';
import { type Activity, activityInTurn } from './activity.ts';
import { conditionsIn, type Limit, limitedMs } from './conditions.ts';
import { advance, follow, noteOwnGate, trackNamed } from './critical.ts';
import { copyOf, extend } from './path.ts';
import { type Span, spanOfRun, spansOf } from './spans.ts';
import { newTimeline, type Timeline } from './timeline.ts';

/** Takes an accepted event and the chart just after it. Updates `timelines` in place, and returns the spans that ended. */
export function recordTime(timelines: Timeline[], chart: Chart, event: OrgEvent, limits: Limit[] = []): Span[] {
  const at = Date.parse(event.at);
  if (event.type === 'clock.stepped')
    for (const timeline of timelines.filter(({ isOpen }) => isOpen)) carryOn(timeline, at);
  const objective = 'objective' in event ? findObjective(chart, event.objective) : undefined;
  if (!objective) return [];
  if (event.type === 'objective.started') {
    timelines.push(newTimeline(objective, { id: event.id, number: 1, from: at, spentBeforeUsd: 0 }));
  }
  const timeline = timelineOf(timelines, objective);
  if (!timeline || tookRoutine(timeline, objective, event, at)) return [];
  if (!timeline.isOpen && isLive(objective)) reopen(timeline, objective, event, at);

  // Objectives share their slots, so what happens in one changes what the members of another wait for.
  const concerned = chart.objectives.flatMap((one) => {
    const own = one === objective ? timeline : isLive(one) && timelineOf(timelines, one);
    return own ? { objective: one, timeline: own } : [];
  });
  for (const one of concerned) advanceAll(one.timeline, one.objective, at, limits);
  const spans = take(timeline, objective, event);
  const count = (wanted: Activity) =>
    concerned.reduce((sum, one) => sum + one.timeline.tracks.filter(({ activity }) => activity === wanted).length, 0);
  const ownGates = { running: count('ownGate'), waiting: count('awaitingGate') };
  for (const one of concerned) one.timeline.conditions = conditionsIn(chart, one.objective, ownGates, one.timeline.at);
  if (spans.at(-1)?.kind === 'objective') forgetTracks(timelines, chart);
  return spans;
}

/** An id can be used again once the chart has let its objective go. */
export function timelineOf(timelines: Timeline[], { id }: Objective): Timeline | undefined {
  return timelines.findLast(({ objective }) => objective === id);
}

/** `at` is a time as the journal has it. */
export function advanceAll(timeline: Timeline, objective: Objective, at: number, limits: Limit[]): void {
  const { conditions, shiftMs, tracks } = timeline;
  tick(timeline, at);
  const ms = limitedMs(objective, limits, conditions.since - shiftMs, timeline.at - shiftMs);
  tracks.forEach((track, index) => {
    const member = objective.members[index];
    if (member) advance(timeline, track, member, ms);
  });
}

/** Writers stamp their own events, so times can step back a little. */
function tick(timeline: Timeline, at: number): void {
  timeline.at = Math.max(timeline.at, at + timeline.shiftMs);
}

/** If the clock has been set back, time goes on from the latest event. */
function carryOn(timeline: Timeline, at: number): void {
  timeline.shiftMs = Math.max(timeline.shiftMs, timeline.at - at);
}

/** Most events are steps within a turn, which concern nobody else. */
function tookRoutine(timeline: Timeline, objective: Objective, event: OrgEvent, at: number): boolean {
  if (event.type !== 'tool.started' && event.type !== 'tools.finished' && event.type !== 'spend.metered') return false;
  const [member, track] = [findMember(objective, event.member), trackNamed(timeline, event.member)];
  if (!member || !track?.spans.turn || (track.activity !== 'model' && track.activity !== 'tools')) return false;
  tick(timeline, at);
  advance(timeline, track, member);
  track.activity = activityInTurn(member);
  return true;
}

function take(timeline: Timeline, objective: Objective, event: OrgEvent): Span[] {
  if (event.type === 'gate.ran' && event.stage === 'commit') {
    const track = trackNamed(timeline, event.member);
    if (track) noteOwnGate(timeline, track, event);
  }
  const spans = follow(timeline, objective, event).flatMap(([member, track]) =>
    spansOf(timeline, { objective, member }, track, event),
  );
  if (!timeline.isOpen || isLive(objective)) return spans;
  timeline.isOpen = false;
  timeline.path = copyOf(trackNamed(timeline, executiveOf(objective).name)?.path ?? timeline.path);
  return [...spans, spanOfRun(timeline, objective)];
}

/** Since its end it has waited for the person, or for someone's words on its pull request. */
function reopen(timeline: Timeline, objective: Objective, { id }: OrgEvent, at: number): void {
  carryOn(timeline, at);
  tick(timeline, at);
  const ms = timeline.at - timeline.path.at;
  extend(timeline.path, 'you', ms);
  timeline.closedMs += ms;
  timeline.isOpen = true;
  timeline.run = {
    id,
    number: timeline.run.number + 1,
    from: timeline.at,
    spentBeforeUsd: totalUsd(objective.members),
  };
}

/** Nothing more can happen to an objective that the chart has let go, so only its totals are kept. */
function forgetTracks(timelines: Timeline[], chart: Chart): void {
  for (const timeline of timelines) if (!findObjective(chart, timeline.objective)) timeline.tracks = [];
}
