import { Badge } from '@/app/_components/badge';
import { Measured, Meter } from '@/app/_components/figures';
import { BrokerLink, ClientLink, NameLink } from '@/app/_components/names';
import type { Column } from '@/app/_components/table/data-table';
import { TEAM_COLUMN } from '@/app/_components/table/team-column';
import { CLIENT_SOURCES } from '@/app/_lib/signal-descriptions';
import { SECOND_MS } from '@/lib/model/time-range';
import {
  formatByteRate,
  formatDuration,
  formatMs,
  formatNumber,
  formatShare,
  formatUsage,
} from '@/lib/model/units';
import type { WholeClient } from '@/lib/queries/whole-clients';
import type { ClientRow } from '@/lib/queries/clients';

const NEAR_LIMIT = 0.8;
const BROKERS_SHOWN = 4;

type AnyRow = ClientRow | WholeClient;

const identityColumns = (rows: AnyRow[]): Column<AnyRow>[] => [
  {
    key: 'clientId',
    label: 'Client',
    value: (row) => row.clientId,
    text: ({ clientId, user, expected, grouped }) =>
      [
        clientId || (user ?? 'empty client id'),
        expected && 'Expected',
        grouped && 'Many quiet clients',
      ]
        .filter(Boolean)
        .join(' '),
    cell: (row) => (
      <>
        <ClientLink identity={row} /> {row.expected && <Badge>Expected</Badge>}{' '}
        {row.grouped && <Badge>Many quiet clients</Badge>}
      </>
    ),
  },
  {
    key: 'user',
    label: rows.some((row) => row.user) ? 'User' : undefined,
    value: (row) => row.user,
    cell: (row) => row.user && <NameLink kind="user" name={row.user} />,
  },
  TEAM_COLUMN,
];

const THROTTLING_COLUMNS: Column<AnyRow>[] = [
  {
    key: 'throttledSeconds',
    label: 'Throttled for',
    answers: true,
    source: CLIENT_SOURCES.delay,
    value: (row) => (row.peakThrottleMs === null ? null : row.throttledSeconds),
    format: formatNumber,
    cell: (row) =>
      row.throttled ? (
        <Badge tone="warning">
          {formatDuration(Math.max(row.throttledSeconds ?? 0, 1) * SECOND_MS)}
        </Badge>
      ) : (
        <span className="text-muted">
          <Measured value={row.peakThrottleMs} format={() => 'no'} />
        </span>
      ),
  },
  {
    key: 'throttledOn',
    label: 'On broker',
    cell: ({ throttledOn }) => (
      <span className="flex gap-2.5">
        {throttledOn.slice(0, BROKERS_SHOWN).map((id) => (
          <BrokerLink key={id} id={id} short />
        ))}
        {throttledOn.length > BROKERS_SHOWN && `+${throttledOn.length - BROKERS_SHOWN}`}
      </span>
    ),
  },
  {
    key: 'peakThrottleMs',
    label: 'Peak delay',
    value: (row) => row.peakThrottleMs,
    format: formatMs,
  },
];

const PEAK_SHARE_COLUMN: Column<AnyRow> = {
  key: 'peakShare',
  label: 'Peak against limit',
  value: (row) => row.peakShare,
  format: formatShare,
  cell: ({ peakShare }) => (
    <span className="inline-flex items-center gap-2">
      <Measured value={peakShare} format={formatShare} />
      {peakShare !== null && <Meter share={peakShare} alarming={peakShare >= NEAR_LIMIT} />}
    </span>
  ),
};

const usageColumn = (
  key: 'meanUsage' | 'quota',
  label: string,
  source: string,
): Column<ClientRow> => ({
  key,
  label,
  source,
  value: (row) => row[key],
  format: formatNumber,
  cell: (row) => (
    <Measured value={row[key]} format={(value) => formatUsage(row.quotaType, value)} />
  ),
});

/** For a row of each client and type of quota. */
export const clientColumns = (rows: ClientRow[]): Column<ClientRow>[] => [
  ...identityColumns(rows),
  { key: 'quotaType', label: 'Quota', value: (row) => row.quotaType },
  ...THROTTLING_COLUMNS,
  usageColumn('meanUsage', 'Mean, all brokers', CLIENT_SOURCES.usage),
  usageColumn('quota', 'Limit per broker', CLIENT_SOURCES.limit),
  PEAK_SHARE_COLUMN,
];

const rateColumn = (
  key: 'bytesInPerSec' | 'bytesOutPerSec',
  label: string,
): Column<WholeClient> => ({
  key,
  label,
  source: CLIENT_SOURCES.usage,
  value: (row) => row[key],
  format: formatByteRate,
});

/** For one row a client. */
export const wholeClientColumns = (rows: WholeClient[]): Column<WholeClient>[] => [
  ...identityColumns(rows),
  ...THROTTLING_COLUMNS,
  rateColumn('bytesInPerSec', 'In'),
  rateColumn('bytesOutPerSec', 'Out'),
  { key: 'quotaType', value: (row) => row.quotaType },
  {
    key: 'quota',
    label: 'Tightest limit, per broker',
    source: CLIENT_SOURCES.limit,
    value: (row) => row.quota,
    format: formatNumber,
    cell: ({ quota, quotaType, throttledBy: [, ...others] }) => (
      <span className="whitespace-nowrap">
        {quotaType && <span className="text-muted">{quotaType} </span>}
        <Measured value={quota} format={(value) => formatUsage(quotaType ?? 'produce', value)} />
        {others.length > 0 && (
          <span className="text-muted block text-xs">also throttled on {others.join(', ')}</span>
        )}
      </span>
    ),
  },
  PEAK_SHARE_COLUMN,
];
