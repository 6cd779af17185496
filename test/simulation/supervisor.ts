// One supervisor's life: the real loop and steps, on the night's clock and journal. Killing it is never calling it again.
import { setImmediate as drainPromises } from 'node:timers/promises';
import { supervise } from '../../src/supervisor/loop.ts';
import { fakeEffects } from './effects.ts';

export class Supervisor {
  /** Due in time awake, which neither sleep nor a change of the clock moves. */
  timers = new Set<{ dueMs: number; act: () => void }>();
  awakeMs = 0;
  hasLeft = false;
  #isWoken = false;
  #resume;

  constructor(night) {
    this.night = night;
    this.awakeSince = night.now;
    this.term = night.chart.term + 1;
    night.must({ type: 'supervisor.started', term: this.term, pid: 1 });
    const context = {
      ...fakeEffects(night, this.clock),
      root: '/project',
      openedAt: night.now,
      attendWorkers() {},
      journal: { state: night.chart, read: () => night.chart },
      machine: { read: () => night.machine, attempt: (draft) => ({ refusal: night.addToMachine(draft) }) },
      append: (draft) => night.append({ ...draft, epoch: this.term }),
    };
    supervise(context, this.alarm, () => night.chart.term === this.term).then(
      () => {
        this.hasLeft = true;
      },
      (error) => night.errors.push(error),
    );
  }

  clock = {
    now: () => this.night.now,
    awakeSince: () => this.awakeSince,
    after: (ms: number, act: () => void) => {
      const timer = { dueMs: this.awakeMs + ms, act };
      this.timers.add(timer);
      return () => this.timers.delete(timer);
    },
    sleep: (ms: number, signal?: AbortSignal) =>
      new Promise((resolve, reject) => {
        signal?.throwIfAborted();
        const abort = () => {
          cancel();
          reject(signal.reason);
        };
        const cancel = this.clock.after(ms, () => resolve(signal?.removeEventListener('abort', abort)));
        signal?.addEventListener('abort', abort);
      }),
  };

  alarm = {
    wake: () => {
      this.#isWoken = true;
      this.#resume?.();
    },
    next: async () => {
      if (!this.#isWoken) {
        await new Promise((resolve) => {
          this.#resume = resolve;
        });
      }
      this.#isWoken = false;
    },
  };

  /** Something of its own will happen in the next seconds. */
  get isBusy(): boolean {
    return [...this.timers].some(({ dueMs }) => dueMs < this.awakeMs + 10_000);
  }

  /** Runs until it has nothing more to do at this moment. */
  async tick(elapsedMs: number) {
    this.awakeMs += elapsedMs;
    for (const timer of this.timers) if (timer.dueMs <= this.awakeMs && this.timers.delete(timer)) timer.act();
    this.alarm.wake();
    await drainPromises();
  }
}
