import { watchBell } from '../src/harness/hooks/watch.ts';

process.stdout.write(JSON.stringify({ hookSpecificOutput: watchBell('CwdChanged') }));
