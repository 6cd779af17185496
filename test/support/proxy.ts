// Stands between Claude Code and the scripted model, to add the headers that a subscription's replies carry.
import { once } from 'node:events';
import { createServer, request } from 'node:http';
import type { AddressInfo } from 'node:net';
import { onTestFinished } from 'vitest';

/** Returns the address to use in place of `modelUrl`. `headers` is asked for each reply. */
export async function addingHeaders(modelUrl: string, headers: () => Record<string, string>): Promise<string> {
  const server = createServer((incoming, outgoing) => {
    const onward = request(modelUrl + incoming.url, { method: incoming.method, headers: incoming.headers }, (reply) => {
      reply.pipe(outgoing.writeHead(reply.statusCode ?? 500, { ...headers(), ...reply.headers }));
    });
    incoming.pipe(onward.on('error', () => outgoing.destroy()));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}
