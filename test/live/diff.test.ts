import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createWorld, ORG } from '../support/world.ts';

test("`org diff` into a file is git's own bytes, also for text that is not UTF-8", async () => {
  const world = await createWorld({
    cast: {
      async exec(me) {
        await me.run(String.raw`printf 'caf\351\r\n' > latin.txt; printf 'я\n' > я.txt; printf '\0\377' > blob`);
        await me.run('org report done "Written"');
        await me.say('Done.');
      },
    },
  });
  await world.start();
  const { branch } = await world.ends();

  const script = `"$@" diff > ../org.patch; git -c core.quotePath=false diff-tree -r -M -p --binary main ${branch} > ../git.patch`;
  await world.succeed('sh', ['-ec', script, 'sh', process.execPath, ORG]);

  const [ours, gits] = ['org.patch', 'git.patch'].map((name) => readFileSync(join(world.folder, name), 'latin1'));
  expect(ours).toContain('+caf\xe9\r\n');
  expect(ours).toBe(gits);
});
