import { liveObjectives, openCaller } from '../src/commands/caller.ts';
import { settle, stop as stopObjective, targetsOf } from '../src/commands/steer.ts';
import { defineCommand } from './support/command.ts';

export const stop = defineCommand({
  usage: 'stop [objective]',
  summary: "End every session, and keep everyone's work on its branch",
  examples: ['org stop'],
  personOnly: true,
  options: {},
  async run([id]) {
    const caller = await openCaller();
    if (id === undefined && liveObjectives(caller).length === 0)
      return { text: 'Nothing is running.', json: { stopped: [] } };
    const objectives = targetsOf(caller, id);
    for (const objective of objectives) stopObjective(caller, objective, 'by the person');
    const report: string[] = [];
    for (const objective of objectives) {
      const state = (await settle(caller, objective))
        ? 'Every session has ended'
        : 'Sessions are still ending (see `org log`)';
      report.push(`Stopped ${objective.id}. ${state}, and all work is on the branches org/${objective.id}/…`);
    }
    return {
      text: [...report, 'To see what is left: org result. To go on: org continue "…"'].join('\n'),
      json: { stopped: objectives.map((objective) => objective.id) },
    };
  },
});
