import { once } from 'node:events';
import { statSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { isWindows, PRIVATE_MODE } from '../support/platform.ts';
import { createMachine, launchOrg } from './machine.ts';

test('only its own page, with the token, gets data or gives orders', async () => {
  const machine = createMachine();
  const shop = machine.project('shop');
  shop.start('prices', 'A private objective');
  const { address, origin, port, token } = await machine.serve();
  const statusOf = async (path: string, headers = {}) => {
    const [response] = await once(get(`${origin}${path}`, { headers }), 'response');
    response.destroy();
    return response.statusCode;
  };
  const authorization = `Bearer ${token}`;

  expect(address).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/#token=[\w-]{43}$/);
  for (const view of ['overview', 'changes', 'objective', 'member', 'patch', 'funding']) {
    expect(await statusOf(`/api/${view}`)).toBe(401);
    expect(await statusOf(`/api/${view}?token=${token}`, { authorization: `${authorization}x` })).toBe(401);
  }
  expect(await statusOf('/api/overview', { authorization })).toBe(200);
  expect(await statusOf('/api/overview', { authorization, host: `localhost:${port}` })).toBe(200);
  for (const host of [`example.test:${port}`, `localhost.example.test:${port}`]) {
    expect(await statusOf('/', { host })).toBe(403);
    expect(await statusOf('/api/overview', { authorization, host })).toBe(403);
  }

  const body = JSON.stringify({ do: 'pause', project: shop.key, objective: 'prices' });
  const post = async (headers) => (await fetch(`${origin}/api/orders`, { method: 'POST', body, headers })).status;
  expect(await post({ origin })).toBe(401);
  for (const other of ['http://example.test', 'http://127.0.0.1:1', 'null']) {
    expect(await post({ authorization, origin: other })).toBe(403);
  }
  expect(shop.events('objective.paused')).toEqual([]);
  expect(await post({ authorization, origin })).toBe(200);
  expect(shop.events('objective.paused')).toHaveLength(1);

  const page = await fetch(origin);
  const policy = page.headers.get('content-security-policy');
  expect(policy).toMatch(/default-src 'none'; script-src 'self';.*frame-ancestors 'none'/);
  expect(policy).not.toMatch(/unsafe|\*|http/);
  expect(page.headers.get('cache-control')).toBe('no-store');
  expect(await page.text()).not.toMatch(new RegExp(`private|${token}`));
});

test('the token is private and outlives the server, and a port in use says what to do', async () => {
  const machine = createMachine();
  const first = await machine.serve();
  expect(statSync(join(machine.home, 'dashboard-token')).mode & 0o777).toBe(PRIVATE_MODE);

  const clash = await launchOrg(machine.env, ['dashboard', '--port', first.port]).exited;
  expect(clash.code).toBe(1);
  expect(clash.stderr).toMatch(/is in use.*--address.*--port 0/);
  expect(await launchOrg(machine.env, ['dashboard', '--address', '--port', first.port]).firstLine).toBe(first.address);
  expect((await first.get('overview')).projects).toEqual([]);

  // Windows ends a process outright, with no signal to handle.
  expect((await first.end()).code).toBe(isWindows ? null : 0);
  expect((await machine.serve()).token).toBe(first.token);
});

test('a member may not run it or learn its address, and a bad port is a usage error', async () => {
  const { env } = createMachine();

  const asMember = await launchOrg({ ...env, ORG_MEMBER: 'api' }, ['dashboard', '--address']).exited;
  const badPort = await launchOrg(env, ['dashboard', '--port', '70000']).exited;

  expect(asMember).toEqual({ code: 1, stderr: expect.stringContaining('Only the person') });
  expect(badPort).toEqual({ code: 2, stderr: expect.stringContaining('up to 65535') });
});
