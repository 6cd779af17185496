import * as v from 'valibot';
import { SECOND } from '../../../core/time.ts';
import { journalNow } from '../../../journal/lease-file.ts';
import { common, type Handler } from './hook.ts';

const Window = v.nullish(v.object({ used_percentage: v.number(), resets_at: v.number() }));
const Status = v.object({ ...common, rate_limits: v.nullish(v.object({ five_hour: Window, seven_day: Window })) });

/** `--max-usage`: pauses the account before its limit, to leave the person some quota. It draws nothing. */
export const onStatusLine: Handler<v.InferOutput<typeof Status>> = {
  payload: Status,
  handle({ root, seat: { objective, member }, access, pauseAccount }, { rate_limits: limits }) {
    const max = objective.policy.maxUsagePercent;
    const now = access();
    const repliedAt = member.turn.repliedAt + Date.now() - journalNow(root);
    // The figures are as old as the member's last reply, so one from before a pause was lifted says nothing.
    if (max === null || (now.is === 'open' && repliedAt < now.since)) return undefined;
    for (const [name, window] of [
      ['five-hour', limits?.five_hour],
      ['seven-day', limits?.seven_day],
    ] as const) {
      if (!window || window.used_percentage < max || window.resets_at * SECOND <= Date.now()) continue;
      if (now.is === 'open' && window.resets_at * SECOND <= now.waivedUntil) continue;
      const reason = `${Math.round(window.used_percentage)}% of the ${name} quota is used, and --max-usage is ${max}%`;
      pauseAccount(reason, window.resets_at * SECOND);
    }
    return undefined;
  },
};
