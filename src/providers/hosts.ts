import type { Host } from '../agent/gate-host.ts';
// biome-ignore lint/style/noRestrictedImports: this is where Claude Code becomes a host
import { claudeHost } from '../harness/gate-settings.ts';
import { CODEX_HOOKS } from './codex/hooks.ts';
import { GEMINI_HOOKS } from './gemini/hooks.ts';
import { hostOf } from './shell-hooks.ts';

/** The programs whose ordinary sessions can be gated, by their name in `org gate install --host`. */
export const HOSTS = new Map<string, Host>([
  ['claude', claudeHost],
  ...[CODEX_HOOKS, GEMINI_HOOKS].map((hooks) => [hooks.name, hostOf(hooks)] as const),
]);
