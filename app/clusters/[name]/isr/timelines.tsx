import { Badge, type Tone } from '@/app/_components/badge';
import { TimeAxis } from '@/app/_components/chart/time-axis';
import { Link } from '@/app/_components/link';
import { PartitionLink } from '@/app/_components/names';
import { SourceNote } from '@/app/_components/source-note';
import { CsvLink } from '@/app/_components/table/csv-link';
import { Pager } from '@/app/_components/table/pager';
import { SearchBox } from '@/app/_components/table/search-box';
import type { ClusterView } from '@/app/_data/cluster-view';
import { loadTimelines } from '@/lib/queries/isr';
import { changeQuery } from '@/app/_lib/search-params';
import { arrange, pageOf, sortedField, type Field } from '@/app/_lib/table-state';
import { type PartitionCondition, type RankedPartition } from '@/lib/analysis/isr/ranking';
import { isOffline } from '@/lib/model/admin-snapshot';
import type { PartitionFilter } from '@/lib/model/isr';
import type { TimeRange } from '@/lib/model/time-range';
import { formatCount, formatNumber } from '@/lib/model/units';
import { Lanes } from './lanes';

const PAGE_SIZE = 10;
const ROW = 'grid grid-cols-1 gap-x-8 pr-5 pl-8 md:grid-cols-[16rem_1fr] md:pl-3';
const ORDERS = [
  { label: 'Troubled first' },
  { label: 'Most shrinks', sort: '-shrinks' },
  { label: 'All by name', sort: 'name' },
];
const CONDITIONS: Record<PartitionCondition, { label: string; tone?: Tone } | null> = {
  offline: { label: 'Offline', tone: 'critical' },
  'under-min-isr': { label: 'Under min ISR', tone: 'critical' },
  'under-replicated': { label: 'Under-replicated', tone: 'warning' },
  deleted: { label: 'Deleted' },
  'in-sync': null,
};

export const TIMELINE_FIELDS: Field<RankedPartition>[] = [
  { key: 'name', value: ({ name }) => name },
  {
    key: 'condition',
    value: ({ condition }) => condition,
    text: ({ condition }) => CONDITIONS[condition]?.label ?? '',
  },
  { key: 'shrinks', value: ({ shrinks }) => shrinks },
];

function Caption({ partition }: { partition: RankedPartition }) {
  const { topic, isr, replicas, shrinks } = partition;
  const condition = CONDITIONS[partition.condition];
  return (
    <div className="flex flex-col justify-center gap-1 pt-2 text-[13px] max-md:-ml-5 md:pb-2">
      <PartitionLink topic={topic} partition={partition.partition} />
      <p className="text-muted flex flex-wrap items-center gap-x-2 text-xs">
        {condition && <Badge tone={condition.tone}>{condition.label}</Badge>}
        {[
          partition.condition !== 'deleted' &&
            !isOffline(partition) &&
            `${isr.length} of ${replicas.length} in sync`,
          partition.shortWhenDeleted && 'short of a replica until then',
          partition.adding && 'being reassigned',
          shrinks > 0 && formatCount(shrinks, 'shrink'),
        ]
          .filter(Boolean)
          .join(' · ')}
      </p>
    </div>
  );
}

interface TimelinesProps {
  view: ClusterView;
  partitions: RankedPartition[];
  /** Where those are only the troubled ones: how many there are in all. */
  troubledOf?: number;
  filter: PartitionFilter;
  gaps: TimeRange[];
}

export async function Timelines({ view, partitions, troubledOf, filter, gaps }: TimelinesProps) {
  const { query, csvOf } = view;
  const onlyTroubled = troubledOf !== undefined;
  const shown = pageOf(arrange(partitions, TIMELINE_FIELDS, query), query.page, PAGE_SIZE);
  const timelines = await loadTimelines(view, shown.rows);
  return (
    <div className="card">
      <div className="flex flex-wrap items-center gap-2 border-b px-3 py-2 print:hidden">
        <SearchBox label="Search partitions" />
        <span className="text-muted mr-auto text-xs">
          {onlyTroubled
            ? `${formatNumber(shown.total)} troubled of ${formatCount(troubledOf, 'partition')}`
            : formatCount(shown.total, 'partition')}
        </span>
        <div className="flex gap-0.5">
          {ORDERS.map(({ label, sort }) => (
            <Link
              key={label}
              href={changeQuery(query, { sort, page: null })}
              scroll={false}
              aria-current={sort === query.sort}
              className="menu-item w-auto whitespace-nowrap"
            >
              {label}
            </Link>
          ))}
        </div>
        <SourceNote source="Metadata request, on every poll" />
        <CsvLink
          route={csvOf('/partitions', { ...filter, troubled: onlyTroubled ? 'true' : null })}
          q={query.q}
          sort={sortedField(TIMELINE_FIELDS, query.sort) && query.sort}
        />
      </div>
      <div hidden={shown.total === 0} className={`${ROW} pb-1`}>
        <div className="md:col-start-2">
          <TimeAxis />
        </div>
      </div>
      <ul>
        {timelines.map(({ partition, lanes }) => (
          <li
            key={partition.name}
            data-partition={partition.name}
            className={`${ROW} items-center border-t`}
          >
            <Caption partition={partition} />
            <Lanes name={partition.name} lanes={lanes} gaps={gaps} />
          </li>
        ))}
      </ul>
      {shown.total === 0 && (
        <p className="text-muted px-3 py-4 text-center">
          {onlyTroubled
            ? 'None was seen short of a replica, or to change, in this range.'
            : 'No partition matches. Try fewer letters.'}
        </p>
      )}
      <Pager query={query} shown={shown} />
    </div>
  );
}
