import { runHook } from '../src/harness/hooks/hook.ts';
import { onPrompt } from '../src/harness/hooks/prompt.ts';

void runHook(onPrompt);
