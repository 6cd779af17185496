#!/usr/bin/env node
import yargs from 'yargs';
import { hasCode, messageOf, Refusal, UsageError } from '../src/refusal.ts';
import { plain } from '../src/text/prose.ts';
import { COMMANDS } from './commands.ts';
import { EXIT, shieldText } from './support/command.ts';
import { printJson } from './support/terminal.ts';

const args = shieldText(process.argv.slice(2));
const named = COMMANDS.find(({ name }) => name === args[0]);

// The reader has seen enough, as with `org log | head`.
process.stdout.on('error', (error) => process.exit(hasCode(error, 'EPIPE') ? EXIT.ok : EXIT.refused));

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

for (const command of named ? [named] : COMMANDS) command.register(cli);

try {
  await cli.parseAsync();
} catch (error) {
  const refusal = asRefusal(error);
  console.error(plain(refusal.message));
  if (args.includes('--json')) printJson({ error: { code: refusal.code, message: refusal.message } });
  process.exitCode = refusal instanceof UsageError ? EXIT.usage : EXIT.refused;
}

/** The system's own errors are the machine's state, and get a message. Anything else is a bug, and keeps its stack. */
function asRefusal(error: unknown): Refusal {
  if (error instanceof Refusal) return error;
  if (error instanceof Error && error.name === 'AbortError') {
    return new Refusal('interrupted', 'Interrupted. Nothing was started.');
  }
  if (error instanceof Error && 'syscall' in error) {
    return new Refusal(
      'system',
      `${messageOf(error)}. Check that path, its permissions and the free space, then try again.`,
    );
  }
  throw error;
}
