import type { Seat } from '../chart/chart.ts';
import { fitFor, providerOf, working } from '../chart/providers.ts';

/** Notes that the member's provider has no login or no program, and says whether another is left for it. */
export function noteOutage(seat: Seat, text: string, now: number): boolean {
  // A worker has a login and a program of its own.
  if (seat.member.machine !== null) return false;
  endOutage(seat);
  seat.objective.outages.push({ provider: providerOf(seat).name, at: now, text });
  return working(seat.objective, fitFor(seat), now).length > 0;
}

export function endOutage(seat: Seat): void {
  if (seat.member.machine !== null) return;
  const { name } = providerOf(seat);
  seat.objective.outages = seat.objective.outages.filter(({ provider }) => provider !== name);
}
