import * as v from 'valibot';
import { chartEvent } from './define.ts';
import { instant, text } from './fields.ts';

/** What a worker's machine can take on. */
export const OFFER = {
  slots: v.pipe(v.number(), v.integer(), v.minValue(0)),
  /** The agent program that it runs. */
  provider: text,
  hasSandbox: v.boolean(),
};

export const LEASE_EVENTS = [
  chartEvent('lease.granted', {
    machine: text,
    ...OFFER,
    /** Its own account is at a usage limit. */
    pause: v.nullable(v.object({ until: instant, reason: text })),
  }),
  chartEvent('lease.ended', { machine: text }),
  chartEvent('lease.forgotten', { machine: text }),
];
