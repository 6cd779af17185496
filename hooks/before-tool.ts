import { onBeforeTool } from '../src/harness/hooks/before-tool.ts';
import { runHook } from '../src/harness/hooks/hook.ts';

void runHook(onBeforeTool);
