import type { Inputs, Step } from '../../core/decide/steps.ts';
import type { Job } from '../context.ts';
import { canary } from './canary.ts';
import { fallBack } from './fall-back.ts';
import { giveBack, merge, move } from './land.ts';
import { abandon, launch } from './launch.ts';
import { listen } from './listen.ts';
import { mergeRemote } from './merge-remote.ts';
import { notify } from './notify.ts';
import { batch, commit, gate, quick } from './prove.ts';
import { publish, watch } from './publish.ts';
import { exhaust, retire, stall } from './rest.ts';
import { restack } from './restack.ts';
import { endWait, resume, ring, sync } from './wake.ts';

export const STEPS: { [S in Step]: (job: Job, input: Inputs[S]) => Promise<void> } = {
  launch,
  abandon,
  sync,
  endWait,
  ring,
  resume,
  fallBack,
  stall,
  exhaust,
  commit,
  quick,
  gate,
  merge,
  batch,
  giveBack,
  move,
  retire,
  mergeRemote,
  canary,
  publish,
  restack,
  watch,
  notify,
  listen,
};
