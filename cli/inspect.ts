import { openCaller, seatNamed } from '../src/app/caller.ts';
import { inspect as inspectMember } from '../src/app/inspect.ts';
import { describeInspection } from '../src/views/inspection.ts';
import { defineCommand, switchOption } from './support/command.ts';

export const inspect = defineCommand({
  usage: 'inspect <member>',
  summary: 'What someone below you is really doing: transcript, gate output and review',
  examples: ['org inspect api'],
  options: { full: switchOption("All of the gate's output, however long") },
  async run([name = ''], { full = false }) {
    const caller = await openCaller();
    const inspection = await inspectMember(caller, seatNamed(caller, name), full);
    return { text: describeInspection(inspection), json: inspection };
  },
});
