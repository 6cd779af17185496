import { runHook } from '../src/harness/hooks/hook.ts';
import { onSubagentStop } from '../src/harness/hooks/stop.ts';

void runHook(onSubagentStop);
