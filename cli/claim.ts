import { changeClaims } from './support/claims.ts';
import { asOption, defineCommand } from './support/command.ts';

export const claim = defineCommand({
  usage: 'claim <glob>...',
  summary: 'Reserve paths, so that peers cannot write there',
  examples: ["org claim 'src/billing/**' package.json"],
  options: { as: asOption },
  run: (globs, flags) => changeClaims('paths.claimed', globs, flags.as),
});
