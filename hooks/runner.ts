import { findMember, findObjective } from '../src/chart/tree.ts';
import { openJournal } from '../src/journal/open.ts';
import { DIALECTS } from '../src/providers/dialects.ts';
import { Runner } from '../src/providers/turns/runner.ts';

const [id = '', name = '', root = '', mail = ''] = process.argv.slice(2);
const journal = openJournal(root);
const objective = findObjective(journal.state, id);
const member = objective && findMember(objective, name);
const dialect = DIALECTS.find((candidate) => candidate.name === member?.provider);
if (objective && member && dialect) {
  const runner = new Runner(dialect, root, journal, { objective, member });
  process.on('SIGTERM', () => runner.halt());
  void runner.run(mail);
}
