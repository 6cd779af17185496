import { totalUsd } from '../budget/shares.ts';
import type { Member, Objective } from '../chart/chart.ts';
import { roleOf } from '../chart/tree.ts';
import type { SpendRow } from '../events/events.ts';
import { oneLine } from '../text/prose.ts';
import { exactUsd, formatUsd } from '../text/units.ts';
import { aligned, type Line, toned } from './screen.ts';

export interface Cost {
  name: string;
  usd: number;
  tokens: SpendRow['tokens'];
  /** False if any of it is for a model with no known price. */
  priced: boolean;
}

export interface Costs {
  objective: string;
  budgetUsd: number;
  spentUsd: number;
  byMember: Cost[];
  byModel: Cost[];
  byKind: Cost[];
}

const KIND_BY_ROLE = { executive: 'managing', manager: 'managing', staff: 'building', reviewer: 'reviewing' };

export function costsOf(objective: Objective): Costs {
  const group = (nameOf: (member: Member, row: SpendRow) => string): Cost[] => {
    const costs = new Map<string, Cost>();
    for (const member of objective.members) {
      for (const row of member.spend)
        costs.set(nameOf(member, row), add(costs.get(nameOf(member, row)), nameOf(member, row), row));
    }
    return [...costs.values()].sort((a, b) => b.usd - a.usd);
  };
  return {
    objective: objective.id,
    budgetUsd: objective.budgetUsd,
    spentUsd: totalUsd(objective.members),
    byMember: group((member) => member.name),
    byModel: group((_, row) => row.model),
    byKind: group((member, row) => (row.kind === 'turns' ? KIND_BY_ROLE[roleOf(objective, member)] : row.kind)),
  };
}

function add(cost: Cost | undefined, name: string, row: SpendRow): Cost {
  const sum = (kind: keyof SpendRow['tokens']) => (cost?.tokens[kind] ?? 0) + row.tokens[kind];
  const tokens = {
    input: sum('input'),
    output: sum('output'),
    cacheRead: sum('cacheRead'),
    cacheWrite: sum('cacheWrite'),
  };
  return { name, usd: exactUsd((cost?.usd ?? 0) + row.usd), tokens, priced: row.priced && (cost?.priced ?? true) };
}

export function costsScreen({ objective, spentUsd, budgetUsd, byMember, byModel, byKind }: Costs): Line[] {
  const count = (tokens: number) => new Intl.NumberFormat('en', { notation: 'compact' }).format(tokens);
  const table = (heading: string, costs: Cost[]): Line[] => [
    ['', '', '', '', '', ''],
    [heading, 'cost', 'input', 'output', 'cached', ''].map((text) => toned('faint', text)),
    ...costs.map(({ name, usd, tokens, priced }) => [
      oneLine(name, 60),
      formatUsd(usd),
      count(tokens.input + tokens.cacheWrite),
      count(tokens.output),
      count(tokens.cacheRead),
      toned('warning', priced ? '' : 'no known price: charged at the highest known rate'),
    ]),
  ];
  return [
    [toned('strong', objective), `  ~${formatUsd(spentUsd)} of ${formatUsd(budgetUsd)}, estimated at list prices`],
    ...aligned(
      [...table('Member', byMember), ...table('Model', byModel), ...table('Kind of work', byKind)],
      [1, 2, 3, 4],
    ),
  ];
}
