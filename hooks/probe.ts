import { recordAndAnswer } from '../src/harness/probes/recorder.ts';

recordAndAnswer(process.argv.slice(2));
