import { useEffect, useState } from 'preact/hooks';

/** A value that lives outside the components, and redraws those that use it. */
export function createStore<T>(initial: T) {
  let value = initial;
  const listeners = new Set<(value: T) => void>();
  return {
    get: () => value,
    set(next: T): void {
      value = next;
      for (const listener of listeners) listener(next);
    },
    use(): T {
      const [, setSeen] = useState(value);
      useEffect(() => {
        listeners.add(setSeen);
        setSeen(value);
        return () => void listeners.delete(setSeen);
      }, []);
      return value;
    },
  };
}
