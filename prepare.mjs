// What npm runs after `npm ci`, before `npm pack`, and in its clone of a git URL: the build.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';

process.chdir(import.meta.dirname);

const { npm_execpath: npm, npm_config_global, npm_config_location, npm_config_install_links } = process.env;
const isGlobal = npm_config_global === 'true' || npm_config_location === 'global';

// For a global install, npm's own step that should fetch the build tools runs globally too, and fetches none.
if (isGlobal && !existsSync('node_modules/esbuild')) {
  // Without the flag npm links to its temporary clone, deletes that, and reports success.
  if (process.env._PACOTE_NO_PREPARE_ && npm_config_install_links !== 'true') {
    console.error('A global install from a git URL needs --install-links. Run the same command again with that flag.');
    process.exit(1);
  }
  const here = ['--global=false', '--location=project', `--prefix=${import.meta.dirname}`];
  const quietly = ['--ignore-scripts', '--no-audit', '--no-fund'];
  execFileSync(process.execPath, [npm, 'ci', '--include=dev', ...here, ...quietly], { stdio: 'inherit' });
}

await import('./build.mjs');
