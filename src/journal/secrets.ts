// A model may echo a token into a command or a report. No token in this process's environment is journalled.
import { Refusal } from '../core/refusal.ts';

const SECRET_NAME = /(_TOKEN|_API_KEY|_SECRET|_SECRET_ACCESS_KEY|_PASSWORD)$/;
const SECRET_VALUE = /^[\w./+=-]{12,}$/;

/** Names and places that `org` has to find again. A password that is also a folder's name is no secret. */
const NAMES =
  /^(type|objective|member|manager|successor|reviewer|by|from|root|checkout|home|transcript|log|branch|repository)$/;

function secrets(): { name: string; value: string }[] {
  return Object.keys(process.env)
    .filter((name) => SECRET_NAME.test(name))
    .map((name) => ({ name, value: process.env[name] ?? '' }))
    .filter(({ value }) => SECRET_VALUE.test(value) && /\d|_/.test(value) && !value.startsWith('/'));
}

export function lineWithoutSecrets(event: object): string {
  const line = JSON.stringify(event);
  if (withoutSecrets(line) === line) return line;
  return JSON.stringify(event, (key, field: unknown) =>
    typeof field === 'string' && !NAMES.test(key) ? withoutSecrets(field) : field,
  );
}

export function withoutSecrets(text: string): string {
  return secrets().reduce((rest, { value }) => rest.replaceAll(value, '[redacted]'), text);
}

/** For settings that are acted on as they were journalled, and that would mean something else with a secret taken out. */
export function refuseSecretsIn(settings: object, path: string[] = []): void {
  for (const [key, setting] of Object.entries<unknown>({ ...settings })) {
    if (typeof setting === 'object' && setting !== null) refuseSecretsIn(setting, [...path, key]);
    const secret = typeof setting === 'string' && secrets().find(({ value }) => setting.includes(value));
    if (!secret) continue;
    throw new Refusal(
      'secret-in-settings',
      `"${[...path, key].join('.')}" holds the value of ${secret.name}, and org writes no secret down. Have a command read it from the environment as $${secret.name}, or unset that variable if it is no secret.`,
    );
  }
}
