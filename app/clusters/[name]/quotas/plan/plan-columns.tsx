import { Badge } from '@/app/_components/badge';
import { Measured } from '@/app/_components/figures';
import { Link } from '@/app/_components/link';
import { Name } from '@/app/_components/names';
import { Prose } from '@/app/_components/prose';
import type { Column } from '@/app/_components/table/data-table';
import type { ClusterLinks } from '@/app/_lib/links';
import { formatLimit } from '@/lib/analysis/quotas/limit-text';
import type { TeamLimits } from '@/lib/analysis/quotas/plan/plan-text';
import type { PlannedLimit } from '@/lib/analysis/quotas/plan/quota-plan';
import { SECOND_MS } from '@/lib/model/time-range';
import { formatByteRate, formatDuration } from '@/lib/model/units';
import { named } from '@/lib/text/named';
import { keyTitle, whatIfLink } from '../quota-words';

const CHANGES: Record<PlannedLimit['change'], string> = {
  raise: 'Raise',
  lower: 'Lower',
  new: 'New',
  pin: 'Same, as its own rule',
  keep: 'Keep',
  unknown: 'Cannot tell',
};

const TeamName = ({ name }: { name: string | null }) =>
  name === null ? <i className="text-muted">Nobody</i> : <Name>{name}</Name>;

const lasting = (seconds: number) => formatDuration(seconds * SECOND_MS);

function Outcome({ wouldBeThrottled, wouldBeThrottledSeconds, throttledSeconds }: PlannedLimit) {
  if (wouldBeThrottled) {
    return (
      <Badge tone="warning">
        {wouldBeThrottledSeconds ? `For about ${lasting(wouldBeThrottledSeconds)}` : 'At its peak'}
      </Badge>
    );
  }
  if (wouldBeThrottled === false) return 'No';
  return throttledSeconds ? `Perhaps; it was for ${lasting(throttledSeconds)}` : 'Cannot tell';
}

const SOURCES = {
  peakUsage: 'kafka.server:type=Produce or Fetch, byte-rate',
  current: 'DescribeClientQuotas',
  limit: undefined,
};

const figure = (key: 'peakUsage' | 'current', label: string): Column<PlannedLimit> => ({
  key,
  label,
  source: SOURCES[key],
  value: (row) => row[key],
  format: String,
  cell: ({ key: quotaKey, [key]: value }) => (
    <span className="whitespace-nowrap">
      {value === null ? 'None' : formatLimit(quotaKey, value)}
    </span>
  ),
});

export const planColumns = (links: ClusterLinks): Column<PlannedLimit>[] => [
  {
    key: 'rule',
    label: 'Rule for',
    text: ({ entity }) => named.entity(entity),
    cell: ({ entity, key }) => (
      <>
        <Prose>{named.entity(entity)}</Prose>
        <span className="text-muted block text-xs">{keyTitle(key)}</span>
      </>
    ),
  },
  { key: 'key', value: ({ key }) => key, text: ({ key }) => keyTitle(key) },
  { key: 'team', value: ({ team }) => team },
  figure('peakUsage', 'Peak'),
  figure('current', 'Limit now'),
  {
    key: 'limit',
    label: 'Planned',
    answers: true,
    value: ({ limit }) => limit,
    format: String,
    cell: ({ entity, key, limit }) =>
      limit === null ? (
        <Measured value={null} format={String} />
      ) : (
        <Link
          href={whatIfLink(links, entity, key, limit)}
          className="link font-medium whitespace-nowrap"
        >
          {formatLimit(key, limit)}
        </Link>
      ),
  },
  {
    key: 'change',
    label: 'Change',
    value: ({ change }) => change,
    text: ({ change }) => CHANGES[change],
    cell: ({ change, reason, tooMuch }) => (
      <details className="max-w-sm space-y-1">
        <summary className="w-fit">{CHANGES[change]}</summary>
        <p>
          <Prose>{reason}</Prose> {tooMuch && <Prose>{tooMuch}</Prose>}
        </p>
      </details>
    ),
  },
  { key: 'reason', value: ({ reason }) => reason },
  {
    key: 'wouldBeThrottled',
    label: 'Would have been throttled',
    value: ({ wouldBeThrottled }) => wouldBeThrottled,
    cell: (row) => <Outcome {...row} />,
  },
];

export const TEAM_LIMIT_COLUMNS: Column<TeamLimits>[] = [
  {
    key: 'team',
    label: 'Team',
    value: ({ name }) => name,
    cell: ({ name }) => <TeamName name={name} />,
  },
  ...(['produce', 'fetch'] as const).flatMap((type) =>
    (['peakUsage', 'limit'] as const).map((field) => ({
      key: `${type}.${field}`,
      label: `${field === 'limit' ? 'Planned' : 'Peak'} ${type}`,
      value: (row: TeamLimits) => row[type][field],
      source: SOURCES[field],
      format: formatByteRate,
    })),
  ),
];
