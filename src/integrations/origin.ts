import { Refusal } from '../core/refusal.ts';
import { tryGit } from '../git/git.ts';

export interface Origin {
  /** Such as `https://example.com`. */
  site: string;
  path: string;
}

/** Undefined if `origin` is a folder. */
export async function readOrigin(root: string): Promise<Origin | undefined> {
  const { code, stdout } = await tryGit(root, ['config', '--get', 'remote.origin.url']);
  if (code === 0) return parseOrigin(stdout.trim());
  throw new Refusal('no-remote', 'There is no remote named origin to push to. Add it: git remote add origin <address>');
}

function parseOrigin(address: string): Origin | undefined {
  const spelledOut = address.replace(/^([^/:]{2,}):(?!\/\/)\/?/, 'ssh://$1/');
  const url = URL.canParse(spelledOut) ? new URL(spelledOut) : undefined;
  if (!url?.hostname) return undefined;
  // The port of ssh is not the port of the site.
  const site = /^https?:$/.test(url.protocol) ? url.origin : `https://${url.hostname}`;
  return { site, path: url.pathname.replace(/^\/|(\.git)?\/?$/g, '') };
}
