import type { Verdict } from '../chart/chart.ts';
import { shortSha } from '../text/prose.ts';

export function headlineOf({ reviewer, verdict, commit }: Verdict & { reviewer: string }): string {
  return `${reviewer} ${verdict}ed ${shortSha(commit)}`;
}

export function pointsOf({ passed, failed, findings }: Verdict): string[] {
  return [...passed.map((check) => `passed: ${check}`), ...failed.map((check) => `failed: ${check}`), ...findings];
}
