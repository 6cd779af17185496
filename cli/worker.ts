import { UsageError } from '../src/core/refusal.ts';
import { oneLine, plain } from '../src/core/text.ts';
import { findRepository } from '../src/git/repository.ts';
import { defineCommand, settingOption, valueOption } from './support/command.ts';
import { abortOn } from './support/signals.ts';

const MOST_SLOTS = 200;

export const workerOptions = {
  name: settingOption("Its name in the fleet. By default the machine's"),
  slots: settingOption('How many members and gates it runs at once. By default half its cores'),
};

export const worker = defineCommand({
  usage: 'worker',
  summary: "Lend this clone's machine to the fleet, until Ctrl-C",
  examples: ['org worker', 'org worker --name attic --slots 4'],
  personOnly: true,
  options: { ...workerOptions, clone: valueOption('The clone to lend, if not this one') },
  async run(_, flags) {
    const { defaultSlots, fleetOf, lendMachine, workerName } = await import('../src/app/fleet.ts');
    const [name, slots] = [workerName(flags.name), slotsOf(flags.slots) ?? defaultSlots()];
    const clone = await findRepository(flags.clone ?? process.cwd());
    const tell = (news: string) => console.error(plain(news));
    await lendMachine({
      clone,
      fleet: fleetOf(clone),
      name,
      slots,
      signal: abortOn('SIGINT', 'SIGTERM', 'SIGHUP'),
      tell,
    });
    return { text: `${name} has left the fleet.`, json: { name, slots } };
  },
});

export function slotsOf(typed: string | undefined): number | undefined {
  if (typed === undefined) return undefined;
  if (/^\d+$/.test(typed) && Number(typed) >= 1 && Number(typed) <= MOST_SLOTS) return Number(typed);
  throw new UsageError(`--slots takes a whole number from 1 to ${MOST_SLOTS}, not "${oneLine(typed, 40)}".`);
}
