import { Badge, type Tone } from '@/app/_components/badge';
import { Prose } from '@/app/_components/prose';
import type { Column } from '@/app/_components/table/data-table';
import { UNIT_FORMATS } from '@/lib/model/units';
import type { PartitionLag } from '@/lib/analysis/topics/lag';
import type { LagCause } from '@/lib/analysis/topics/lag-cause';
import { formatNumber } from '@/lib/model/units';
import { say } from '@/lib/text/words';
import { TOPIC_SOURCES as SOURCES } from '../topics/topic-sources';
import { retentionNote } from './retention-note';

export const CAUSES: Record<LagCause['kind'], { label: string; tone: Tone }> = {
  offline: { label: 'Partition offline', tone: 'critical' },
  'open-transaction': { label: 'Open transaction', tone: 'warning' },
  rebalancing: { label: 'Rebalancing', tone: 'warning' },
  unassigned: { label: 'No member', tone: 'warning' },
  'past-end': { label: 'Commit past the end', tone: 'warning' },
  stopped: { label: 'Stopped', tone: 'warning' },
  stalled: { label: 'Stalled', tone: 'warning' },
  quota: { label: 'Throttled', tone: 'warning' },
  'hot-partition': { label: 'Hot partition', tone: 'warning' },
  'too-slow': { label: 'Not catching up', tone: 'warning' },
  'catching-up': { label: 'Catching up', tone: 'info' },
  'keeping-up': { label: 'Keeping up', tone: 'good' },
  'no-longer-read': { label: 'No longer read', tone: 'unknown' },
  unknown: { label: 'Cannot tell', tone: 'unknown' },
};

type Lag = Pick<
  PartitionLag,
  'lagRecords' | 'lagSeconds' | 'consumedPerSec' | 'lostRecords' | 'secondsUntilDeleted' | 'cause'
>;

export const LAG_COLUMNS: Column<Lag>[] = [
  {
    key: 'lagRecords',
    label: 'Lag',
    value: (row) => row.lagRecords,
    format: formatNumber,
    source: SOURCES.lag,
  },
  {
    key: 'lagSeconds',
    label: 'Behind by',
    value: (row) => row.lagSeconds,
    format: UNIT_FORMATS.seconds,
    source: 'The age of the oldest unread record, estimated from earlier end offsets',
  },
  {
    key: 'consumedPerSec',
    label: 'Read/s',
    value: (row) => row.consumedPerSec,
    format: formatNumber,
    source: 'OffsetFetch',
  },
];

/** Drawn in the cause's cell, and exported apart. */
export const RETENTION_COLUMNS: Column<Lag>[] = [
  { key: 'lostRecords', value: (row) => row.lostRecords },
  { key: 'secondsUntilDeleted', value: (row) => row.secondsUntilDeleted },
];

export const CAUSE_COLUMN: Column<Lag> = {
  key: 'why',
  label: 'Why',
  answers: true,
  text: ({ cause: { kind, summary } }) =>
    kind === 'keeping-up' ? CAUSES[kind].label : say`${CAUSES[kind].label}: ${summary}`,
  cell: ({ cause: { kind, summary }, ...lag }) => (
    <div className="min-w-64 wrap-anywhere">
      <Badge tone={CAUSES[kind].tone}>{CAUSES[kind].label}</Badge>{' '}
      {kind !== 'keeping-up' && (
        <span className="text-muted">
          <Prose>{summary}</Prose>
        </span>
      )}
      {retentionNote(lag) && <div>{retentionNote(lag)}</div>}
    </div>
  ),
};
