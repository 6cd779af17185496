// Claude Code's permission rules, and what a member is told when it meets one.
import { oneLine, shellWord } from '../text/prose.ts';
import { describeCall, EDITING_TOOLS, fileOf, inputOf, SHELL_TOOLS } from './tools.ts';

export const PERMISSION_MODES = ['acceptEdits', 'default', 'dontAsk', 'auto', 'bypassPermissions'] as const;
export const RULE_FORM = 'a Claude Code rule such as "Bash(curl *)" or "WebFetch"';

const FILE_TOOLS = ['Read', 'Glob', 'Grep', ...EDITING_TOOLS];

/** Nothing here reaches a remote, another branch, or the stash that all worktrees share. */
const LOCAL_GIT = [
  ...['status', 'diff', 'log', 'show', 'blame', 'grep', 'ls-files', 'rev-parse', 'merge-base'],
  ...['add', 'rm', 'mv', 'commit', 'restore', 'reset', 'clean', 'apply', 'merge', 'cherry-pick', 'revert'],
  ...['checkout --', 'checkout --ours', 'checkout --theirs'],
];

/** Nobody is there to answer a question, and `org` does its own messaging, scheduling and worktrees. */
export const DISALLOWED_TOOLS = [
  ...['AskUserQuestion', 'EnterPlanMode', 'ExitPlanMode', 'EnterWorktree', 'ExitWorktree'],
  ...['SendMessage', 'ListAgents', 'TeamCreate', 'PushNotification', 'Workflow', 'ReportFindings'],
  ...['ScheduleWakeup', 'CronCreate', 'CronDelete', 'CronList', 'RemoteTrigger'],
];

export function rulesFor(commands: string[]): string[] {
  return SHELL_TOOLS.flatMap((tool) => commands.map((command) => `${tool}(${command} *)`)).filter(isRule);
}

export const ALWAYS_ALLOWED = rulesFor(['org', ...LOCAL_GIT.map((verb) => `git ${verb}`)]);
export const ALWAYS_DENIED = rulesFor(['git push']);

/** Claude Code skips a rule that it cannot read, and tells a background session nothing. */
export function isRule(rule: string): boolean {
  const [, tool, pattern] = /^([A-Z]\w*)(?:\((.*\S.*)\))?$/.exec(rule) ?? [];
  if (!tool) return /^mcp__[\w-]+$|^mcp__[\w-]+__[\w*-]+$/.test(rule);
  if (pattern === undefined || pattern === '*') return true;
  const bare = pattern.replaceAll('\\\\', '');
  const mixesEscapes = /\\[()]/.test(bare) && /(?<!\\)[()]/.test(bare);
  // A no-break space, pasted from a web page, would match no command.
  if (SHELL_TOOLS.includes(tool) && pattern.includes('\u00a0')) return false;
  if (bare.endsWith('\\') || mixesEscapes) return false;
  if (tool === 'WebFetch') return /^domain:[^/\s]+$/.test(pattern);
  if (tool === 'WebSearch') return !/[*?]/.test(pattern);
  // `:*` ends a command's prefix, and means nothing elsewhere.
  return !(FILE_TOOLS.includes(tool) ? /:\*/ : /^:\*|:\*./).test(pattern);
}

export interface Denial {
  what: string;
  /** The rule that would have allowed it. Empty if none would. */
  rule: string;
  advice: string;
}

const HEREDOC_ADVICE = `org: denied. org itself is allowed, but not with $, backticks or a VAR= prefix, or beside a command that is not. Run it alone, and give free text as - with a quoted heredoc:
org report done - <<'EOF'
any text at all
EOF`;

/** Claude Code will not vouch for a heredoc with JSON in it, though a quoted one is only text to the shell. */
export function isOrgWithHeredoc(tool: string, input: unknown): boolean {
  const [first = '', ...rest] = (inputOf(input).command ?? '').trimEnd().split('\n');
  const delimiter = /^org(?: [\w./-]+)+ << ?'(\w+)'$/.exec(first)?.[1];
  return tool === 'Bash' && delimiter !== undefined && rest.length > 0 && rest.indexOf(delimiter) === rest.length - 1;
}

export function denialOf(tool: string, input: unknown, suggestions: string[], isReviewer = false): Denial {
  const { command = '', url } = inputOf(input);
  const what = command ? oneLine(command, 200) : describeCall(tool, input);
  const [program] = programOf(suggestions[0] ?? command);
  if (program === 'org' || (suggestions.length === 0 && /^\s*(\w+=\S*\s+)*org\s/.test(command))) {
    return { what, rule: '', advice: HEREDOC_ADVICE };
  }
  const rule = command
    ? `${tool}(${programOf(suggestions[0] ?? command).join(' ')} *)`
    : ruleForTool(tool, url, fileOf(input));
  const lastResort = isReviewer
    ? 'judge from the code and the gate, and say so in a --finding'
    : `org report blocked ${shellWord(`I need ${rule} to …`)}`;
  const advice = `org: denied, because nobody is here to approve it. Do not rephrase it. Use an allowed way, inside your worktree, or if there is none: ${lastResort}`;
  return { what, rule, advice };
}

/** `curl`; but `git fetch` or `sh seed.sh`, where allowing the program would allow far more than was asked. */
function programOf(command: string): string[] {
  const [program = '', verb = ''] = command
    .trim()
    .replace(/^(\w+=\S*\s+)+/, '')
    .replace(/:\*$/, '')
    .split(/\s+/);
  const hasVerbs =
    /^(git|npm|npx|pnpm|yarn|cargo|go|docker|gh|pip3?|uv|make)$/.test(program) && /^\w[\w:-]*$/.test(verb);
  const runsScript = /^((ba|z)?sh|node|python3?|ruby|perl)$/.test(program) && /^[\w./][\w./-]*$/.test(verb);
  return hasVerbs || runsScript ? [program, verb] : [program.replace(/[()]/g, '').slice(0, 60)];
}

function ruleForTool(tool: string, url: string | undefined, file: string | undefined): string {
  if (url && URL.canParse(url)) return `${tool}(domain:${new URL(url).hostname})`;
  return file ? `${tool === 'Read' ? 'Read' : 'Edit'}(/${oneLine(posixForm(file), 300)})` : tool;
}

/** Claude Code matches `C:\work\a.txt` as `/c/work/a.txt`. */
function posixForm(file: string): string {
  const drive = /^([a-z]):[\\/]/i.exec(file)?.[1];
  return drive ? `/${drive.toLowerCase()}${file.slice(2).replaceAll('\\', '/')}` : file;
}
