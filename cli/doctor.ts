import { aligned, toned } from '../src/views/screen.ts';
import { defineCommand, EXIT } from './support/command.ts';

const TONES = { ok: 'good', warning: 'warning', failed: 'bad' } as const;

export const doctor = defineCommand({
  usage: 'doctor',
  summary: 'Check that everything is in place, at no cost',
  examples: ['org doctor'],
  options: {},
  async run() {
    const { examine } = await import('../src/commands/doctor.ts');
    const checks = await examine(process.cwd());
    const ok = checks.every(({ state }) => state !== 'failed');
    const text = aligned(checks.map(({ name, state, text }) => [toned(TONES[state], state), name, text]));
    return { text, json: { ok, checks }, code: ok ? EXIT.ok : EXIT.refused };
  },
});
