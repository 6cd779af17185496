// Everything that is printed passes through here, and is stripped of control characters on the way.
import { styleText } from 'node:util';
import { plain } from '../../src/core/text.ts';
import { type Line, type Span, textOf } from '../../src/views/screen.ts';
import { terminal, write } from './stdout.ts';

const { NO_COLOR, FORCE_COLOR, TERM, COLUMNS } = process.env;
export const isTerminal = terminal !== undefined && TERM !== 'dumb';
const hasColors = !NO_COLOR && (isTerminal || Number(FORCE_COLOR) > 0);

const STYLES = { strong: 'bold', faint: 'dim', good: 'green', busy: 'cyan', warning: 'yellow', bad: 'red' } as const;

function paint(span: Span): string {
  const text = plain(textOf(span));
  if (!hasColors || !text || typeof span === 'string' || span.tone === 'plain') return text;
  return styleText(STYLES[span.tone], text, { validateStream: false });
}

export function render(lines: Line[]): string {
  return lines.map((line) => line.map(paint).join('').trimEnd()).join('\n');
}

/** Text of one column to a character, as `org`'s own is. Loading string-width costs as much as the rest of `org status`. */
const NARROW = /^[ -~\xb7\u2026\u2500-\u257f]*$/;

/** Cuts each line to the terminal's width, for screens that must not wrap. */
export async function fitted(lines: Line[]): Promise<Line[]> {
  const columns = terminal?.columns || Number(COLUMNS);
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
  void write(`${toJson(value, 2)}\n`);
}
