import { runHostHook } from '../src/providers/gate-host.ts';
import { GEMINI_HOOKS } from '../src/providers/gemini/hooks.ts';

void runHostHook(GEMINI_HOOKS);
