import { changeClaims } from './support/claims.ts';
import { asOption, defineCommand } from './support/command.ts';

export const release = defineCommand({
  usage: 'release <glob>...',
  summary: 'Give up a claim',
  examples: ["org release 'src/billing/**' package.json"],
  options: { as: asOption },
  run: (globs, flags) => changeClaims('paths.released', globs, flags.as),
});
