export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;

const MAX_USD = 1_000_000;
/** Under the longest delay that a timer can hold. */
const MAX_DURATION_MS = 24 * 24 * HOUR;

export const AMOUNT_FORM = 'an amount from $0.01 to $1000000, such as 5, 5.50 or $5';
export const DURATION_FORM = 'a duration from 1s to 24d, such as 90s, 20m or 1h30m';
export const MODEL_FORM = 'a model name such as "sonnet"';
export const MODEL_NAME = /^\w\S*$/;

/** `5`, `5.50` or `$5` in dollars. A comma is never guessed at: it is a decimal point to half the world. */
export function parseUsd(amount: string | number): number | undefined {
  const digits = /^\$?\s*(\d+\.?\d*|\.\d+)$/.exec(String(amount).trim())?.[1];
  const usd = Number(digits);
  return usd >= 0.01 && usd <= MAX_USD ? usd : undefined;
}

/** `90s`, `20m`, `1h30m` or `2d` in milliseconds. */
export function parseDuration(text: string): number | undefined {
  const match = /^(?:([\d.]+)d)? ?(?:([\d.]+)h)? ?(?:([\d.]+)m)? ?(?:([\d.]+)s)?$/i.exec(text.trim());
  if (!match) return undefined;
  const ms = [24 * HOUR, HOUR, MINUTE, SECOND].reduce((sum, unit, i) => sum + unit * Number(match[i + 1] ?? 0), 0);
  return ms >= SECOND && ms <= MAX_DURATION_MS ? Math.round(ms) : undefined;
}

/** Rounds to a millionth of a dollar, so that sums compare as they do on paper. */
export function exactUsd(usd: number): number {
  return Math.round(usd * 1e6) / 1e6;
}

export function floorToCent(usd: number): number {
  return Math.floor(exactUsd(usd * 100)) / 100;
}

export function formatUsd(usd: number): string {
  return usd > 0 && usd < 0.005 ? '<$0.01' : `$${usd.toFixed(2)}`;
}

export function formatDuration(ms: number): string {
  const seconds = Math.max(0, Math.round(ms / SECOND));
  if (seconds < 60) return `${seconds}s`;
  const minutes = Math.floor(seconds / 60);
  if (minutes < 60) return `${minutes}m`;
  return `${Math.floor(minutes / 60)}h${minutes % 60 ? `${minutes % 60}m` : ''}`;
}

export function plural(count: number, one: string, many = `${one}s`): string {
  return `${count} ${count === 1 ? one : many}`;
}
