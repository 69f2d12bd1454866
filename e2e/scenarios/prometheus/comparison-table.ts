import { sortBy } from 'es-toolkit';
import { format } from 'prettier';
import { groupBy } from '@/lib/analysis/group-by';
import type { Comparison } from './compare';
import { SCRAPERS, type Scraper } from './scrapers';

const PROGRAMS = { prometheus: 'Prometheus', 'victoria-metrics': 'VictoriaMetrics' };
const titleOf = ({ program, seconds }: Scraper) => `${PROGRAMS[program]}, ${seconds} s`;

const inWords = (verdict: string, kind?: string, broker?: number) =>
  `\`${verdict}\`${kind ? `: \`${kind}\`` : ''}${broker === undefined ? '' : ` on ${broker}`}`;

function cell({ result, scenario, answer: { verdict, findings } }: Comparison): string {
  const [lead] = findings;
  if (result === 'missed')
    return `**missed**: ${inWords(verdict, lead?.kind, lead?.subject.broker)}`;
  if (result === 'same')
    return lead?.kind === scenario.expected.cause?.kind ? 'same' : `same, led by \`${lead?.kind}\``;
  return verdict === 'unknown' ? 'cannot tell' : inWords(verdict);
}

function row(own: [Comparison, ...Comparison[]]): string[] {
  const [{ scenario, round }] = own;
  const { verdict, cause } = scenario.expected;
  return [
    scenario.name,
    round.dialect,
    String(scenario.holdSeconds),
    inWords(verdict, cause?.kind, cause?.broker),
    ...SCRAPERS.flatMap((scraper) => own.filter((one) => one.scraper === scraper).map(cell)),
  ];
}

function tally(scraper: Scraper, all: Comparison[]): string {
  const own = all.filter((one) => one.scraper === scraper);
  const count = (result: Comparison['result']) => own.filter((one) => one.result === result).length;
  const faults = own.filter(({ scenario }) => scenario.expected.cause).length;
  const short = count('too short') > 0 ? `, and ${count('too short')} too short to tell` : '';
  return `- **${titleOf(scraper)}:** ${count('same')} of ${faults} faults with the verdict and broker of direct polling${short}. ${count('quiet')} of ${own.length - faults} harmless cases quiet.`;
}

/** Markdown: faults first, then harmless cases, each by name. */
export function comparisonTable(all: Comparison[]): Promise<string> {
  const columns = ['Scenario', 'Names', 'Seconds', 'Direct polling', ...SCRAPERS.map(titleOf)];
  const sorted = sortBy(all, [
    ({ scenario }) => `${scenario.expected.cause ? 0 : 1}${scenario.name}`,
  ]);
  const rows = [...groupBy(sorted, ({ scenario }) => scenario).values()].map(row);
  const table = [columns, columns.map(() => '---'), ...rows].map(
    (cells) => `| ${cells.join(' | ')} |`,
  );
  const tallies = SCRAPERS.map((scraper) => tally(scraper, all));
  return format([...tallies, '', ...table, ''].join('\n'), { parser: 'markdown' });
}
