import yargs from 'yargs';
import { UsageError } from '../../src/refusal.ts';
import type { Call, Command } from './command.ts';

/** Undefined if yargs has answered by itself, with help, the version or completions. */
export async function parse(args: string[], commands: Command[]): Promise<Call | undefined> {
  const named = commands.find(({ name }) => name === args[0]);
  const cli = yargs(args)
    .scriptName('org')
    .usage('org <command>\n\nRuns Claude Code sessions as an organisation. To see it at no cost: org demo')
    .parserConfiguration({
      'parse-numbers': false,
      'parse-positional-numbers': false,
      'dot-notation': false,
      'camel-case-expansion': false,
      'boolean-negation': false,
    })
    .locale('en')
    .option('json', { type: 'boolean', describe: 'Answer in JSON' })
    .version(VERSION)
    .alias('help', 'h')
    .strictOptions()
    .completion('completion', 'Print a completion script for bash or zsh')
    .wrap(Math.min(110, process.stdout.columns || 110))
    .exitProcess(false)
    .fail((message, error) => {
      if (error && error.name !== 'YError') throw error;
      throw new UsageError(
        `${message ?? error.message}. See \`org ${named ? `${named.name} ` : ''}--help\`. Text that starts with a dash goes after --.`,
      );
    })
    .command('$0', false, {}, ({ _: [word] }) => {
      const problem =
        word === undefined ? 'Name a command, such as: org start "<objective>".' : `"${word}" is not a command.`;
      throw new UsageError(`${problem} See \`org --help\`.`);
    });

  let call: Call | undefined;
  for (const command of named ? [named] : commands) {
    command.register(cli, (parsed) => {
      call = parsed;
    });
  }
  await cli.parseAsync();
  return call;
}
