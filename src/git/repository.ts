import { existsSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { Refusal } from '../core/refusal.ts';
import { lastLines } from '../core/text.ts';
import { journalPath } from '../install/places.ts';
import type { Outcome } from '../os/run.ts';

export interface Repository {
  /** The main checkout, which holds `.org`. */
  root: string;
  /** The checkout that the command was run in. It may be a worktree. */
  checkout: string;
}

export async function findRepository(cwd: string): Promise<Repository> {
  const known = existsSync(cwd) && knownRootAround(realpathSync(cwd));
  return known ? { root: known, checkout: known } : askGit(cwd);
}

/**
 * Starting git is a large part of what a command costs. It is not needed in a main checkout where `org` has run, if that
 * is this user's own: whether to trust another's is for git's `safe.directory` to say.
 */
function knownRootAround(folder: string): string | undefined {
  const statOf = (path: string) => (existsSync(path) ? statSync(path) : undefined);
  const dotGit = statOf(join(folder, '.git'));
  if (!dotGit) return dirname(folder) === folder ? undefined : knownRootAround(dirname(folder));
  // Neither a linked worktree nor a bare repository has an index there.
  const signs = [dotGit, ...[folder, join(folder, '.git', 'index'), journalPath(folder)].map(statOf)];
  return signs.every((stats) => stats && stats.uid === process.getuid?.()) ? folder : undefined;
}

async function askGit(cwd: string): Promise<Repository> {
  const args = ['rev-parse', '--path-format=absolute', '--show-toplevel', '--git-common-dir', '--git-dir'];
  const { code, stdout, stderr } = await tryGit(cwd, args);
  const [checkout, commonDir, gitDir] = stdout.split('\n');
  if (code !== 0 || !checkout || !commonDir) {
    const message = /not a git repository/.test(stderr)
      ? `${cwd} is not in a git repository. Go to one, or make one here with: git init`
      : `git cannot use ${cwd}:\n${lastLines(stderr, 5)}\nRun org from a checkout of your project.`;
    throw new Refusal('no-repository', message);
  }
  const root = realpathSync(gitDir === commonDir ? checkout : await mainCheckoutOf(commonDir));
  // Git prints forward slashes on Windows too, and the two paths are compared.
  return { root, checkout: resolve(checkout) };
}

/** A submodule's folder names its checkout, and a bare repository has none. */
async function mainCheckoutOf(commonDir: string): Promise<string> {
  if (basename(commonDir) === '.git') return dirname(commonDir);
  const { stdout } = await tryGit(commonDir, ['config', '--file', 'config', 'core.worktree']);
  return resolve(commonDir, stdout.trim());
}

/** Loaded late, as Node is slow to load what starts a program. */
async function tryGit(cwd: string, args: string[]): Promise<Outcome> {
  return (await import('./git.ts')).tryGit(cwd, args, { env: { LC_ALL: 'C' } });
}
