// Everything that is printed passes through here, and is stripped of control characters on the way.
import { createColors } from 'picocolors';
import { plain } from '../../src/core/text.ts';
import { type Line, type Tone, textOf } from '../../src/views/screen.ts';

const { NO_COLOR, FORCE_COLOR, TERM, COLUMNS } = process.env;
export const isTerminal = Boolean(process.stdout.isTTY) && TERM !== 'dumb';
const colors = createColors(!NO_COLOR && (isTerminal || Number(FORCE_COLOR) > 0));

const PAINT: Record<Tone, (text: string) => string> = {
  plain: String,
  strong: colors.bold,
  faint: colors.dim,
  good: colors.green,
  busy: colors.cyan,
  warning: colors.yellow,
  bad: colors.red,
};

export function render(lines: Line[]): string {
  const paint = (span: Line[number]) =>
    typeof span === 'string' || !span.text ? plain(textOf(span)) : PAINT[span.tone](plain(span.text));
  return lines.map((line) => line.map(paint).join('').trimEnd()).join('\n');
}

/** Text of one column to a character, as `org`'s own is. Loading string-width costs as much as the rest of `org status`. */
const NARROW = /^[ -~\xb7\u2026\u2500-\u257f]*$/;

/** Cuts each line to the terminal's width, for screens that must not wrap. */
export async function fitted(lines: Line[]): Promise<Line[]> {
  const columns = process.stdout.columns || Number(COLUMNS);
  if (!columns) return lines;
  const isNarrow = lines.every((line) => NARROW.test(line.map(textOf).join('')));
  const widthOf = isNarrow ? (text: string) => text.length : (await import('string-width')).default;
  return lines.map((line) => {
    if (widthOf(line.map(textOf).join('').trimEnd()) <= columns) return line;
    let room = columns - 1;
    const cut = line.map((span) => {
      const characters = isNarrow ? [...textOf(span)] : graphemesOf(textOf(span));
      const text = characters.filter((character) => {
        room -= widthOf(character);
        return room >= 0;
      });
      return typeof span === 'string' ? text.join('') : { ...span, text: text.join('') };
    });
    return [...cut, '…'];
  });
}

function graphemesOf(text: string): string[] {
  return [...new Intl.Segmenter().segment(text)].map(({ segment }) => segment);
}

/** Resolves when the reader has caught up, so that a long output is never held in memory. */
export function write(text: string | Uint8Array): Promise<void> {
  return new Promise((resolve) => (process.stdout.write(text) ? resolve() : process.stdout.once('drain', resolve)));
}

export async function print(text: string | Line[]): Promise<void> {
  const output = typeof text === 'string' ? plain(text) : render(text);
  if (output) await write(`${output}\n`);
}

/** JSON escapes the C0 controls, and this escapes the rest that a terminal would obey. */
export function toJson(value: unknown, indent?: number): string {
  const escaped = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(value, null, indent).replace(/[\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g, escaped);
}

export function printJson(value: unknown): void {
  process.stdout.write(`${toJson(value, 2)}\n`);
}
