import { runHook } from '../src/harness/hooks/hook.ts';
import { onSessionEnd } from '../src/harness/hooks/session.ts';

void runHook(onSessionEnd);
