// The stand-alone gate's hooks in Claude Code's local settings. Everything else in that file is the person's.
import { join } from 'node:path';
import * as v from 'valibot';
import { parseJson } from '../config/json-file.ts';
import { readIfPresent } from '../files/whole.ts';
import { Refusal } from '../refusal.ts';

const ENTRY = 'gate-claude.cjs';

/** Claude Code reads this file at the main checkout, from every subfolder and worktree. */
export const GATE_SETTINGS = '.claude/settings.local.json';

/**
 * A hook that times out lets the turn end, so the gate has to keep its own time. The one for Stop is above the
 * longest `verify.timeout`, which can then be changed without installing again.
 */
export const GATE_TIMEOUT_SECONDS = { SessionStart: 120, UserPromptSubmit: 120, Stop: 2_100_000 };

const Group = v.looseObject(
  { hooks: v.array(v.looseObject({ args: v.optional(v.unknown()) }, 'an object'), 'a list of hooks') },
  'an object with a list of hooks',
);
const HOOKS_FORM = 'an object from event name to list';
const Hooks = v.record(v.string(), v.array(Group, 'a list'), HOOKS_FORM);
const Settings = v.looseObject({ hooks: v.optional(Hooks) }, 'an object');
type Settings = v.InferOutput<typeof Settings>;
type Groups = v.InferOutput<typeof Group>[];

export function isGateInstalled(root: string): boolean {
  return readIfPresent(join(root, GATE_SETTINGS))?.includes(ENTRY) ?? false;
}

export function isInSession(): boolean {
  return Boolean(process.env.CLAUDECODE);
}

export function withGate(text: string, source: string, runtime: string, flags: string[]): object {
  const settings = withoutGate(text, source);
  const hooks = { ...settings.hooks };
  for (const [event, timeout] of Object.entries(GATE_TIMEOUT_SECONDS)) {
    const hook = { type: 'command', command: process.execPath, args: [join(runtime, ENTRY), ...flags], timeout };
    hooks[event] = [...(hooks[event] ?? []), { hooks: [hook] }];
  }
  return { ...settings, hooks };
}

export function withoutGate(text: string, source: string): Settings {
  return withoutHooks(text, source, ({ args }) => Array.isArray(args) && String(args[0]).endsWith(ENTRY));
}

export function withoutHooks(
  text: string,
  source: string,
  isOurs: (hook: Record<string, unknown>) => boolean,
): Settings {
  const settings = readSettings(text, source);
  const events = Object.entries(settings.hooks ?? {}).flatMap(([event, groups]): [string, Groups][] => {
    const kept = groups.flatMap((group) => {
      const hooks = group.hooks.filter((hook) => !isOurs(hook));
      return hooks.length === 0 && group.hooks.length > 0 ? [] : [{ ...group, hooks }];
    });
    return kept.length === 0 && groups.length > 0 ? [] : [[event, kept]];
  });
  return { ...settings, hooks: events.length > 0 ? Object.fromEntries(events) : undefined };
}

export function gateWarnings(text: string, source: string): string[] {
  const isOff = readSettings(text, source).disableAllHooks === true;
  return isOff ? [`${source} sets disableAllHooks, so the gate will not run. Remove that key.`] : [];
}

/** Parsing gives the message for a bad file. What it returns has its keys in another order, so that is not used. */
function readSettings(text: string, source: string): Settings {
  if (!text.trim()) return {};
  parseJson(text, Settings, source);
  const settings: unknown = JSON.parse(text);
  v.assert(Settings, settings);
  if (Array.isArray(settings.hooks)) {
    throw new Refusal('bad-value', `${source}: "hooks" is a list. Make it ${HOOKS_FORM}.`);
  }
  return settings;
}
