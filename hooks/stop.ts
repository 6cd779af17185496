import { runHook } from '../src/harness/hooks/hook.ts';
import { onStop } from '../src/harness/hooks/stop.ts';

void runHook(onStop);
