import { providerOf } from '../account/providers.ts';
import type { Provider } from '../agent/provider.ts';
import type { Seat } from '../chart/chart.ts';
// biome-ignore lint/style/noRestrictedImports: this is where Claude Code becomes a provider
import { claude } from '../harness/provider.ts';
import { DIALECTS } from './dialects.ts';
import { turnByTurn } from './turns/provider.ts';

const OTHERS = new Map(DIALECTS.map((dialect) => [dialect.name, turnByTurn(dialect)]));

/** Claude Code is the default, and so the provider of an objective that recorded none. */
export function providerNamed(name: string): Provider {
  return OTHERS.get(name) ?? claude;
}

export function providerFor(seat: Seat): Provider {
  return providerNamed(providerOf(seat).name);
}
