import { openCaller, request, seatNamed } from '../src/app/caller.ts';
import { about } from '../src/core/decide/action.ts';
import { iso } from '../src/core/events/fields.ts';
import { formatDuration } from '../src/core/time.ts';
import { journalNow } from '../src/journal/lease-file.ts';
import { defineCommand } from './support/command.ts';
import { durationOf } from './support/input.ts';
import { needOption, personsFlag } from './support/need.ts';

export const extend = defineCommand({
  usage: 'extend <member> <duration>',
  summary: 'Give someone below you time, with no nudges',
  examples: ['org extend api 20m'],
  options: { need: needOption },
  async run([name = '', duration = ''], flags) {
    const ms = durationOf(duration, 'The duration');
    const caller = await openCaller();
    const seat = seatNamed(caller, name);
    const until = iso(journalNow(caller.root) + ms);
    const settles = personsFlag(caller, 'need', flags.need);
    request(caller, about(seat, { type: 'member.extended', by: caller.actor, until, ms, settles }));
    const text = `${seat.member.name} is left alone for ${formatDuration(ms)}.${caller.self ? ' End your turn; you will be woken.' : ''}`;
    return { text, json: { member: seat.member.name, until } };
  },
});
