import { expect, test } from 'vitest';
import { onSessionStart } from '../../../src/agents/claude/hooks/session.ts';
import { scratchRepository } from '../../support/ground.ts';
import { Story } from '../../support/story.ts';

test('a session that starts afresh after its first prompt is given its task again', () => {
  const [{ path: root }, story] = [scratchRepository(), new Story()];
  const turn = { root, seat: story.seat('exec'), record: (fact) => !story.add({ ...fact, member: 'exec' }) };
  const contextAt = (source: string) =>
    onSessionStart.handle(turn, { session_id: 'one', transcript_path: 'one', source }).hookSpecificOutput
      .additionalContext;

  story.must({ type: 'launch.requested', member: 'exec' });
  expect(contextAt('startup')).toBeUndefined();
  story.must({ type: 'turn.started', member: 'exec' });
  expect(contextAt('resume')).toBeUndefined();
  expect(contextAt('startup')).toMatch(/^org member: exec\n.*Build it/s);
});
