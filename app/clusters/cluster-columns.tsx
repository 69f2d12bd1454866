import { Badge } from '@/app/_components/badge';
import { Measured } from '@/app/_components/figures';
import { Link } from '@/app/_components/link';
import { LinkScope } from '@/app/_components/link-scope';
import { BrokerLink } from '@/app/_components/names';
import { Prose } from '@/app/_components/prose';
import { isStale } from '@/app/_components/shell/cluster-notices';
import type { Column } from '@/app/_components/table/data-table';
import { Time } from '@/app/_components/time';
import { VerdictBadge } from '@/app/_components/verdict';
import { clusterLinks, type RangeParams } from '@/app/_lib/links';
import { SIGNAL_DESCRIPTIONS } from '@/app/_lib/signal-descriptions';
import { daysUntilDue, shareOfLimit } from '@/lib/analysis/capacity/broker-forecasts';
import { HORIZON_DAYS } from '@/lib/analysis/capacity/forecast/forecast';
import { formatUse, RESOURCE_SPECS } from '@/lib/analysis/capacity/resources';
import { describeOutlook } from '@/lib/analysis/capacity/wording';
import { WORST_FIRST } from '@/lib/answer/across-clusters';
import { SECOND_MS } from '@/lib/model/time-range';
import { formatByteRate, formatDuration, formatNumber } from '@/lib/model/units';
import type { NearestLimit } from '@/lib/queries/fleet/nearest-limit';
import type { ClusterRow } from '@/lib/queries/fleet/overview';

export const limitOf = ({ nearestLimit }: ClusterRow) =>
  nearestLimit === 'pending' ? null : nearestLimit;

function limitWords(nearest: NonNullable<NearestLimit>) {
  const { resource, current, limit } = nearest;
  const use = `${formatUse(resource, current)}, limit ${formatUse(resource, limit ?? 0)}`;
  const outlook = daysUntilDue(nearest) === 0 ? 'At its limit now' : describeOutlook(nearest);
  return { title: RESOURCE_SPECS[resource].title, use, outlook };
}

function LimitCell({ row, to }: { row: ClusterRow; to: RangeParams['to'] }) {
  const nearest = limitOf(row);
  if (!nearest) {
    const isPending = row.nearestLimit === 'pending';
    return (
      <span className="text-muted">{isPending ? 'Still being worked out' : 'Cannot tell'}</span>
    );
  }
  const { title, use, outlook } = limitWords(nearest);
  return (
    <LinkScope cluster={row.cluster.name} to={to}>
      <Link
        href={clusterLinks(row.cluster.name, { to }).capacity()}
        className="link whitespace-nowrap"
      >
        {title}: {outlook.toLowerCase()}
      </Link>
      <p className="text-muted text-xs whitespace-nowrap">
        <BrokerLink id={nearest.broker} /> at {use}
      </p>
    </LinkScope>
  );
}

/** Nothing was found only in the time that was measured. */
function isPartlyMeasured({ day: { timeline, measuredSeconds } }: ClusterRow): boolean {
  const spanMs = (timeline.at(-1)?.to ?? 0) - (timeline[0]?.from ?? 0);
  return measuredSeconds * SECOND_MS < 0.95 * spanMs;
}

function Remarks({ row: { cluster, silence }, now }: { row: ClusterRow; now: number }) {
  return (
    <>
      {silence && (
        <Badge tone="warning">
          Silenced until <Time at={silence.until} />
        </Badge>
      )}{' '}
      {cluster.halted && <Badge tone="critical">Collection has stopped</Badge>}{' '}
      {isStale(cluster, now) && (
        <Badge tone="warning">
          Last poll {formatDuration(now - (cluster.lastPollAt ?? now))} ago
        </Badge>
      )}
    </>
  );
}

interface TableView {
  /** As in the address. */
  asked: RangeParams;
  now: number;
  withLimits: boolean;
}

export function clusterColumns({ asked, now, withLimits }: TableView): Column<ClusterRow>[] {
  const { to } = asked;
  const isLastDay = !asked.from;
  const dayOf = ({ day }: ClusterRow) =>
    to ? { from: day.timeline[0]?.from, to } : { from: asked.from ?? 'now-24h' };
  const traffic = (key: 'bytesInPerSec' | 'bytesOutPerSec', label: string): Column<ClusterRow> => ({
    key,
    label,
    value: (row) => row[key],
    format: formatByteRate,
    source: `${SIGNAL_DESCRIPTIONS[key].source}, over all brokers in the last minute`,
  });
  const limit: Column<ClusterRow> = {
    key: 'nearestLimit',
    label: 'Nearest limit',
    value(row) {
      const nearest = limitOf(row);
      return nearest && Object.values(limitWords(nearest)).join('; ');
    },
    sortKey(row) {
      const nearest = limitOf(row);
      return (
        nearest &&
        Math.min(daysUntilDue(nearest), HORIZON_DAYS + 1) - Math.min(shareOfLimit(nearest), 2) / 2
      );
    },
    cell: (row) => <LimitCell row={row} to={to} />,
    source: 'The capacity review’s first forecast. It is up to ten minutes old',
  };
  return [
    {
      key: 'cluster',
      label: 'Cluster',
      value: ({ cluster }) => cluster.name,
      cell: ({ cluster }) => (
        <>
          <Link
            href={clusterLinks(cluster.name, asked).triage()}
            className="link font-semibold wrap-anywhere"
          >
            {cluster.name}
          </Link>
          <p className="text-muted text-xs">
            {[cluster.demo && 'Demo', cluster.kafkaVersion && `Kafka ${cluster.kafkaVersion}`]
              .filter(Boolean)
              .join(' · ')}
          </p>
        </>
      ),
    },
    {
      key: 'verdict',
      answers: true,
      label: to ? 'At the end' : 'Now',
      value: ({ latest }) => latest.verdict,
      text: ({ latest }) => latest.summary,
      sortKey: ({ latest }) => WORST_FIRST.indexOf(latest.verdict),
      cell(row) {
        const { cluster, latest } = row;
        if (cluster.retiredAt !== null) {
          return (
            <p className="text-muted">
              <Badge>No longer watched</Badge> Retired at <Time at={cluster.retiredAt} />. Its
              history can still be read.
            </p>
          );
        }
        return (
          <div data-verdict={latest.verdict} className="max-w-xl min-w-56 wrap-anywhere">
            <VerdictBadge triage={latest} /> <Remarks row={row} now={now} />
            {latest.headline !== 'Healthy' && (
              <p className="text-muted line-clamp-2 text-xs">
                <LinkScope cluster={cluster.name} to={to}>
                  <Prose>{latest.summary}</Prose>
                </LinkScope>
              </p>
            )}
          </div>
        );
      },
    },
    {
      key: 'dayVerdict',
      label: isLastDay ? 'Last day' : 'Whole range',
      value: ({ day }) => day.verdict,
      text: ({ day }) => day.headline,
      sortKey: ({ day }) => WORST_FIRST.indexOf(day.verdict),
      cell: (row) => (
        <>
          <Link href={clusterLinks(row.cluster.name, dayOf(row)).triage()} className="">
            <VerdictBadge triage={row.day} />
          </Link>
          {row.day.verdict !== 'unknown' && isPartlyMeasured(row) && (
            <p className="text-muted text-xs whitespace-nowrap">
              {formatDuration(row.day.measuredSeconds * SECOND_MS)} measured
            </p>
          )}
        </>
      ),
    },
    {
      key: 'openIncidents',
      label: 'Open incidents',
      value: ({ openIncidents }) => openIncidents,
      format: formatNumber,
      cell: ({ cluster, openIncidents, worstOpen }) =>
        worstOpen ? (
          <Link href={clusterLinks(cluster.name, { to }).incidents()} className="">
            <Badge tone={worstOpen}>{openIncidents} open</Badge>
          </Link>
        ) : (
          <Measured value={openIncidents} format={formatNumber} />
        ),
    },
    traffic('bytesInPerSec', 'In'),
    traffic('bytesOutPerSec', 'Out'),
    ...(withLimits ? [limit] : []),
  ];
}
