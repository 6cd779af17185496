// Claude Code's Bash sandbox, as a member gets it.

import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Seat } from '../../core/chart/chart.ts';
import type { Sandbox } from '../../core/events/policy.ts';
import { placeReadable } from '../../git/placeholders.ts';
import { gitDirOf, memberFolder, orgFolder, worktreeOf } from '../../install/places.ts';
import { cacheFolder, newsFolder, requestFolder } from '../../install/sandbox-places.ts';
import { isWorkerRoot } from '../../install/worker-places.ts';
import { writeWhole } from '../../os/whole.ts';
import { cacheEnv } from '../../sandbox/caches.ts';
import { relayScript } from '../../sandbox/local-ports.ts';
import { openWorkBranches, shutInCheckout, shutInRepository, writeExcludes } from '../../sandbox/repository.ts';
import { mergeRules } from '../../sandbox/rules.ts';
import { ownSandbox } from './own-sandbox.ts';

/** By default a command runs outside if the sandbox's programs are missing, or if the model asks. */
export const ALWAYS_SANDBOXED = {
  enabled: true,
  failIfUnavailable: true,
  allowUnsandboxedCommands: false,
  autoAllowBashIfSandboxed: true,
};

/** What a member's settings file gains. */
export interface SandboxSettings {
  sandbox?: object;
  allow: string[];
  env: Record<string, string>;
}

/** Makes the folders and files that the sandbox opens. `env` is the member's environment so far. */
export async function sandboxSettings(root: string, seat: Seat, env: Record<string, string>): Promise<SandboxSettings> {
  const { id, home, policy } = seat.objective;
  if (!policy.sandbox) return { allow: [], env, ...(policy.sandbox === null && { sandbox: { enabled: false } }) };
  const excludes = join(memberFolder(root, seat), 'excludes');
  mkdirSync(requestFolder(root, seat), { recursive: true, mode: 0o700 });
  placeReadable(worktreeOf(root, seat));
  await Promise.all([openWorkBranches(root, id), writeExcludes(root, excludes)]);
  return {
    sandbox: await rulesOf(root, seat, policy.sandbox),
    // With only autoAllowBashIfSandboxed, it would still ask about loops, variables and `&`.
    allow: ['Bash'],
    env: {
      ...withGitSetting(env, 'core.excludesFile', excludes),
      ...cacheEnv(cacheFolder(root, home)),
      ...relayEnv(join(memberFolder(root, seat), 'relays.sh'), policy.sandbox),
    },
  };
}

async function rulesOf(root: string, seat: Seat, { domains, write }: Sandbox): Promise<object> {
  const { checkout, home, policy } = seat.objective;
  const news = policy.fleet ? [newsFolder(root, home)] : [];
  for (const folder of news) mkdirSync(folder, { recursive: true, mode: 0o700 });
  const rules = mergeRules({ network: { allowLocalBinding: true } }, ownSandbox(checkout, worktreeOf(root, seat)), {
    filesystem: {
      allowWrite: [requestFolder(root, seat), cacheFolder(root, home), ...news, ...write],
      denyWrite: [
        orgFolder(root),
        ...(isWorkerRoot(root) ? [gitDirOf(root)] : []),
        ...shutInCheckout(worktreeOf(root, seat)),
        ...(await shutInRepository(root)),
      ],
    },
    network: { allowedDomains: domains },
  });
  return {
    ...rules,
    // Any other host is refused at once, as nobody is there to be asked.
    network: { ...rules.network, strictAllowlist: true },
    ...ALWAYS_SANDBOXED,
  };
}

/** Claude Code runs the file in this variable before each command, inside the sandbox. */
function relayEnv(path: string, { domains }: Sandbox): Record<string, string> {
  const script = relayScript(domains);
  if (script) writeWhole(path, script);
  return script ? { CLAUDE_ENV_FILE: path } : {};
}

function withGitSetting(env: Record<string, string>, key: string, value: string): Record<string, string> {
  const n = Number(env.GIT_CONFIG_COUNT ?? 0);
  return { ...env, GIT_CONFIG_COUNT: String(n + 1), [`GIT_CONFIG_KEY_${n}`]: key, [`GIT_CONFIG_VALUE_${n}`]: value };
}
