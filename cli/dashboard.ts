import { defineCommand } from './support/command.ts';

export const dashboard = defineCommand({ usage: 'dashboard', summary: '', examples: [], options: {}, run: async () => undefined });
