// Looking at the journal again and again, and drawing what is there.

import { reviveSupervisor } from '../../src/agents/revive.ts';
import type { Caller } from '../../src/app/caller.ts';
import { SECOND } from '../../src/core/time.ts';
import { type Line, toned } from '../../src/views/screen.ts';
import { stdout } from './stdout.ts';
import { fitted, render } from './terminal.ts';

const REDRAW_MS = 500;
const REVIVE_EVERY_MS = 2 * SECOND;

/** Yields whenever it is time to look again, and keeps a supervisor running meanwhile. */
export async function* looks({ root, journal }: Caller, signal?: AbortSignal): AsyncGenerator<void> {
  const { Follower } = await import('../../src/journal/follow.ts');
  const follower = new Follower(journal.path, REDRAW_MS);
  let revivedAt = 0;
  try {
    while (!signal?.aborted) {
      yield;
      if (Date.now() - revivedAt > REVIVE_EVERY_MS) {
        revivedAt = Date.now();
        reviveSupervisor(root, journal);
      }
      await follower.next();
    }
  } finally {
    await follower.close();
  }
}

/** A screen that is redrawn in place, and cut to the window. */
export async function liveScreen() {
  const { createLogUpdate } = await import('log-update');
  const update = createLogUpdate(stdout(), { showCursor: true });
  return {
    clear: () => update.clear(),
    async draw(lines: Line[]): Promise<void> {
      const room = Math.max(3, (stdout().rows || 50) - 2);
      const shown =
        lines.length > room
          ? [...lines.slice(0, room - 1), [toned('faint', `… ${lines.length - room + 1} more lines: org status`)]]
          : lines;
      update(render(await fitted(shown)));
    },
  };
}
