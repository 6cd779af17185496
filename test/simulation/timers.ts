/** Time awake, which neither sleep nor a change of the clock moves. A process that is killed is never ticked again. */
export class Timers {
  awakeMs = 0;
  #timers = new Set<{ dueMs: number; act: () => void }>();

  after = (ms: number, act: () => void) => {
    const timer = { dueMs: this.awakeMs + ms, act };
    this.#timers.add(timer);
    return () => this.#timers.delete(timer);
  };

  sleep = (ms: number, signal?: AbortSignal) =>
    new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const abort = () => {
        cancel();
        reject(signal.reason);
      };
      const cancel = this.after(ms, () => resolve(signal?.removeEventListener('abort', abort)));
      signal?.addEventListener('abort', abort);
    });

  /** Something will happen in the next seconds. */
  get isBusy(): boolean {
    return [...this.#timers].some(({ dueMs }) => dueMs < this.awakeMs + 10_000);
  }

  tick(elapsedMs: number) {
    this.awakeMs += elapsedMs;
    for (const timer of this.#timers) if (timer.dueMs <= this.awakeMs && this.#timers.delete(timer)) timer.act();
  }
}
