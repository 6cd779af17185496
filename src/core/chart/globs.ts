// Whether two globs could name the same file. The fold's verdicts on claims rest on this, so it uses no library.

import { MAX_GLOB } from '../limits.ts';
import { Refusal } from '../refusal.ts';

const MAX_ALTERNATIVES = 64;

/** The glob as it is journalled: relative to the repository's root, with forward slashes. */
export function normaliseGlob(typed: string): string {
  const glob = tidy(typed);
  const fault = faultIn(glob);
  if (fault) {
    throw new Refusal(
      'bad-glob',
      `The glob "${typed.slice(0, 80)}" ${fault}. Give paths from the repository's root, such as 'src/api/**'.`,
    );
  }
  return glob === '.' ? '**' : glob.replace(/\/{2,}/g, '/');
}

export function isGlob(typed: string): boolean {
  return faultIn(tidy(typed)) === undefined;
}

function tidy(typed: string): string {
  return typed
    .trim()
    .replaceAll('\\', '/')
    .replace(/^(\.\/)+/, '')
    .replace(/\/+$/, '/**');
}

function faultIn(glob: string): string | undefined {
  if (!glob) return 'is empty';
  if (glob.length > MAX_GLOB) return `is longer than ${MAX_GLOB} characters`;
  if (/^([/~]|[a-z]:\/)/i.test(glob) || glob.split('/').includes('..')) return 'leaves the repository';
  if (glob.startsWith('!')) return 'is negated';
  if (/[{}]/.test(glob.replace(/\{[^{}]*\}/g, ''))) return 'has unmatched or nested braces';
  if (glob.split('[').length !== glob.split(']').length) return 'has an unmatched bracket';
  const groups = glob.match(/\{[^{}]*\}/g) ?? [];
  const count = groups.reduce((product, group) => product * group.split(',').length, 1);
  return count > MAX_ALTERNATIVES ? `has more than ${MAX_ALTERNATIVES} alternatives` : undefined;
}

/** `*`, `?`, `**` and `{a,b}` are special. Brackets are not: web frameworks put them in file names. */
export function globsOverlap(a: string, b: string, isFile: (glob: string) => boolean = looksLikeFile): boolean {
  if (startApart(a, b)) return false;
  // A name that the other glob goes through is a folder, whatever it looks like.
  const read = (glob: string, other: string) => patternOf(glob, !isFile(glob) || other.includes(`${lastOf(glob)}/`));
  return alternativesOf(a).some((left) =>
    alternativesOf(b).some((right) => pathsMeet(read(left, right), read(right, left))),
  );
}

/** Most pairs differ before either has a wildcard, and a plan has half a million pairs. */
function startApart(a: string, b: string): boolean {
  const isPlain = (character = '*') => character !== '*' && character !== '?' && character !== '{';
  for (let i = 0; isPlain(a[i]) && isPlain(b[i]); i++) if (a[i] !== b[i]) return true;
  return false;
}

/** Any plain name covers what is in it, since a file there proves it to be a folder. */
export function matchesGlob(file: string, glob: string): boolean {
  const literal = file.split('/').map((segment) => [...segment]);
  return alternativesOf(glob).some((alternative) => pathsMeet(patternOf(alternative, true), literal));
}

/** Whether `others` name all that `glob` does. Its wildcards are matched as text, which only a wildcard can do. */
export function isCoveredBy(glob: string, others: string[]): boolean {
  return alternativesOf(glob).every((alternative) => {
    const whole = endsInWildcard(alternative) || looksLikeFile(alternative) ? alternative : `${alternative}/**`;
    // Two segments stand for `**`, so that a single `*` does not cover it.
    return others.some((other) => matchesGlob(whole.replaceAll('**', '*/*'), other));
  });
}

const HAS_EXTENSION = /.\.[a-z][a-z0-9]*$/;
const BARE_FILE = /^([A-Z][a-z]+file|README|CHANGELOG|LICEN[CS]E|\.\w+(rc|ignore)|\.(editorconfig|gitattributes))$/;

/** By its name alone, as the file may not exist yet. `.github`, `v1.2` and `App.Tests` do not. */
export function looksLikeFile(glob: string): boolean {
  return HAS_EXTENSION.test(lastOf(glob)) || BARE_FILE.test(lastOf(glob));
}

function lastOf(glob: string): string {
  return glob.slice(glob.lastIndexOf('/') + 1);
}

function endsInWildcard(glob: string): boolean {
  return /[*?]/.test(lastOf(glob));
}

const ANY_RUN = Symbol('any run');
const ANY_CHARACTER = Symbol('any character');
type Segment = (string | typeof ANY_CHARACTER | typeof ANY_RUN)[];
type Pattern = (Segment | typeof ANY_RUN)[];

/** A folder's name means all that is in it. */
function patternOf(glob: string, mayBeFolder: boolean): Pattern {
  const pattern = glob.split('/').map(parseSegment);
  return mayBeFolder && !endsInWildcard(glob) ? [...pattern, ANY_RUN] : pattern;
}

function alternativesOf(glob: string): string[] {
  const [, before = '', choices, after = ''] = /^([^{]*)\{([^{}]*)\}(.*)$/s.exec(glob) ?? [];
  if (choices === undefined) return [glob];
  return choices.split(',').flatMap((choice) => alternativesOf(before + choice + after));
}

function parseSegment(segment: string): Segment | typeof ANY_RUN {
  if (segment === '**') return ANY_RUN;
  return [...segment].map((character) => (character === '*' ? ANY_RUN : character === '?' ? ANY_CHARACTER : character));
}

function pathsMeet(a: Pattern, b: Pattern): boolean {
  return meet<Segment>(a, b, (left, right) =>
    meet<string | typeof ANY_CHARACTER>(left, right, (x, y) => x === y || x === ANY_CHARACTER || y === ANY_CHARACTER),
  );
}

/** Whether some sequence matches both `a` and `b`: characters in a segment, or segments in a path. */
function meet<T>(a: (T | typeof ANY_RUN)[], b: (T | typeof ANY_RUN)[], fit: (left: T, right: T) => boolean): boolean {
  const tried = new Set<number>();
  const from = (i: number, j: number): boolean => {
    const place = i * (b.length + 1) + j;
    if (i > a.length || j > b.length || tried.has(place)) return false;
    tried.add(place);
    const left = a[i];
    const right = b[j];
    if (left === ANY_RUN || right === ANY_RUN) return from(i + 1, j) || from(i, j + 1);
    if (left === undefined || right === undefined) return left === right;
    return fit(left, right) && from(i + 1, j + 1);
  };
  return from(0, 0);
}
