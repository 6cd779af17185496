// What a fleet keeps in JetStream. All of it can be made again, so after any failure it is looked for afresh.

import { randomUUID } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { type JetStreamClient, jetstream } from '@nats-io/jetstream';
import { type KV, Kvm } from '@nats-io/kv';
import { type ObjectStore, Objm } from '@nats-io/obj';
import { type NatsConnection, nanos } from '@nats-io/transport-node';
import { LEASE_MS } from '../../core/chart/leases.ts';
import { hasCode, messageOf, Refusal } from '../../core/refusal.ts';
import { HOUR, MINUTE } from '../../core/time.ts';
import { unlessAborted } from '../../os/cancellation.ts';
import { UNREACHABLE } from '../link.ts';

/** A body that starts with this names an object that holds the real one. */
const POINTER = '@';
const ROOM_FOR_HEADERS = 4096;
/** A download whose server has lost its disk would otherwise wait for ever. */
const QUIET_MS = MINUTE;

export class Store {
  readonly client: JetStreamClient;
  readonly name: string;
  readonly #connection: NatsConnection;
  /** Aborted while there is no connection. An answer that was on its way is lost with that, and would be awaited in vain. */
  #up = whileUp();
  #roster: Promise<KV> | undefined;
  #files: Promise<ObjectStore> | undefined;

  constructor(connection: NatsConnection, fleet: string) {
    this.#connection = connection;
    this.client = jetstream(connection);
    this.name = `org_${fleet}`;
    void this.#followStatus();
  }

  get isUp(): boolean {
    return !this.#up.signal.aborted && !this.#connection.isClosed();
  }

  async use<T>(work: () => Promise<T>): Promise<T> {
    try {
      this.#up.signal.throwIfAborted();
      return await unlessAborted(this.#up.signal, work());
    } catch (cause) {
      [this.#roster, this.#files] = [undefined, undefined];
      if (hasCode(cause, 'file-lost') || (cause instanceof Error && 'syscall' in cause)) throw cause;
      const advice = 'Check that it runs with --jetstream, and that this login has the permissions in docs/fleet.md.';
      throw new Refusal(UNREACHABLE, `NATS failed: ${messageOf(cause)}. ${advice}`, { cause });
    }
  }

  roster(): Promise<KV> {
    this.#roster ??= new Kvm(this.client).create(`${this.name}_roster`, { ttl: LEASE_MS, history: 1 });
    return this.#roster;
  }

  /** The name holds the digest, so that nobody else who can write the bucket can swap the content. */
  async put(content: Readable): Promise<string> {
    const { name, digest } = await (await this.#bucket()).put({ name: randomUUID() }, Readable.toWeb(content));
    return `${name} ${digest}`;
  }

  async *read(pointer: string): AsyncGenerator<Uint8Array> {
    const [name = '', digest] = pointer.split(' ');
    const found = await (await this.#bucket()).get(name);
    if (!found || found.info.digest !== digest) {
      throw new Refusal(
        'file-lost',
        'NATS has lost a file that was on its way, as when it restarts with an empty disk.',
      );
    }
    const content = Readable.fromWeb(found.data);
    const timer = setTimeout(() => content.destroy(new Error('a download has stalled')), QUIET_MS);
    try {
      for await (const chunk of content) {
        timer.refresh();
        yield chunk;
      }
    } finally {
      clearTimeout(timer);
    }
    const failure = await found.error;
    if (failure) throw failure;
  }

  /** One that stays goes by itself within the hour. */
  async discard(pointer: string): Promise<void> {
    await Promise.allSettled([(await this.#bucket()).delete(pointer.split(' ')[0] ?? '')]);
  }

  get largestBytes(): number {
    return (this.#connection.info?.max_payload ?? 1 << 20) - ROOM_FOR_HEADERS;
  }

  async pack(body: string): Promise<string> {
    return Buffer.byteLength(body) < this.largestBytes
      ? body
      : POINTER + (await this.put(Readable.from([Buffer.from(body)])));
  }

  async unpack(body: string): Promise<string> {
    return body.startsWith(POINTER) ? text(this.read(body.slice(POINTER.length))) : body;
  }

  async #followStatus(): Promise<void> {
    for await (const { type } of this.#connection.status()) {
      if (type === 'disconnect') this.#up.abort(new Error('the connection was lost'));
      if (type === 'reconnect') this.#up = whileUp();
    }
  }

  #bucket(): Promise<ObjectStore> {
    this.#files ??= new Objm(this.client).create(`${this.name}_files`, { ttl: nanos(HOUR) });
    return this.#files;
  }
}

/** Every request that is under way listens to it. */
function whileUp(): AbortController {
  const controller = new AbortController();
  setMaxListeners(0, controller.signal);
  return controller;
}
