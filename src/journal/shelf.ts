// The chart's checkpoint. Ended objectives' members are most of a chart and are seldom looked at, so each set lies on a
// shelf: a file of its own, which is read when `members` is first used.
import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Chart, Member, Objective } from '../chart/chart.ts';
import { findObjective, isAtWork } from '../chart/tree.ts';
import { removeCaches } from './cache-file.ts';
import { type Checkpoint, checkpointFile } from './checkpoint.ts';
import { readSealed, sealed, writeSealed } from './sealed-file.ts';

type Packed = Omit<Chart, 'objectives'> & { objectives: PackedObjective[] };
/** `members` may be the seal of their shelf. */
type PackedObjective = Omit<Objective, 'members'> & { members: Member[] | string };

/** `replay` folds the journal up to an offset, for when a shelf has gone. */
export function chartCheckpoint(path: string, journal: string, replay: (offset: number) => Chart): Checkpoint<Chart> {
  const file = checkpointFile<Packed>(path, journal);
  const shelfPath = (seal: string) => `${path}.shelf-${seal}`;
  /** The seal of each shelf that has not been opened. */
  const unopened = new WeakMap<Objective, string>();
  let isPacking = false;

  function unpack({ members, ...rest }: PackedObjective, offset: number): Objective {
    if (typeof members !== 'string') return { ...rest, members };
    const objective: Objective = { ...rest, members: [] };
    const open = (value: Member[]) => {
      unopened.delete(objective);
      return Object.defineProperty(objective, 'members', { value, writable: true }).members;
    };
    const fetch = () => readSealed<Member[]>(shelfPath(members)) ?? restock(objective.id, offset);
    unopened.set(objective, members);
    return Object.defineProperty(objective, 'members', { get: () => (isPacking ? [] : open(fetch())), set: open });
  }

  function restock(id: string, offset: number): Member[] {
    const members = findObjective(replay(offset), id)?.members ?? [];
    const shelf = sealed(members);
    writeSealed(shelfPath(shelf.seal), shelf);
    return members;
  }

  function pack(objective: Objective): PackedObjective {
    const members = unopened.get(objective) ?? (isAtWork(objective) ? objective.members : shelve(objective.members));
    isPacking = true;
    const packed = { ...objective, members };
    isPacking = false;
    return packed;
  }

  function shelve(members: Member[]): string {
    const shelf = sealed(members);
    if (!existsSync(shelfPath(shelf.seal))) writeSealed(shelfPath(shelf.seal), shelf);
    return shelf.seal;
  }

  return {
    load() {
      const saved = file.load();
      if (!saved) return undefined;
      const objectives = saved.state.objectives.map((objective) => unpack(objective, saved.offset));
      return { ...saved, state: { ...saved.state, objectives } };
    },
    save(progress) {
      const objectives = progress.state.objectives.map(pack);
      file.save({ ...progress, state: { ...progress.state, objectives } });
      const kept = objectives.flatMap(({ members }) => (typeof members === 'string' ? shelfPath(members) : []));
      removeCaches(dirname(path), (other) => other.startsWith(shelfPath('')) && !kept.includes(other));
    },
  };
}
