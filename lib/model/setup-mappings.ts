import { uniq } from 'es-toolkit';
import type { MappingReport } from './setup-report';
import { formatCount, formatList } from './units';

const WAYS = { 'rule-file': 'the rule file', help: 'the HELP line', name: 'the name' };
const DOUBTS = {
  folded: 'a client, topic or other tag is lost or folded into the name',
  ambiguous: 'it may hold something else',
  implausible: 'its values cannot be those of this attribute',
};

/** How one attribute is read, or why it is not. It names nodes only where they differ. */
export function howMapped(row: MappingReport, all: MappingReport[]): string {
  const isEverywhere = uniq(all.flatMap(({ nodes }) => nodes)).length === row.nodes.length;
  const where = isEverywhere
    ? ''
    : ` on node${row.nodes.length > 1 ? 's' : ''} ${formatList(row.nodes)}`;
  if (!row.by) return `Not read${where}: ${DOUBTS[row.doubt ?? 'ambiguous']}.`;
  return `By ${WAYS[row.by]}${where}.${row.lags ? ' It is a one-minute rate, which lags.' : ''}`;
}

export const seriesOf = ({ series, moreSeries }: MappingReport): string =>
  [...series, ...(moreSeries > 0 ? [`and ${moreSeries} more`] : [])].join(', ');

export function mappingsSummary(all: MappingReport[]): string {
  const read = all.filter(({ by }) => by);
  const ways = Object.entries(WAYS).flatMap(([way, words]) => {
    const count = read.filter(({ by }) => by === way).length;
    return count > 0 ? `${count} by ${words}` : [];
  });
  const unread = all.length - read.length;
  return [
    read.length > 0
      ? `${formatCount(read.length, 'mapping')}: ${formatList(ways)}.`
      : 'Nothing is mapped.',
    ...(unread > 0 ? [`The series of ${formatCount(unread, 'attribute')} cannot be read.`] : []),
  ].join(' ');
}
