import { messageOf, Refusal, UsageError } from '../../src/core/refusal.ts';
import { plain } from '../../src/core/text.ts';
import { type Call, type Command, EXIT, shieldText } from './command.ts';
import { printJson } from './terminal.ts';

type Commands = Map<string, () => Promise<Command>>;

/** Runs this process's command line. */
export async function main(commands: Commands): Promise<void> {
  const args = shieldText(process.argv.slice(2));
  try {
    const named = await commands.get(args[0] ?? '')?.();
    const call = named?.parsePlain(args) ?? (await parseFully(args, named, commands));
    await call?.();
  } catch (error) {
    const refusal = asRefusal(error);
    console.error(plain(refusal.message));
    if (args.includes('--json')) printJson({ error: { code: refusal.code, message: refusal.message } });
    process.exitCode = refusal instanceof UsageError ? EXIT.usage : EXIT.refused;
  }
}

async function parseFully(args: string[], named: Command | undefined, commands: Commands): Promise<Call | undefined> {
  const { parse } = await import('./parse.ts');
  return parse(args, named ? [named] : await Promise.all([...commands.values()].map((load) => load())));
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
