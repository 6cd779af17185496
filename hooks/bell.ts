import { answerBell } from '../src/harness/hooks/watch.ts';

answerBell();
