import { accessOn, type Lease } from '../core/chart/leases.ts';
import { listSome, oneLine } from '../core/text.ts';
import { formatDuration } from '../core/time.ts';
import { aligned, type Line, toned } from './screen.ts';

interface Workers {
  workers: { name: string; slots: number; running: number; members: string[] }[];
  refused: { reason: string }[];
}

export function workersScreen({ workers, refused }: Workers): Line[] {
  const rows = workers.map(
    ({ name, slots, running, members }): Line => [oneLine(name, 40), `${running} of ${slots}`, listSome(members, 8)],
  );
  const heading = ['worker', 'in use', 'members'].map((text) => toned('faint', text));
  return [
    ...(rows.length > 0
      ? aligned([heading, ...rows], [])
      : [['No worker has joined. On another machine, in a clone: org worker']]),
    ...refused.map(({ reason }): Line => [toned('warning', `! ${oneLine(reason, 400)}`)]),
  ];
}

/** What holds up the members on a worker, if anything does. */
export function describeLease(lease: Lease, now: number): string | undefined {
  const access = accessOn(lease, now);
  if (access.is === 'closed') return `its account is at a usage limit for ${formatDuration(access.until - now)}`;
  return lease.endedAt === null ? undefined : `out of reach for ${formatDuration(now - lease.endedAt)}`;
}
