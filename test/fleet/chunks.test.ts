import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Assembler, chunksOf } from '../../src/fleet/chunks.ts';

const LARGEST_BYTES = 3000;

function numbered(texts: string[]) {
  let end = 0;
  return texts.map((text) => {
    end += Buffer.byteLength(text) + 2;
    return { text, end };
  });
}

const line = fc.tuple(fc.string({ unit: 'binary', minLength: 1 }), fc.constantFrom(1, 1, 1, 150));
const journal = fc.array(
  line.map(([text, times]) => text.repeat(times)),
  { minLength: 1, maxLength: 30 },
);

test('every line arrives whole and once, however long it is and wherever the stream is begun again', () => {
  fc.assert(
    fc.property(journal, fc.nat(), fc.nat(), (texts, cut, again) => {
      const lines = numbered(texts);
      const first = [...chunksOf('j', 0, lines, LARGEST_BYTES)];
      const assembler = new Assembler(0);
      const take = (chunk) => assembler.take(JSON.parse(JSON.stringify(chunk)));
      const taken = first.slice(0, cut % (first.length + 1)).flatMap(take);
      // A new stream starts at or before what the copy has, and is cut in other places.
      const from = again % (taken.length + 1);
      const second = [...chunksOf('j', lines[from - 1]?.end ?? 0, lines.slice(from), LARGEST_BYTES + 600)];

      expect([...taken, ...second.flatMap(take)]).toEqual(texts);
      expect(Math.max(...first.map((chunk) => Buffer.byteLength(JSON.stringify(chunk))))).toBeLessThan(LARGEST_BYTES);
    }),
    { seed: 17, numRuns: 200 },
  );
});

test('a chunk after a gap is not taken', () => {
  const chunks = [...chunksOf('j', 0, numbered(['a'.repeat(500), 'b']), LARGEST_BYTES)];
  const assembler = new Assembler(0);
  expect(chunks.slice(1).map((chunk) => assembler.take(chunk))).toEqual([undefined, undefined]);
});
