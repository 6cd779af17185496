// The few folders outside its worktree that a sandboxed member can write.
import { basename, join } from 'node:path';
import type { Seat } from '../core/chart/chart.ts';
import { checkoutsFolder } from './places.ts';

/** One repository's share of `home`. All of it can be deleted between runs. */
export function sandboxFolder(root: string, home: string): string {
  return join(home, 'sandbox', basename(checkoutsFolder(root, { id: '', home })));
}

/** For package managers, whose own caches lie in the person's home folder. */
export function cacheFolder(root: string, home: string): string {
  return join(sandboxFolder(root, home), 'cache');
}

export function requestFolder(root: string, { objective, member }: Seat): string {
  return join(sandboxFolder(root, objective.home), 'requests', objective.id, member.name);
}

/** Where a command asks for news of a member on another machine. */
export function newsFolder(root: string, home: string): string {
  return join(sandboxFolder(root, home), 'looks');
}
