import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readDoubledJson, writeDoubledJson } from '../../src/os/doubled.ts';
import { scratchFolder } from '../support/ground.ts';

test('a value is read back only from a file that is whole', () => {
  const path = join(scratchFolder(), 'cache');
  const value = { usd: 12.5, name: 'é…🙂' };
  expect(readDoubledJson(path)).toBeUndefined();
  writeDoubledJson(path, value);
  expect(readDoubledJson(path)).toEqual(value);

  const whole = readFileSync(path);
  const cut = [...whole.keys()].map((length) => whole.subarray(0, length));
  const flipped = [...whole.keys()].map((at) => whole.map((byte, i) => (i === at ? byte ^ 1 : byte)));
  for (const damaged of [...cut, ...flipped, Buffer.alloc(whole.length)]) {
    writeFileSync(path, damaged);
    expect(readDoubledJson(path)).toBeUndefined();
  }
});
