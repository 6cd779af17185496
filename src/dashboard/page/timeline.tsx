// The org chart as a tree, with each member's timeline beside it.
import { useState } from 'preact/hooks';
import { HOUR, MINUTE, SECOND } from '../../core/time.ts';
import type { Activity, Stretch } from '../view/history.ts';
import type { Branch, ObjectiveView } from '../view/objective.ts';
import { clock, moment, percent, span } from './format.ts';
import { Money, Section, State } from './parts.tsx';
import { linkTo } from './route.ts';

const WIDTH = 1000;
const ACTIVITIES: [Activity, string][] = [
  ['working', 'Working'],
  ['waiting', 'Waiting'],
  ['gate', 'Running checks'],
  ['review', 'In review'],
  ['queue', 'In the landing queue'],
  ['stuck', 'Stuck'],
];
const STEPS = [
  ...[1, 2, 5, 10, 15, 30].map((n) => n * SECOND),
  ...[1, 2, 5, 10, 15, 30].map((n) => n * MINUTE),
  ...[1, 2, 3, 6, 12, 24, 48, 168].map((n) => n * HOUR),
];

export interface Period {
  from: number;
  to: number;
}

export function periodOf({ startedAt, endedAt, now }: ObjectiveView): Period {
  return { from: startedAt, to: Math.max(startedAt + SECOND, endedAt ?? now) };
}

export function shareOf({ from, to }: Period, at: number): number {
  return Math.min(1, Math.max(0, (at - from) / (to - from)));
}

export function Axis({ period }: { period: Period }) {
  const { from, to } = period;
  const step = STEPS.find((ms) => (to - from) / ms <= 5) ?? (to - from) / 4;
  const zone = new Date(from).getTimezoneOffset() * MINUTE;
  const first = Math.ceil((from - zone) / step) * step + zone;
  const ticks = [0, 1, 2, 3, 4, 5]
    .map((n) => first + n * step)
    .filter((at) => Math.abs(shareOf(period, at) - 0.5) < 0.45);
  return (
    <div class="axis" aria-hidden="true">
      {ticks.map((at) => (
        <span key={at} style={{ left: percent(shareOf(period, at)) }}>
          {step >= 12 * HOUR ? moment(at) : clock(at, step < MINUTE)}
        </span>
      ))}
    </div>
  );
}

/** One path for each activity, so that a long night is still a handful of elements. */
function Lane({ stretches, period }: { stretches: Stretch[]; period: Period }) {
  const x = (at: number) => Math.round(WIDTH * shareOf(period, at));
  const bars = stretches.map(([from, activity], i) => ({ from, to: stretches[i + 1]?.[0] ?? period.to, activity }));
  const lanes = ACTIVITIES.flatMap(([activity, label]) => {
    const own = bars.filter((bar) => bar.activity === activity);
    const [top, height] = activity === 'waiting' ? [5, 2] : [0, 12];
    const path = own.map(({ from, to }) => `M${x(from)} ${top}H${Math.max(x(to), x(from) + 2)}v${height}H${x(from)}z`);
    const total = `${label} ${span(own.reduce((sum, { from, to }) => sum + to - from, 0))}`;
    return own.length > 0 ? { activity, path: path.join(''), total } : [];
  });
  return (
    <svg class="lane" viewBox={`0 0 ${WIDTH} 12`} preserveAspectRatio="none" role="img">
      <title>{lanes.map(({ total }) => total).join(', ')}</title>
      {lanes.map(({ activity, path }) => (
        <path key={activity} class={activity} d={path} />
      ))}
    </svg>
  );
}

export function Team({ view }: { view: ObjectiveView }) {
  const [hasReviewers, setReviewers] = useState(false);
  const [hasEnded, setEnded] = useState(true);
  const period = periodOf(view);
  const everyone = (branches: Branch[]): Branch[] => branches.flatMap((one) => [one, ...everyone(one.team)]);
  const all = everyone(view.tree);
  const isShown = ({ isOpen, role }: Branch) =>
    isOpen || ((hasEnded || view.endedAt !== null) && (hasReviewers || role !== 'reviewer'));

  const tree = (branches: Branch[]) => (
    <ul>
      {branches.filter(isShown).map((member) => (
        <li key={member.name}>
          <a
            class={member.isOpen ? 'row' : 'row ended'}
            href={linkTo({ project: view.project.key, objective: view.id, member: member.name })}
          >
            <span class="who" title={member.task}>
              <strong>{member.name}</strong>{' '}
              <span class="faint">
                {member.machine && `on ${member.machine} · `}
                {member.isOpen ? member.doing || member.task : member.task}
              </span>
            </span>
            <State badge={member.badge} />
            <Money spend={member.spend} />
            <Lane stretches={member.stretches} period={period} />
          </a>
          {member.team.some(isShown) && tree(member.team)}
        </li>
      ))}
    </ul>
  );
  const toggle = (label: string, isOn: boolean, set: (isOn: boolean) => void) => (
    <label class="tick">
      <input type="checkbox" checked={isOn} onChange={() => set(!isOn)} /> {label}
    </label>
  );
  const toggles = (
    <div class="toggles">
      {view.endedAt === null && all.some(({ isOpen }) => !isOpen) && toggle('Ended members', hasEnded, setEnded)}
      {all.some(({ role, isOpen }) => role === 'reviewer' && !isOpen) &&
        toggle('Past reviewers', hasReviewers, setReviewers)}
    </div>
  );
  return (
    <Section title="Team" aside={toggles}>
      <div class="panel tree">
        <div class="heads">
          <span>Member</span>
          <span>State</span>
          <span class="money">Spent, with its team</span>
          <Axis period={period} />
        </div>
        {tree(view.tree)}
        <p class="legend">
          {ACTIVITIES.map(([activity, label]) => (
            <span key={activity} class={activity}>
              {label}
            </span>
          ))}
        </p>
      </div>
    </Section>
  );
}
