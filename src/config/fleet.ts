// The `fleet` key.
import * as v from 'valibot';
import { section } from './forms.ts';

const URL_FORM = 'an address with no login in it, such as "tls://nats.example.com:4222"';
const NAME_FORM = 'up to 40 letters, digits and hyphens';

const Fleet = section({
  url: v.pipe(
    v.string(URL_FORM),
    v.trim(),
    v.check((url) => /^(nats|tls):\/\/[^@?#/]+\/?$/.test(url) && URL.canParse(url), URL_FORM),
    v.description('The NATS server. Credentials come from the environment.'),
  ),
  name: v.pipe(
    v.string(NAME_FORM),
    v.trim(),
    v.regex(/^\w[\w-]{0,39}$/, NAME_FORM),
    v.description('One name for this repository on every machine.'),
  ),
});

export const FleetKey = v.pipe(
  v.optional(v.nullable(Fleet), null),
  v.description('Where other machines join, with org worker.'),
);
