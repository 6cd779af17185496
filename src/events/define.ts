import * as v from 'valibot';
import { aboutMember, aboutObjective, envelope, stamp } from './fields.ts';

function define<const Base extends v.ObjectEntries>(base: Base) {
  return <const Type extends string, const Fields extends v.ObjectEntries>(type: Type, fields: Fields) =>
    v.object({ ...stamp, type: v.literal(type), ...base, ...fields });
}

export const chartEvent = define(envelope);
export const objectiveEvent = define(aboutObjective);
export const memberEvent = define(aboutMember);
