import { GEMINI_HOOKS } from '../src/providers/gemini/hooks.ts';
import { runHostHook } from '../src/providers/shell-hooks.ts';

void runHostHook(GEMINI_HOOKS);
