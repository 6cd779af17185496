import { execFile } from 'node:child_process';
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { bundled, scratchFolder } from '../support/ground.ts';
import { isWindows } from '../support/platform.ts';
import { noteLine, openNotes } from './notes.ts';

/** Prints each text once the journal has acknowledged it. */
const WRITER = `
const [, bundle, path, ...texts] = process.argv;
const journal = require(bundle).openNotes(path);
try {
  for (const text of texts) if (!journal.attempt({ type: 'note', text }).refusal) console.log(text);
} catch (error) {
  console.error(error.code, error.message);
}`;

async function write(bundle: string, path: string, texts: string[], limit?: string) {
  const shell = limit ? ['sh', '-c', `${limit}; exec "$@"`, 'sh'] : [];
  const [program, ...args] = [...shell, process.execPath, '-e', WRITER, bundle, path, ...texts];
  const { stdout, stderr } = await promisify(execFile)(program, args);
  return { acknowledged: stdout.split('\n').filter(Boolean), stderr };
}

test('twelve writers lose nothing and share no prize, although a line is cut inside a character', async () => {
  const [bundle, path] = [bundled('test/journal/notes.ts'), join(scratchFolder(), 'journal.jsonl')];
  const textsOf = (writer: number) =>
    Array.from({ length: 10 }, (_, i) => [`${writer}.${i} ${'я'.repeat(i * 500)}`, `prize ${i}`]).flat();
  const writers = Array.from({ length: 12 }, (_, writer) => write(bundle, path, textsOf(writer)));

  await Promise.race(writers);
  const whole = Buffer.from(`\n${noteLine('torn', 'я')}\n`);
  appendFileSync(path, whole.subarray(0, whole.indexOf('я') + 1));
  const results = [...(await Promise.all(writers)), await write(bundle, path, ['the last'])];

  const journal = openNotes(path);
  expect(results.map(({ stderr }) => stderr).join('')).toBe('');
  expect(journal.read().toSorted()).toEqual(results.flatMap(({ acknowledged }) => acknowledged).sort());
  expect(journal.state).toHaveLength(12 * 10 + 10 + 1);
  expect(journal.unreadableLines).toBe(1);
});

// Windows has no ulimit -f.
test.skipIf(isWindows)(
  'a full disk is a clear error, and costs no event that was acknowledged before or after',
  async () => {
    const [bundle, path] = [bundled('test/journal/notes.ts'), join(scratchFolder(), 'journal.jsonl')];
    const texts = Array.from({ length: 20 }, (_, i) => `${i} ${'я'.repeat(150)}`);

    const { acknowledged, stderr } = await write(bundle, path, texts, 'ulimit -f 4');

    expect(stderr).toMatch(/^journal-unwritable Could not write to .*The disk is full: free some space/);
    expect(acknowledged.length).toBeGreaterThan(0);
    const journal = openNotes(path);
    journal.request({ type: 'note', text: 'room again' });
    expect(journal.state).toEqual([...acknowledged, 'room again']);
    expect(journal.unreadableLines).toBe(1);
  },
);
