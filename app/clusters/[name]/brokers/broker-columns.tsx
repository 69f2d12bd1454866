import { Badge } from '@/app/_components/badge';
import { Measured } from '@/app/_components/figures';
import { BrokerLink } from '@/app/_components/names';
import type { Column } from '@/app/_components/table/data-table';
import type { BrokerRow } from '@/lib/queries/brokers';
import { SIGNAL_DESCRIPTIONS } from '@/app/_lib/signal-descriptions';
import {
  formatByteRate,
  formatMs,
  formatNumber,
  formatShare,
  UNIT_FORMATS,
} from '@/lib/model/units';
import type { ClusterViewer } from '@/lib/queries/scope';
import { BrokerState, stateOf } from './broker-state';

const placeOf = ({ host, rack }: Pick<BrokerRow, 'host' | 'rack'>) =>
  [host, rack].filter(Boolean).join(' · ');

export function brokerColumns({ cluster }: ClusterViewer): Column<BrokerRow>[] {
  const figure = (
    key: keyof BrokerRow & keyof typeof SIGNAL_DESCRIPTIONS,
    format: (value: number) => string,
  ): Column<BrokerRow> => ({
    key,
    label: SIGNAL_DESCRIPTIONS[key].title,
    source: SIGNAL_DESCRIPTIONS[key].source,
    value: (row) => row[key],
    format,
  });
  const lowest = (
    key: 'lowestHandlerIdle' | 'lowestNetworkIdle',
    threshold: number,
  ): Column<BrokerRow> => ({
    key,
    label: 'Lowest',
    value: (row) => row[key],
    format: formatShare,
    cell: ({ [key]: idle }) =>
      idle !== null && idle < threshold ? (
        <Badge tone="warning">{formatShare(idle)}</Badge>
      ) : (
        <Measured value={idle} format={formatShare} />
      ),
  });
  const { handlerIdle, networkIdle, capacityDiskShare } = cluster.diagnosis.thresholds;
  return [
    {
      key: 'id',
      label: 'Broker',
      value: ({ id }) => id,
      text: ({ id }) => `Broker ${id}`,
      cell: ({ id, host, rack }) => (
        <>
          <BrokerLink id={id} />
          <span className="text-muted block text-xs wrap-anywhere max-sm:hidden">
            {placeOf({ host, rack })}
          </span>
        </>
      ),
    },
    {
      key: 'up',
      label: 'State',
      answers: true,
      value: ({ up }) => up,
      text: (row) => stateOf(row).label,
      cell: (row) => <BrokerState broker={row} />,
    },
    {
      key: 'outOfSyncReplicas',
      label: 'Out of sync',
      answers: true,
      source: 'Metadata: its own replicas that are outside their ISR',
      value: (row) => row.outOfSyncReplicas,
      format: formatNumber,
      cell: ({ outOfSyncReplicas: count }) =>
        count ? (
          <Badge tone="warning">{formatNumber(count)}</Badge>
        ) : (
          <Measured value={count} format={formatNumber} />
        ),
    },
    figure('uptimeSeconds', UNIT_FORMATS.seconds),
    {
      key: 'leaders',
      label: 'Leaders',
      source: SIGNAL_DESCRIPTIONS.leaderCount.source,
      value: (row) => row.leaders,
      format: formatNumber,
    },
    figure('handlerIdle', formatShare),
    lowest('lowestHandlerIdle', handlerIdle),
    figure('networkIdle', formatShare),
    lowest('lowestNetworkIdle', networkIdle),
    figure('bytesInPerSec', formatByteRate),
    figure('bytesOutPerSec', formatByteRate),
    {
      key: 'peakProduceP99Ms',
      label: 'Worst produce p99',
      source: SIGNAL_DESCRIPTIONS.produceTotalP99Ms.source,
      value: (row) => row.peakProduceP99Ms,
      format: formatMs,
    },
    { key: 'isrShrinks', value: (row) => row.isrShrinks, format: formatNumber },
    {
      key: 'peakDiskShare',
      label: 'Fullest volume',
      source: 'DescribeLogDirs: the highest in the range',
      value: (row) => row.peakDiskShare,
      format: formatShare,
      cell: ({ peakDiskShare: share, fullestVolume }) =>
        share !== null && share >= capacityDiskShare ? (
          <Badge tone="warning">{`${formatShare(share)} ${fullestVolume}`}</Badge>
        ) : (
          <span title={fullestVolume ?? undefined}>
            <Measured value={share} format={formatShare} />
          </span>
        ),
    },
    {
      key: 'host',
      value: ({ host }) => host,
      text: placeOf,
    },
    { key: 'dialect', value: ({ dialect }) => dialect },
    { key: 'fullestVolume', value: ({ fullestVolume }) => fullestVolume },
    { key: 'failure', value: ({ failure }) => failure },
  ];
}
