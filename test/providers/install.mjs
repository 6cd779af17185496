// Installs the pinned Codex and Gemini CLI here, so that the project's own `npm ci` stays light.
import { execSync } from 'node:child_process';
import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';

process.chdir(import.meta.dirname);
execSync('npm install --no-save --ignore-scripts --no-audit --no-fund', { stdio: 'inherit' });
// Their dependencies ship tests, which `npm test` would take for ours.
for (const name of readdirSync('node_modules', { recursive: true })) {
  if (name.endsWith('.test.ts')) rmSync(join('node_modules', name));
}
