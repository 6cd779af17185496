import { expect, test } from 'vitest';
import { prerequisitesOf } from '../../../src/core/chart/tree.ts';
import { team } from '../../support/story.ts';

test('prerequisites are looked up once, and again after a replacement', () => {
  const story = team(['schema']);
  story.hire('api', 'exec', { after: ['schema'] });
  const look = () => prerequisitesOf(story.objective, story.member('api'));
  expect(look()).toBe(look());
  expect(look()).toEqual([story.member('schema')]);

  const terms = { by: 'exec', successor: 'schema-2', model: 'sonnet', note: '', digest: '' };
  story.must({ type: 'member.reassigned', member: 'schema', ...terms });
  expect(look()).toEqual([story.member('schema-2')]);
});
