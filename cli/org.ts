import { COMMANDS } from './commands.ts';
import { main } from './support/main.ts';

void main(COMMANDS);
