import { findObjective, resultBranch } from '../src/chart/tree.ts';
import { lastEnded, objectiveNamed, openCaller, request } from '../src/commands/caller.ts';
import { settle } from '../src/commands/steer.ts';
import { iso } from '../src/events/fields.ts';
import { Refusal } from '../src/refusal.ts';
import { tipOf } from '../src/workspace/git.ts';
import { defineCommand, valueOption } from './support/command.ts';
import { durationOf, textOf, usdOf } from './support/input.ts';
import { interruption, runObjective, runOptions } from './support/run-objective.ts';

export const continueObjective = defineCommand({
  usage: 'continue <change>',
  summary: 'More work on the same branch, after an objective has ended',
  examples: ['org continue "Also log failed logins" --budget 5'],
  personOnly: true,
  options: {
    budget: valueOption('Dollars to add to what is left'),
    objective: valueOption('The objective, if not the latest'),
    ...runOptions,
  },
  async run([change], flags) {
    const addedUsd = usdOf(flags.budget, '--budget') ?? 0;
    const deadlineMs = durationOf(flags.deadline, '--deadline');
    const text = await textOf(change, 'change');
    const caller = await openCaller();
    const objective = (flags.objective === undefined && lastEnded(caller)) || objectiveNamed(caller, flags.objective);
    const { id } = objective;
    if (!findObjective(caller.journal.state, id)) {
      throw new Refusal(
        'too-old',
        `${id} is too far back to reopen. Build on it with: org start --base ${resultBranch(objective)} "…"`,
      );
    }
    await tipOf(caller.root, resultBranch(objective));
    if (objective.endedAt !== null) await settle(caller, objective);
    const deadline = deadlineMs ? iso(Date.now() + deadlineMs) : null;
    request(caller, {
      type: 'objective.continued',
      objective: id,
      text,
      criteria: flags.accept ?? [],
      addedUsd,
      deadline,
    });
    return runObjective(caller, objective, flags, interruption(flags));
  },
});
