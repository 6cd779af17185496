import { actingSeat, openCaller, request } from '../src/app/caller.ts';
import { isOpen } from '../src/core/chart/tree.ts';
import { describeTrouble } from '../src/core/chart/trouble.ts';
import { about } from '../src/core/decide/action.ts';
import { formatMail } from '../src/core/prompts/mail.ts';
import { paragraphs } from '../src/core/text.ts';
import { SECOND } from '../src/core/time.ts';
import { asOption, defineCommand, EXIT } from './support/command.ts';
import { optionalTextOf } from './support/input.ts';
import { looks } from './support/looks.ts';
import { checkedMessage, messageOption } from './support/message.ts';

/** Under the two minutes after which a member's shell command is cut off. */
const PATIENCE_MS = 100 * SECOND;

export const land = defineCommand({
  usage: 'land [what]',
  summary: 'Prove and land what you have so far, then carry on. It waits for the gate and the review',
  examples: ['org land "The schema, and one migrated endpoint as the example"'],
  options: { message: messageOption, as: asOption },
  async run([word], flags) {
    const text =
      (await optionalTextOf(word, 'description')) ??
      'An early part of the task, landed so that others can build on it.';
    const caller = await openCaller();
    const seat = actingSeat(caller, flags.as);
    const patience = AbortSignal.timeout(PATIENCE_MS);
    const message = await checkedMessage(caller, seat, text, flags.message);
    const { member } = seat;
    const { landings } = member;
    const earlier = [...member.mail, ...member.read];
    request(caller, about(seat, { type: 'land.requested', text, message }));

    const attempt = member.attempt?.id;
    const isUnderWay = () => attempt !== undefined && member.attempt?.id === attempt;
    let hadNothingToLand = false;
    for await (const _ of looks(caller, patience)) {
      for (const { event, refusal } of caller.journal.entries()) {
        hadNothingToLand ||= !refusal && event.type === 'work.accepted' && event.attempt === attempt;
      }
      if (!isUnderWay()) break;
    }
    if (isUnderWay()) {
      const text =
        'Still being checked. Leave your files alone and end your turn: the verdict will wake you. Anyone you hire now waits for it.';
      return { text, json: { landed: null, text } };
    }
    // The verdict is mail. Printing it here is its delivery.
    const verdicts = [...member.read, ...member.mail].filter(
      (mail) => mail.kind === 'notice' && !earlier.includes(mail),
    );
    if (caller.self) request(caller, about(seat, { type: 'mail.delivered', mail: verdicts.map(({ id }) => id) }));
    const trouble =
      member.trouble &&
      `${describeTrouble(member.trouble)}\nYou are blocked, and this is with ${member.trouble.owner ?? 'the person'}. End your turn.`;
    const outcome =
      paragraphs(...verdicts.map(formatMail), trouble) ||
      `${member.name} is ${member.phase}, and the landing was called off.`;
    const landed = member.landings > landings;
    const isSound = landed || (isOpen(member) && hadNothingToLand);
    return { text: outcome, json: { landed, text: outcome }, code: isSound ? EXIT.ok : EXIT.refused };
  },
});
