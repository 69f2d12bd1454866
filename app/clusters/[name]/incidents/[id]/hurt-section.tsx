import { Badge } from '@/app/_components/badge';
import { Fold } from '@/app/_components/fold';
import { DataTable, type Column } from '@/app/_components/table/data-table';
import type { ClusterView } from '@/app/_data/cluster-view';
import { usesTable } from '@/app/_lib/uses-table';
import type { Harm, Hurt } from '@/lib/answer/incidents/hurt';
import { certaintyOfHurt, nameOfHurt, timeOfHurt } from '@/lib/answer/incidents/hurt-words';
import { formatCount, formatDuration } from '@/lib/model/units';
import { capital } from '@/lib/text/words';

const COLUMNS: Column<Hurt>[] = [
  { key: 'name', label: 'Who', text: (one) => capital(nameOfHurt(one)) },
  // The name's link shows its team.
  { key: 'team', value: ({ team }) => team },
  {
    key: 'certain',
    label: 'Hurt',
    answers: true,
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

/** One name is told in full at the top of the page. */
export const HurtSection = ({
  view: { query },
  harm: { hurt, caveats },
}: {
  view: ClusterView;
  harm: Harm;
}) =>
  hurt.length > 1 && (
    <Fold
      id="hurt"
      title="Each who was hurt"
      gist={formatCount(hurt.length, 'name')}
      open={usesTable(query, 'hurt')}
    >
      <DataTable id="hurt" noun="name" rows={hurt} columns={COLUMNS} query={query} pageSize={6} />
      <p className="text-muted text-xs empty:hidden sm:hidden">{caveats.join(' ')}</p>
    </Fold>
  );
