// Bundles the command, the supervisor, the hooks and the dashboard's page into dist/, which then needs nothing but Node.
import { createHash } from 'node:crypto';
import { chmodSync, cpSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { build } from 'esbuild';

process.chdir(import.meta.dirname);

const filesIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .map((name) => join(folder, name))
    .filter((path) => statSync(path).isFile());

const inputs = ['package.json', 'build.mjs', ...['cli', 'src', 'hooks', 'roles'].flatMap(filesIn)].sort();
const buildId = inputs.reduce((hash, path) => hash.update(readFileSync(path)), createHash('sha256')).digest('hex');
const { version } = JSON.parse(readFileSync('package.json', 'utf8'));
const define = { VERSION: JSON.stringify(version), BUILD_ID: JSON.stringify(buildId.slice(0, 10)) };
const common = { bundle: true, platform: 'node', target: 'node20', outdir: 'dist', logLevel: 'warning' };

rmSync('dist', { recursive: true, force: true });
await Promise.all([
  build({
    ...common,
    define,
    entryPoints: { org: 'cli/org.ts', supervisor: 'src/supervisor/main.ts' },
    format: 'esm',
    splitting: true,
    // proper-lockfile is CommonJS.
    banner: {
      js: "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);",
    },
  }),
  // A hook runs around every tool call, and CommonJS starts fastest.
  build({
    ...common,
    define: { ...define, 'import.meta.dirname': '__dirname' },
    entryPoints: [...filesIn('hooks'), 'src/process/guard.ts'].map((path) => ({
      in: path,
      out: basename(path, '.ts'),
    })),
    format: 'cjs',
    outExtension: { '.js': '.cjs' },
    minifyWhitespace: true,
    minifySyntax: true,
  }),
  build({
    ...common,
    entryPoints: ['main.tsx', 'main.css', 'index.html', 'icon.svg'].map((name) => `src/dashboard/page/${name}`),
    loader: { '.html': 'copy', '.svg': 'copy' },
    outdir: 'dist/page',
    platform: 'browser',
    target: 'es2023',
    format: 'esm',
    minify: true,
  }),
]);
cpSync('roles', 'dist/roles', { recursive: true });
writeFileSync('dist/package.json', '{ "type": "module" }\n');
chmodSync('dist/org.js', 0o755);
