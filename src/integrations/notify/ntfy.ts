// Buttons on ntfy. Each posts a secret of its own to a second topic, which the supervisor reads, so no port is opened.
import { createHash, randomBytes } from 'node:crypto';
import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import * as v from 'valibot';
import { parseLine } from '../../os/lines.ts';
import { callWebhook } from './http.ts';

export const MAX_BUTTONS = 3;
/** ntfy makes an attachment of a message over 4,096 bytes, and a phone's push service has to fit the buttons in too. */
export const MAX_MESSAGE_BYTES = 3000;

export interface SentButton {
  label: string;
  secret: string;
}

const Message = v.object({ event: v.literal('message'), message: v.string() });

export function newSecret(): string {
  return randomBytes(24).toString('base64url');
}

export function hashOf(secret: string): string {
  return createHash('sha256').update(secret).digest('hex');
}

/** Its name comes from the first topic's by a hash, so that knowing it does not lead to the buttons. */
function replyTopicOf(topic: string): URL {
  const url = new URL(topic);
  const [, folder = '/', name = ''] = /^(.*\/)([^/]+)\/*$/.exec(url.pathname) ?? [];
  url.pathname = `${folder}org-replies-${hashOf(name).slice(0, 32)}`;
  return url;
}

/** The value of the `Actions` header. A button carries no login, since everyone who reads the topic would get it. */
export function actionsHeader(topic: string, buttons: SentButton[], link: string | undefined): string {
  const { origin, pathname } = replyTopicOf(topic);
  const actions = [
    ...buttons.map(({ label, secret }) => ({
      action: 'http',
      label,
      url: origin + pathname,
      body: secret,
      clear: true,
    })),
    ...(link ? [{ action: 'view', label: 'Open the pull request', url: link }] : []),
  ];
  // A header holds only ASCII. ntfy also decodes `=?…?=` in one before it parses it, which would let a label become JSON.
  return JSON.stringify(actions.slice(0, MAX_BUTTONS)).replace(
    /[^ -~]|=/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** Every reply that the server still has, then each new one. Null is a sign of life. It ends with the connection. */
export async function* readReplies(topic: string, signal: AbortSignal): AsyncGenerator<string | null> {
  const url = replyTopicOf(topic);
  url.pathname += '/json';
  url.searchParams.set('since', 'all');
  const { body } = await callWebhook(url, { signal });
  if (!body) return;
  for await (const line of createInterface({ input: Readable.fromWeb(body) })) {
    const parsed = parseLine(line);
    yield v.is(Message, parsed) ? parsed.message : null;
  }
}
