import { runHook } from '../src/harness/hooks/hook.ts';
import { onStopFailure } from '../src/harness/hooks/stop-failure.ts';

void runHook(onStopFailure);
