// Machines as network namespaces, each with one cable to NATS and one to the model. Those two are in the test's own
// namespace, which `npm run soak:fleet` makes, so nothing is added to the computer's network.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { pipeline } from 'node:stream';
import { onTestFinished } from 'vitest';

export const ADDRESSES = { nats: '10.77.0.1', model: '10.77.0.2' };
export const MODEL_URL = `http://${ADDRESSES.model}`;

const ip = (words: string) => execFileSync('ip', words.split(' '), { encoding: 'utf8' }).trim();
const linksHere = (): string[] => JSON.parse(ip('-json link')).map(({ ifname }) => ifname);

export type Network = ReturnType<typeof makeNetwork>;

export function makeNetwork(machines: string[]) {
  // Only in a new namespace is even loopback down.
  if (ip('link show up') !== '')
    throw new Error('This needs a new network namespace. Run npm run soak:fleet, as root.');
  const spaceOf = (machine: string) => `org-soak-${process.pid}-${machine}`;
  const spaces = () => machines.map(spaceOf).filter((space) => ip('netns list').includes(space));
  const remove = () => {
    for (const space of spaces()) ip(`netns delete ${space}`);
  };
  onTestFinished(remove);

  ip('link set lo up');
  for (const address of Object.values(ADDRESSES)) ip(`address add ${address}/32 dev lo`);
  for (const [i, machine] of machines.entries()) {
    const space = spaceOf(machine);
    ip(`netns add ${space}`);
    ip(`-netns ${space} link set lo up`);
    for (const [k, [server, address]] of Object.entries(ADDRESSES).entries()) {
      const [cable, subnet] = [`${machine}-${server}`, `10.77.${2 * i + k + 1}`];
      ip(`link add name ${cable} type veth peer name ${server} netns ${space}`);
      ip(`address add ${subnet}.1/24 dev ${cable}`);
      ip(`link set dev ${cable} up`);
      ip(`-netns ${space} address add ${subnet}.2/24 dev ${server}`);
      ip(`-netns ${space} link set dev ${server} up`);
      ip(`-netns ${space} route add ${address} via ${subnet}.1`);
    }
  }

  return {
    prefixOf: (machine: string) => ['ip', 'netns', 'exec', spaceOf(machine)],
    /** No connection is closed, and nothing arrives. The machine can still reach the model, and so can still spend. */
    cut: (machine: string) => void ip(`link set dev ${machine}-nats down`),
    mend: (machine: string) => void ip(`link set dev ${machine}-nats up`),
    remove,
    /** A cable outlasts its namespace's name for as long as any process is in there. */
    remains: () => [...spaces(), ...linksHere().filter((link) => machines.includes(link.split('-')[0]))],
  };
}

/** The scripted model listens only on loopback. */
export async function offerModel(url: string): Promise<void> {
  const { hostname, port } = new URL(url);
  const server = createServer((near) => pipeline(near, connect(Number(port), hostname), near, () => {}));
  await once(server.listen(80, ADDRESSES.model), 'listening');
  onTestFinished(() => void server.close());
}
