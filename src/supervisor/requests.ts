// Takes the requests of sandboxed members, who cannot write the journal.
import { existsSync, type FSWatcher, watch } from 'node:fs';
import type { Seat } from '../core/chart/chart.ts';
import { isOpen } from '../core/chart/tree.ts';
import { SECOND } from '../core/time.ts';
import { requestFolder } from '../install/sandbox-places.ts';
import { takeRequests } from '../journal/request-folder.ts';
import type { Request } from '../journal/requests.ts';
import { logFailure } from './log.ts';

/** Serves until the returned function is called. A file event says only where to look, and the poll covers a lost one. */
export function serveRequests(
  root: string,
  seatsHere: () => Seat[],
  handle: (author: Seat, request: Request) => void,
): () => void {
  const watchers = new Map<string, FSWatcher>();

  function serve(): void {
    const seats = seatsHere().filter(({ member }) => member.workspace && (isOpen(member) || member.retiring));
    const channels = new Map(seats.map((seat) => [requestFolder(root, seat), seat]));
    for (const [folder, seat] of channels) serveFolder(folder, seat);
    for (const folder of watchers.keys()) if (!channels.has(folder)) unwatch(folder);
  }

  function serveFolder(folder: string, author: Seat): void {
    try {
      takeRequests(folder, (request) => handle(author, request));
      if (watchers.has(folder) || !existsSync(folder)) return;
      const watcher = watch(folder, serve).on('error', () => unwatch(folder));
      watchers.set(folder, watcher);
    } catch (error) {
      logFailure(`answering ${author.member.name}`, error);
    }
  }

  function unwatch(folder: string): void {
    watchers.get(folder)?.close();
    watchers.delete(folder);
  }

  const poll = setInterval(serve, SECOND);
  serve();
  return () => {
    clearInterval(poll);
    for (const folder of watchers.keys()) unwatch(folder);
  };
}
