// Every session gets the environment of whoever started Claude Code's daemon, so nothing of one session may leak into it.
import { plainGitEnv } from '../workspace/git-env.ts';

const SESSION_MARKER =
  /^(CLAUDECODE|AI_AGENT|CLAUDE_(PID|JOB_DIR|PROJECT_DIR|ENV_FILE|EFFORT|PLUGIN_ROOT|PLUGIN_DATA|BG_.*)|CLAUDE_CODE_(ENTRYPOINT|EXECPATH|SSE_PORT|(SESSION|CHILD|MESSAGING|STARTER|PERSONS)_.*))$/;
const MEMBER_MARKER = /^ORG_(MEMBER|OBJECTIVE|ROOT|PORT|BASE)$/;
const MEMBER_BIN = /^(?:[A-Za-z]:\\)?[^:;]*[\\/]\.org[\\/]members[\\/][^:;]*[:;]/;

function without(env: NodeJS.ProcessEnv, pattern: RegExp): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !pattern.test(name)));
}

/** The person's own environment, login and provider included, even when this runs inside a session. */
export function personalEnv(): NodeJS.ProcessEnv {
  const env = plainGitEnv(without(without(process.env, SESSION_MARKER), MEMBER_MARKER));
  // Windows spells it Path, and only process.env itself ignores case. Given both, a child gets PATH.
  return { ...env, PATH: process.env.PATH?.replace(MEMBER_BIN, '') };
}

/** For `claude` itself, or the person's own later sessions would inherit `ORG_*`. */
export function claudeEnv(): NodeJS.ProcessEnv {
  return without(personalEnv(), /^ORG_/);
}
