import { toJsonSchema } from '@valibot/to-json-schema';
import { expect, test } from 'vitest';
import { PlanFile } from '../../src/config/plan-file.ts';
import { Config } from '../../src/config/schema.ts';

test.each([
  ['org', Config],
  ['plan', PlanFile],
])('%s.schema.json is what the code accepts (`npx vitest run json-schema -u` rewrites it)', async (name, file) => {
  const schema = { title: `${name}.json`, ...toJsonSchema(file, { typeMode: 'input', errorMode: 'ignore' }) };
  await expect(`${JSON.stringify(schema, null, 2)}\n`).toMatchFileSnapshot(`../../${name}.schema.json`);
});
