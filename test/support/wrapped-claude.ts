import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CLAUDE, type World } from './world.ts';

/** The environment in which `org` runs these shell lines before each call of the real `claude`. `$HERE` is the world's folder. */
export function wrapClaude(world: Pick<World, 'folder'>, lines: string) {
  const path = join(world.folder, 'claude');
  writeFileSync(path, `#!/bin/sh\nHERE='${world.folder}'\n${lines}\nexec '${CLAUDE}' "$@"\n`, { mode: 0o755 });
  return { ORG_CLAUDE: path };
}
