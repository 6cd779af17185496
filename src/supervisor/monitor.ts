// What the supervisor looks at for itself, because no hook would say: dead processes, changing files, unmetered spend.

import type { Member, Seat } from '../core/chart/chart.ts';
import { isCutOff } from '../core/chart/leases.ts';
import { providerOf } from '../core/chart/providers.ts';
import { launchOf, liveSessionOf } from '../core/chart/session.ts';
import { isLive } from '../core/chart/tree.ts';
import { waitingOn } from '../core/chart/waiting.ts';
import { about, keyOf } from '../core/decide/action.ts';
import { MINUTE, SECOND } from '../core/time.ts';
import { cancellable } from '../os/cancellation.ts';
import type { Context } from './context.ts';

/** Claude Code's daemon restarts a killed session after about 11 s. Resuming it sooner would make a copy. */
const RESTART_MS = 18 * SECOND;
const CHECK_TIME_MS = 2 * MINUTE;
const RESULT_EVERY_MS = 15 * SECOND;
const METER_EVERY_MS = 5 * SECOND;
/** Listing sessions costs a process. It is needed only to watch a launch, and to see through a reused pid. */
const LIST_EVERY_MS = { launching: 4 * SECOND, settled: 3 * MINUTE };

/** What is remembered of one member between passes. Losing it costs only time. */
interface Notes {
  missingSince?: number;
  /** The process, or for a launch the handle, that the latest listing did not show as running. */
  unlisted?: number | string | null;
  tree?: { hash: string; lifeAt: number };
  lastRunAt: Record<string, number | 'now'>;
}

export class Monitor {
  readonly #context: Context;
  readonly #listing: Notes = { lastRunAt: {} };
  #notes = new Map<string, Notes>();

  constructor(context: Context) {
    this.#context = context;
  }

  /** Starts the checks that are due, and returns the members whose session is lost. */
  walk(now: number, awakeSince: number): Set<string> {
    const chart = this.#context.journal.state;
    const seats = chart.objectives.flatMap((objective) =>
      objective.members
        .filter((member) => hasStarted(member) && !isCutOff(chart, member))
        .map((member) => ({ objective, member })),
    );
    const watched = seats.map((seat) => ({ seat, notes: this.#notes.get(keyOf(seat)) ?? { lastRunAt: {} } }));
    this.#notes = new Map(watched.map(({ seat, notes }) => [keyOf(seat), notes]));

    const isLaunching = seats.some(
      ({ member }) =>
        member.phase === 'starting' && now - (launchOf(member)?.launchedAt ?? now) > LIST_EVERY_MS.launching,
    );
    if (seats.some((seat) => processOf(seat))) {
      this.#every(this.#listing, 'list', LIST_EVERY_MS[isLaunching ? 'launching' : 'settled'], () =>
        this.#list(watched),
      );
    }
    if (chart.objectives.some(isLive))
      this.#every(this.#listing, 'result', RESULT_EVERY_MS, () => this.#checkResults());
    for (const { seat, notes } of watched) this.#check(seat, notes, now);
    const lost = watched.filter(({ notes }) => now - Math.max(notes.missingSince ?? now, awakeSince) >= RESTART_MS);
    return new Set(lost.map(({ seat }) => keyOf(seat)));
  }

  #check(seat: Seat, notes: Notes, now: number): void {
    const { root, append, agentOf, isAlive } = this.#context;
    const { member, objective } = seat;
    const process = processOf(seat);
    const isMissing =
      process && (notes.unlisted === process || (typeof process === 'number' && !isAlive(seat, process)));
    notes.missingSince = isMissing ? Math.min(notes.missingSince ?? now, now) : undefined;

    if (member.mail.some(({ offer }) => offer?.via === 'bell' && now - offer.at > SECOND)) {
      this.#every(notes, 'bell', 2 * SECOND, async () => agentOf(seat).ringAgain?.(root, seat));
    }
    // The second line of the budget, for when hooks fail or a subagent spends beside an idle parent.
    if (providerOf(seat).metering === 'request' && (member.turn.busy || member.turn.backgroundTasks > 0)) {
      this.#every(notes, 'meter', METER_EVERY_MS, async () =>
        append(about(seat, await agentOf(seat).meter(root, seat))),
      );
    }
    const { quietMs, graceMs } = objective.policy.ladder;
    const sampleMs = Math.min(quietMs, graceMs) / 4;
    if (now - member.pulse.lifeAt >= sampleMs && isWatchedForLife(seat)) {
      this.#every(notes, 'tree', sampleMs, () => this.#sampleTree(seat, notes));
    }
  }

  async #list(watched: { seat: Seat; notes: Notes }[]): Promise<void> {
    const { root, agentOf } = this.#context;
    const running = watched
      .map((entry) => ({ ...entry, expected: processOf(entry.seat) }))
      .filter(({ expected }) => expected);
    // Each worker has a provider of its own, and a silent one must not hold up the others.
    const listings = [...new Set(running.map(({ seat }) => agentOf(seat)))].map(async (provider) => {
      const own = running.filter(({ seat }) => agentOf(seat) === provider);
      const seen = await provider.observe(
        root,
        own.map(({ seat }) => seat),
      );
      for (const [i, { notes, expected }] of own.entries()) {
        notes.unlisted = seen[i]?.some(({ pid }) => pid) ? null : expected;
      }
    });
    await Promise.all(listings);
  }

  /** Asking for the tip puts the branch back if landed work has left it, so that does not wait for the next landing. */
  async #checkResults(): Promise<void> {
    const { journal, result } = this.#context;
    // A branch that cannot be put back is reported by the next step that needs it.
    await Promise.allSettled(journal.state.objectives.filter(isLive).map((objective) => result.tip(objective)));
  }

  /** A long command that keeps changing files is alive. Changes made before its last sign of life are not news. */
  async #sampleTree(seat: Seat, notes: Notes): Promise<void> {
    const { pulse } = seat.member;
    const hash = await this.#context.worktrees.fingerprint(seat);
    if (notes.tree?.lifeAt === pulse.lifeAt && notes.tree.hash !== hash) {
      this.#context.append(about(seat, { type: 'tree.changed' }));
    }
    notes.tree = { hash, lifeAt: pulse.lifeAt };
  }

  /** Runs `check` in the background, unless it is running or ran less than `intervalMs` ago. */
  #every({ lastRunAt }: Notes, name: string, intervalMs: number, check: () => Promise<unknown>): void {
    const { clock, logFailure } = this.#context;
    const last = lastRunAt[name] ?? 0;
    if (last === 'now' || Math.abs(clock.now() - last) < intervalMs) return;
    lastRunAt[name] = 'now';
    const controller = new AbortController();
    const cancelTimer = clock.after(CHECK_TIME_MS, () => controller.abort());
    void cancellable(controller.signal, check)
      .catch((error) => logFailure(`the ${name} check`, error))
      .finally(() => {
        cancelTimer();
        lastRunAt[name] = clock.now();
      });
  }
}

function hasStarted({ phase }: Member): boolean {
  return phase === 'starting' || phase === 'working';
}

function isWatchedForLife(seat: Seat): boolean {
  const { review, trouble } = seat.member;
  return !review && (trouble?.kind === 'stalled' || waitingOn(seat).some(({ on }) => on === 'itself'));
}

function processOf({ member }: Seat): number | string | null {
  if (member.phase === 'starting') return launchOf(member)?.handle ?? null;
  return liveSessionOf(member)?.pid ?? null;
}
