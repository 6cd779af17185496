// An npm registry on loopback that serves this checkout's node_modules, so that installing needs no network or cache.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { basename, dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';

/** Hundreds of megabytes that the build does not use. Only their package.json is served. */
const HOLLOW = /claude-code|biomejs|typescript|playwright|rolldown|lightningcss/;

export async function startRegistry() {
  const lock = JSON.parse(readFileSync('package-lock.json', 'utf8'));
  const folders = Object.keys(lock.packages).filter((folder) => folder && existsSync(folder));

  const server = createServer((request, response) => {
    const wanted = decodeURIComponent(request.url ?? '').slice(1);
    const packed = folders.find((folder) => wanted === `${folder}.tgz`);
    if (packed) {
      const content = join(basename(packed), HOLLOW.test(packed) ? 'package.json' : '');
      spawn('tar', ['-cf', '-', '--exclude=node_modules', content], { cwd: dirname(packed) }).stdout.pipe(response);
      return;
    }
    const versions = folders
      .filter((folder) => folder.endsWith(`node_modules/${wanted}`))
      .map((folder) => ({ ...lock.packages[folder], name: wanted, dist: { tarball: `${url}/${folder}.tgz` } }));
    response.writeHead(versions.length > 0 ? 200 : 404, { 'content-type': 'application/json' });
    response.end(JSON.stringify({ name: wanted, versions: Object.fromEntries(versions.map((v) => [v.version, v])) }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  onTestFinished(() => void server.close().closeAllConnections());

  for (const entry of Object.values<{ integrity?: string }>(lock.packages)) delete entry.integrity;
  /** `lockfile` is the project's without its checksums, which packages that are packed afresh cannot match. */
  return { url, lockfile: JSON.stringify(lock) };
}
