import { stdout } from './stdout.ts';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** For work that must clear up after itself. Until it has, no Ctrl-C or closed pipe ends the process: they abort `signal`. */
export async function untilClearedUp<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  const abort = () => controller.abort();
  const usual = stdout().listeners('error');
  stdout().removeAllListeners('error').on('error', abort);
  for (const name of SIGNALS) process.on(name, abort);
  try {
    return await work(controller.signal);
  } finally {
    for (const name of SIGNALS) process.off(name, abort);
    stdout().off('error', abort);
    for (const listener of usual) stdout().on('error', (error) => listener(error));
  }
}

/** Aborts on the first of these signals, after which they act as usual again. */
export function abortOn(...signals: NodeJS.Signals[]): AbortSignal {
  const controller = new AbortController();
  const abort = (signal: NodeJS.Signals) => {
    controller.abort();
    // proper-lockfile listens too, and ends the process if it finds itself the only one who does.
    setImmediate(() => process.off(signal, abort));
  };
  for (const signal of signals) process.on(signal, abort);
  return controller.signal;
}
