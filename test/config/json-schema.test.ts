import { toJsonSchema } from '@valibot/to-json-schema';
import { expect, test } from 'vitest';
import { PlanFile } from '../../src/config/plan-file.ts';
import { Config } from '../../src/config/schema.ts';

/** A section is lazy only so as to refuse a list, so it is written in place and not as a reference. */
function convert(schema) {
  const overrideSchema = ({ valibotSchema }) =>
    valibotSchema.type === 'lazy' ? { ...convert(valibotSchema.getter()), $schema: undefined } : undefined;
  return { ...toJsonSchema(schema, { typeMode: 'input', errorMode: 'ignore', overrideSchema }), $defs: undefined };
}

test.each([
  ['org', Config],
  ['plan', PlanFile],
])('%s.schema.json is what the code accepts (`npx vitest run json-schema -u` rewrites it)', async (name, file) => {
  const schema = { title: `${name}.json`, ...convert(file) };
  await expect(`${JSON.stringify(schema, null, 2)}\n`).toMatchFileSnapshot(`../../${name}.schema.json`);
});
