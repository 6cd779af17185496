// The journal as it travels: pieces of its text, each of which says where in the file it belongs.
import * as v from 'valibot';
import { type Line, parseLine } from '../os/lines.ts';

const Chunk = v.object({
  journal: v.string(),
  /** The end of the line before its first. */
  from: v.number(),
  /** Each with the offset of its end. Null is for part of a line that is too long for one chunk. */
  lines: v.array(v.tuple([v.string(), v.nullable(v.number())])),
  /** How much of that line has been in earlier chunks. */
  skip: v.number(),
});
export type Chunk = v.InferOutput<typeof Chunk>;

/** JSON spends up to six bytes on a character. */
const BYTES_EACH = 6;
const OVERHEAD_EACH = 30;

export function parseChunk(body: string | undefined): Chunk | undefined {
  const chunk = v.safeParse(Chunk, parseLine(body ?? ''));
  return chunk.success ? chunk.output : undefined;
}

/** The end of its last whole line. */
export function endOf({ from, lines }: Chunk): number {
  return lines.at(-1)?.[1] ?? from;
}

export function* chunksOf(
  journal: string,
  start: number,
  lines: Iterable<Line>,
  largestBytes: number,
): Generator<Chunk> {
  const room = Math.floor(largestBytes / BYTES_EACH) - 10 * OVERHEAD_EACH;
  let chunk: Chunk = { journal, from: start, lines: [], skip: 0 };
  let used = 0;
  for (const { text, end } of lines) {
    if (used > 0 && used + text.length > room) {
      yield chunk;
      [chunk, used] = [{ journal, from: endOf(chunk), lines: [], skip: 0 }, 0];
    }
    for (; text.length - chunk.skip > room && used === 0; chunk.skip += room) {
      yield { ...chunk, lines: [[text.slice(chunk.skip, chunk.skip + room), null]] };
    }
    const rest = used === 0 ? text.slice(chunk.skip) : text;
    chunk.lines.push([rest, end]);
    used += rest.length + OVERHEAD_EACH;
  }
  if (used > 0) yield chunk;
}

/** Puts lines together again, from chunks that may repeat what it has. */
export class Assembler {
  offset: number;
  #part = '';

  constructor(offset: number) {
    this.offset = offset;
  }

  /** The new whole lines, or undefined if something before this chunk is missing. */
  take({ from, lines, skip }: Chunk): string[] | undefined {
    if (from > this.offset || (from === this.offset && skip > this.#part.length)) return undefined;
    const taken: string[] = [];
    let start = from;
    for (const [i, [text, end]] of lines.entries()) {
      if (start === this.offset) {
        this.#part = this.#part.slice(0, i === 0 ? skip : 0) + text;
        if (end === null) break;
        taken.push(this.#part);
        [this.offset, this.#part] = [end, ''];
      }
      start = end ?? start;
    }
    return taken;
  }
}
