/** Work in one lane runs in the order in which it was given, whatever became of the work before it. */
export function createLanes(): <T>(lane: string, work: () => Promise<T>) => Promise<T> {
  const tails = new Map<string, Promise<unknown>>();
  return (lane, work) => {
    const result = (tails.get(lane) ?? Promise.resolve()).then(work);
    tails.set(lane, Promise.allSettled([result]));
    return result;
  };
}
