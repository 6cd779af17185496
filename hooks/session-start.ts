import { runHook } from '../src/harness/hooks/hook.ts';
import { onSessionStart } from '../src/harness/hooks/session.ts';

void runHook(onSessionStart);
