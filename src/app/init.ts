// Writes a gate that passes today, from checks that it has just seen pass.

import { lstatSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { loadConfig } from '../config/load.ts';
import { type Config, DEFAULT_GATE } from '../config/schema.ts';
import type { Sandbox } from '../core/events/policy.ts';
import { oneLine } from '../core/text.ts';
import { type Candidate, type Check, candidatesOf, commandsOf, tryCheck } from '../gate/checks.ts';
import { gateEnv, runGate, SLOW_MS, type Trial, tryCommit } from '../gate/gate.ts';
import { type Attendance, inScratchCheckout } from '../gate/scratch.ts';
import { failingCopy, starterConfig, starterScript } from '../gate/starter.ts';
import { worthOf } from '../gate/untested.ts';
import { git, resolveCommit } from '../git/git.ts';
import type { Repository } from '../git/repository.ts';
import { headOf } from '../session-gate/in-place.ts';
import { refusalText } from '../session-gate/rules.ts';
import { sparingSettings } from '../setup/own-checkout.ts';
import { SetupFailure } from '../setup/parts.ts';
import { detectStacks, type Stack } from '../setup/stack.ts';
import { runGateNow } from './gate.ts';
import type { Initiation } from './init-text.ts';
import { describeMissingPrograms } from './missing-programs.ts';
import { sandboxIfItWorks } from './sandbox.ts';

interface Bench extends Repository, Required<Attendance> {
  config: Config;
  env: NodeJS.ProcessEnv;
  scratch: string;
  warn: (warning: string) => void;
}

type Findings = Pick<Initiation, 'checks' | 'setupFailure'>;

export async function initialise(repository: Repository, how: Required<Attendance>): Promise<Initiation> {
  const { checkout } = repository;
  const config = loadConfig(checkout);
  const { command } = config.verify;
  const env = await gateEnv(await headOf(checkout));
  const hookWarnings: string[] = [];
  const warn = (warning: string) => void hookWarnings.push(warning);
  const bench = { ...repository, ...how, config, env, warn, scratch: mkdtempSync(join(tmpdir(), 'org-init-')) };
  try {
    const has = (file: string) => lstatSync(join(checkout, file), { throwIfNoEntry: false }) !== undefined;
    const kept = ['org.json', 'verify.sh'].filter(has);
    const needsScript = command === DEFAULT_GATE && !has('verify.sh');
    const stacks = detectStacks(checkout);
    const missing = describeMissingPrograms(checkout, config);
    const findings = await tryWithSandbox(bench, needsScript ? candidatesOf(stacks) : [], !has('org.json'));

    const script = starterScript(findings.checks);
    if (needsScript) writeFileSync(join(checkout, 'verify.sh'), script, { flag: 'wx', mode: 0o755 });
    if (!has('org.json'))
      writeFileSync(join(checkout, 'org.json'), starterConfig(findings.sandbox === 'on'), { flag: 'wx' });
    const written = ['org.json', 'verify.sh'].filter((file) => has(file) && !kept.includes(file));

    if (command) how.tell('Running the gate');
    const run = command
      ? await sparingSettings(checkout, bench, (variables) => runGateNow(checkout, how.signal, variables))
      : null;
    const isSlow = run !== null && run.ms > SLOW_MS && config.verify.quick === null;
    return {
      stacks: [...new Set(stacks.map(({ name }) => name))],
      written,
      kept,
      ...findings,
      missing,
      worth: command ? await worthOf(checkout, command, stacks) : null,
      run,
      quick: isSlow ? { command: await quickCheckOf(bench, stacks, needsScript ? findings.checks : undefined) } : null,
      refusal: await showRefusal(bench, script),
      hookWarnings: [...new Set(hookWarnings)],
    };
  } finally {
    rmSync(bench.scratch, { recursive: true, force: true });
  }
}

/** The project's type check and linter, as far as they pass with no build. */
async function quickCheckOf(bench: Bench, stacks: Stack[], tried: Check[] | undefined): Promise<string | null> {
  const isQuick = ({ kind }: Pick<Check, 'kind'>) => kind !== 'test';
  const checks = tried ?? (await tryWithSandbox(bench, candidatesOf(stacks).filter(isQuick), false)).checks;
  return commandsOf(checks.filter((check) => isQuick(check) && !check.leftOut && !check.after)).join(' && ') || null;
}

/** A new org.json turns the sandbox on only if that costs the project neither its setup nor a check. */
async function tryWithSandbox(
  bench: Bench,
  candidates: Candidate[],
  isNew: boolean,
): Promise<Findings & Pick<Initiation, 'sandbox'>> {
  const sandbox = await sandboxIfItWorks(bench, isNew || bench.config.sandbox);
  const inside = await tryChecks(bench, candidates, sandbox);
  const faults = ({ checks, setupFailure }: Findings) =>
    checks.filter(({ leftOut }) => leftOut).length + Number(Boolean(setupFailure));
  const mayBeToBlame = sandbox && (inside.setupFailure || (sandbox.hasSrt && faults(inside) > 0));
  const outside = isNew && mayBeToBlame ? await tryChecks(bench, candidates, null) : inside;
  if (faults(outside) < faults(inside)) return { ...outside, sandbox: 'in-the-way' };
  return { ...inside, sandbox: sandbox ? 'on' : 'off' };
}

/** The gate judges commits, so a fresh checkout decides. Before the first commit there is only this one. */
async function tryChecks(bench: Bench, candidates: Candidate[], sandbox: Sandbox | null): Promise<Findings> {
  const { config, signal, tell } = bench;
  const commit = await resolveCommit(bench.checkout, 'HEAD');
  const checks: Check[] = [];
  if (!commit) {
    for (const candidate of candidates) checks.push(await tryCheck(candidate, (command) => tryHere(bench, command)));
    return { checks, setupFailure: null };
  }
  const verify = { ...config.verify, timeoutMs: config.verify.timeout, flakyRetries: 0 };
  try {
    await inScratchCheckout(
      bench,
      { commit, workspace: config.workspace, verify, sandbox, signal, tell },
      async (trial) => {
        for (const candidate of candidates) checks.push(await tryAfresh(bench, trial, candidate));
      },
    );
    return { checks, setupFailure: null };
  } catch (error) {
    if (!(error instanceof SetupFailure)) throw error;
    const untried = { after: null, leftOut: 'a fresh checkout could not be set up', tail: '', isFlaky: false };
    return {
      checks: candidates.map(({ kind, command }) => ({ kind, command, ...untried })),
      setupFailure: { outcome: error.outcome, tail: error.tail },
    };
  }
}

async function tryAfresh(bench: Bench, trial: Trial, candidate: Candidate): Promise<Check> {
  const edits = () => git(trial.checkout, ['diff', '--no-ext-diff', '--ignore-submodules', 'HEAD']);
  const run = (command: string) => {
    bench.tell(`Trying ${command}`);
    return tryCommit(trial, command);
  };
  const check = await tryCheck(candidate, run);
  if (check.kind === 'lint') {
    // It must never be run on the person's files if it is one that repairs them.
    if (check.leftOut !== null) return check;
    const linted = await edits();
    if (linted === '') return check;
    await tryCommit(trial, check.after ?? 'true');
    return linted === (await edits()) ? check : { ...check, leftOut: 'it rewrites files that git tracks' };
  }
  if (check.leftOut === null || !(await tryHere(bench, commandsOf([check]).join(' && '))).passed) return check;
  const leftOut = `it passes here, but in a fresh checkout ${oneLine(check.leftOut, 200)}. Commit what it needs, or set workspace.setup or workspace.copy in org.json`;
  return { ...check, leftOut };
}

async function showRefusal(bench: Bench, script: string): Promise<string> {
  writeFileSync(join(bench.scratch, 'verify.sh'), failingCopy(script), { mode: 0o755 });
  const failure = await tryIn(bench, bench.scratch, DEFAULT_GATE);
  return refusalText(failure, 1, Math.max(1, bench.config.verify.attempts));
}

function tryHere(bench: Bench, command: string) {
  bench.tell(`Trying ${command} in your checkout`);
  return sparingSettings(bench.checkout, bench, (variables) =>
    tryIn({ ...bench, env: { ...bench.env, ...variables } }, bench.checkout, command),
  );
}

function tryIn({ config, env, scratch, signal }: Bench, cwd: string, command: string) {
  return runGate({ command, cwd, env, timeoutMs: config.verify.timeout, log: join(scratch, 'check.log'), signal }, 0);
}
