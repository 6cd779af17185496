import { toJsonSchema } from '@valibot/to-json-schema';
import { expect, test } from 'vitest';
import { Config } from '../../src/config/schema.ts';

test('org.schema.json is what the code accepts (`npx vitest run -u json-schema` rewrites it)', async () => {
  const schema = toJsonSchema(Config, { typeMode: 'input', errorMode: 'ignore' });
  await expect(`${JSON.stringify({ title: 'org.json', ...schema }, null, 2)}\n`).toMatchFileSnapshot(
    '../../org.schema.json',
  );
});
