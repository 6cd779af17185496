import { expect, test } from 'vitest';
import { parseDuration } from '../../src/core/time.ts';
import { TIMEOUT_SECONDS } from '../../src/session-gate/hosts/host.ts';
import { afterRuling, ruleOnStop } from '../../src/session-gate/rules.ts';
import { beginSession, beginTurn, noteChanges } from '../../src/session-gate/session.ts';

const terms = { command: './verify.sh', timeoutMs: 1000, attempts: 3, flakyRetries: 0 };
const script = { name: 'verify.sh', digest: 'a' };
const sight = (tree, more = {}) => ({ head: 'h', tree, terms, configFault: null, script, unarmed: null, ...more });
const opened = () => beginTurn(beginSession(sight('t0')), sight('t0'));
const ruleAt = (session, now) => ruleOnStop(noteChanges(session, now), now, { isSkipped: false, hasPassed: false });

test('the turn after an interrupted one answers for its changes, and for its disarming', () => {
  expect(ruleAt(beginTurn(opened(), sight('t1')), sight('t1')).do).toBe('run');
  const disarmed = sight(null, { script: null, unarmed: 'verify.sh is missing' });
  expect(ruleAt(beginTurn(opened(), disarmed), disarmed).do).toBe('send-back');
});

test("what changes between turns is the session's only if it left work running in the background", () => {
  const after = (hasBackgroundWork) => {
    const idle = afterRuling(opened(), ruleAt(opened(), sight('t0')), hasBackgroundWork);
    return ruleAt(beginTurn(idle, sight('t1')), sight('t1')).do;
  };
  expect([after(false), after(true)]).toEqual(['allow', 'run']);
});

test('committing what was already there is a change', () => {
  expect(ruleAt(opened(), sight('t0', { head: 'h2' })).do).toBe('run');
});

test('a gate that was removed in an earlier turn blocks nothing, and the work is called unverified', () => {
  const gone = sight(null, { script: null, unarmed: 'verify.sh is missing' });
  const later = beginTurn({ ...beginSession(sight('t0')), hasChanged: true }, gone);
  expect(ruleAt(later, gone)).toMatchObject({ do: 'allow', notice: expect.stringContaining('UNVERIFIED') });
});

test('the Stop hook may take longer than any gate, and no longer than a timer can hold', () => {
  expect([parseDuration('24d') < TIMEOUT_SECONDS.stop * 1000, parseDuration('24d1s')]).toEqual([true, undefined]);
  expect(TIMEOUT_SECONDS.stop * 1000).toBeLessThan(2 ** 31);
});
