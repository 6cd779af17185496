import { openCaller } from '../src/commands/caller.ts';
import { lines } from '../src/text/prose.ts';
import { plural } from '../src/text/units.ts';
import { defineCommand } from './support/command.ts';

export const clean = defineCommand({
  usage: 'clean',
  summary: 'Remove the worktrees of members that have ended, keeping their work',
  examples: ['org clean'],
  personOnly: true,
  options: {},
  async run() {
    const { clean: cleanUp } = await import('../src/commands/clean.ts');
    const cleaning = await cleanUp(await openCaller());
    const { removed, kept } = cleaning;
    const text = lines(
      removed.length > 0
        ? `Removed ${plural(removed.length, 'worktree')}. All their work is on branches: git branch --list 'org/*'`
        : 'Nothing to remove.',
      ...kept.map(({ worktree, reason }) => `Kept ${worktree}: ${reason}`),
    );
    return { text, json: cleaning };
  },
});
