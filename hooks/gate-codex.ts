import { CODEX_HOOKS } from '../src/providers/codex/hooks.ts';
import { runHostHook } from '../src/providers/shell-hooks.ts';

void runHostHook(CODEX_HOOKS);
