import { onAfterTools } from '../src/harness/hooks/after-tools.ts';
import { runHook } from '../src/harness/hooks/hook.ts';

void runHook(onAfterTools);
