import { runHook } from '../src/harness/hooks/hook.ts';
import { onStatusLine } from '../src/harness/hooks/status-line.ts';

void runHook(onStatusLine);
