// Installs the pinned Codex and Gemini CLI here, so that the project's own `npm ci` stays light.
import { execSync } from 'node:child_process';

execSync('npm install --no-save --ignore-scripts --no-audit --no-fund', { cwd: import.meta.dirname, stdio: 'inherit' });
