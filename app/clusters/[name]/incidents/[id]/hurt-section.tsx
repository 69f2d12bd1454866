import { Badge } from '@/app/_components/badge';
import { Prose } from '@/app/_components/prose';
import { Section } from '@/app/_components/section';
import { DataTable, type Column } from '@/app/_components/table/data-table';
import type { ClusterView } from '@/app/_data/cluster-view';
import type { Harm, Hurt } from '@/lib/answer/incidents/hurt';
import {
  certaintyOfHurt,
  harmSummary,
  nameOfHurt,
  timeOfHurt,
} from '@/lib/answer/incidents/hurt-words';
import { formatDuration } from '@/lib/model/units';
import { capital } from '@/lib/text/words';

const COLUMNS: Column<Hurt>[] = [
  { key: 'name', label: 'Who', text: (one) => capital(nameOfHurt(one)) },
  // The name's link shows its team.
  { key: 'team', value: ({ team }) => team },
  {
    key: 'certain',
    label: 'Hurt',
    value: ({ certain }) => certain,
    cell: (one) => <Badge tone={one.certain ? 'warning' : 'unknown'}>{certaintyOfHurt(one)}</Badge>,
  },
  { key: 'troubles', label: 'By', value: ({ troubles }) => troubles.join(', ') },
  { key: 'since', label: 'From', value: ({ since }) => new Date(since) },
  {
    key: 'durationMs',
    label: 'For',
    value: ({ durationMs }) => durationMs,
    format: formatDuration,
    cell: timeOfHurt,
    source:
      'From the first poll that saw each trouble to the last, without pauses or time out of sight',
  },
];

export function HurtSection({ view, harm }: { view: ClusterView; harm: Harm }) {
  return (
    <Section id="hurt" title="Who was hurt">
      <p className="wrap-anywhere">
        <Prose>{harmSummary(harm)}</Prose>
      </p>
      {harm.hurt.length > 1 && (
        <DataTable
          id="hurt"
          noun="name"
          rows={harm.hurt}
          columns={COLUMNS}
          query={view.query}
          pageSize={6}
        />
      )}
      <p className="text-muted text-xs empty:hidden">{harm.caveats.join(' ')}</p>
    </Section>
  );
}
