import { afterEach, expect, test, vi } from 'vitest';
import { claudeEnv } from '../../src/harness/environment.ts';

afterEach(() => vi.unstubAllEnvs());

test("claude gets the person's provider settings, and nothing of the session that org was started in", () => {
  const provider = { CLAUDE_CODE_USE_BEDROCK: '1', AWS_PROFILE: 'work', ANTHROPIC_API_KEY: 'made-up' };
  const session = { CLAUDECODE: '1', CLAUDE_CODE_SESSION_ID: 'outer', CLAUDE_JOB_DIR: '/job', ORG_MEMBER: 'api' };
  const PATH = '/shop/.org/members/work/api/bin:/usr/bin';
  for (const [name, value] of Object.entries({ ...provider, ...session, PATH })) vi.stubEnv(name, value);

  const env = claudeEnv();

  expect(env).toMatchObject({ ...provider, PATH: '/usr/bin' });
  expect(Object.keys(session).filter((name) => name in env)).toEqual([]);
});

test.each([
  [String.raw`C:\shop\.org\members\work\api\bin;C:\Windows;D:\git`, String.raw`C:\Windows;D:\git`],
  [String.raw`C:\Windows;D:\git`, String.raw`C:\Windows;D:\git`],
])("a member's own folder is taken off the Windows PATH %s", (path, personal) => {
  vi.stubEnv('PATH', path);
  expect(claudeEnv().PATH).toBe(personal);
});
