import { openCaller } from '../src/commands/caller.ts';
import { isRule, RULE_FORM } from '../src/harness/permissions.ts';
import { UsageError } from '../src/refusal.ts';
import { introScreen } from '../src/views/intro.ts';
import { defineCommand, listOption, switchOption, valueOption } from './support/command.ts';
import { durationOf, modelOf, percentOf, textOf, usdOf } from './support/input.ts';
import { interruption, runObjective, runOptions } from './support/run-objective.ts';
import { print } from './support/terminal.ts';

export const start = defineCommand({
  usage: 'start <objective>',
  summary: 'Start an objective, and watch it to the end',
  examples: [
    'org start "Move the API to OAuth" --budget 40 --accept "old API keys still work"',
    'org start - --detach < objective.md',
  ],
  personOnly: true,
  options: {
    budget: valueOption('Dollars to spend at most'),
    model: valueOption("The Executive's model"),
    base: valueOption('The commit to start from, instead of HEAD'),
    'red-base': switchOption('Start although the gate fails, because mending it is the objective'),
    allow: listOption('A Claude Code permission rule for every member'),
    'max-usage': valueOption('Pause at this percentage of your subscription quota'),
    ...runOptions,
  },
  async run([text], flags) {
    const bad = flags.allow?.find((rule) => !isRule(rule));
    if (bad !== undefined) throw new UsageError(`--allow is "${bad}". Give ${RULE_FORM}.`);
    const order = {
      budgetUsd: usdOf(flags.budget, '--budget'),
      model: modelOf(flags.model, '--model'),
      deadlineMs: durationOf(flags.deadline, '--deadline'),
      maxUsagePercent: percentOf(flags['max-usage'], '--max-usage'),
      base: flags.base,
      redBase: flags['red-base'],
      criteria: flags.accept ?? [],
      allow: flags.allow ?? [],
      text: await textOf(text, 'objective'),
    };
    const caller = await openCaller();
    const { startObjective } = await import('../src/commands/start.ts');
    const signal = interruption(flags);
    const started = await startObjective(caller, order, signal);
    if (!flags.json) await print([...introScreen(started), []]);
    return runObjective(caller, started.objective, flags, signal);
  },
});
