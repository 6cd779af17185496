import type { Roster } from '../link.ts';
import type { Store } from './store.ts';

export function rosterIn(store: Store): Roster {
  return {
    claim: (key, value, isOwn) =>
      store.use(async () => {
        const bucket = await store.roster();
        const entry = await bucket.get(key);
        if (entry?.operation === 'PUT' && !isOwn(entry.string())) return false;
        await bucket.put(key, value, { previousSeq: entry?.revision ?? 0 });
        return true;
      }),
    remove: (key) => store.use(async () => (await store.roster()).delete(key)),
    list: (pattern) =>
      store.use(async () => {
        const bucket = await store.roster();
        const keys: string[] = [];
        for await (const key of await bucket.keys(pattern)) keys.push(key);
        const entries = await Promise.all(keys.map((key) => bucket.get(key)));
        return entries.flatMap((entry) =>
          entry?.operation === 'PUT' ? { key: entry.key, value: entry.string(), at: entry.created.getTime() } : [],
        );
      }),
  };
}
