import { openTurn } from '../src/agent/turn.ts';
import { DIALECTS } from '../src/providers/dialects.ts';
import { Runner } from '../src/providers/turns/runner.ts';

const [id = '', name = '', root = '', mail = ''] = process.argv.slice(2);
const turn = openTurn(root, id, name);
const dialect = DIALECTS.find((candidate) => candidate.name === turn?.seat.member.provider);

if (turn && dialect) {
  const runner = new Runner(dialect, turn);
  process.on('SIGTERM', () => runner.halt());
  void runner.run(mail);
}
