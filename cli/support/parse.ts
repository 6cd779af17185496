import yargs, { type Argv } from 'yargs';
import { UsageError } from '../../src/core/refusal.ts';
import type { Call, Command } from './command.ts';
import { stdout } from './stdout.ts';

/** Undefined if yargs has answered by itself, with help, the version or completions. */
export function parse(args: string[], commands: Command[]): Call | undefined {
  const named = commands.find(({ name }) => name === args[0]) ?? choose(args, commands);
  return named?.parseWith(parserOf(args, `org ${named.name}`));
}

/** For a line that does not start with a command's name. */
function choose(args: string[], commands: Command[]): Command | undefined {
  const cli = parserOf(args, 'org')
    .usage('org <command>\n\nRuns Claude Code sessions as an organisation. To see it at no cost: org demo')
    .completion('completion', 'Print a completion script for bash or zsh')
    .command('$0', false, {}, ({ _: [word] }) => {
      // yargs has printed the script, and comes here too.
      if (word === 'completion') return;
      const problem =
        word === undefined ? 'Name a command, such as: org start "<objective>".' : `"${word}" is not a command.`;
      throw new UsageError(`${problem} See \`org --help\`.`);
    });
  const chosen: Command[] = [];
  for (const command of commands) command.register(cli, () => void chosen.push(command));
  cli.parse();
  return chosen[0];
}

function parserOf(args: string[], invocation: string): Argv {
  return yargs(args)
    .scriptName('org')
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
    .wrap(Math.min(110, stdout().columns || 110))
    .exitProcess(false)
    .fail((message, error) => {
      if (error && error.name !== 'YError') throw error;
      throw new UsageError(
        `${message ?? error.message}. See \`${invocation} --help\`. Text that starts with a dash goes after --.`,
      );
    });
}
