import type { Mail } from '../src/chart/chart.ts';
import { openCaller, seatOrDefault } from '../src/commands/caller.ts';
import { iso } from '../src/events/fields.ts';
import { formatMail } from '../src/mail/compose.ts';
import { Refusal } from '../src/refusal.ts';
import { paragraphs } from '../src/text/prose.ts';
import { formatDuration } from '../src/text/units.ts';
import { defineCommand } from './support/command.ts';

export const inbox = defineCommand({
  usage: 'inbox [member]',
  summary: 'Your recent mail in full, newest first',
  examples: ['org inbox'],
  options: {},
  async run([name]) {
    const caller = await openCaller();
    const { member } = seatOrDefault(caller, name);
    if (caller.self && member !== caller.self.member) {
      throw new Refusal('not-yourself', 'You can read only your own mail: org inbox');
    }
    const mail = [...member.read, ...member.mail].reverse();
    const isDelivered = (item: Mail) => member.read.includes(item);
    const show = (item: Mail) =>
      `[org mail] ${formatDuration(Date.now() - item.at)} ago${isDelivered(item) ? '' : ', not yet delivered'}\n${formatMail(item)}`;
    return {
      text: paragraphs(...mail.map(show)) || 'No mail.',
      json: mail.map((item) => ({
        id: item.id,
        kind: item.kind,
        from: item.from,
        at: iso(item.at),
        text: formatMail(item),
        delivered: isDelivered(item),
      })),
    };
  },
});
