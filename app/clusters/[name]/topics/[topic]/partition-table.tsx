import { sum } from 'es-toolkit';
import { Badge } from '@/app/_components/badge';
import { Measured, Meter } from '@/app/_components/figures';
import { BrokerLink, PartitionLink } from '@/app/_components/names';
import { Section } from '@/app/_components/section';
import { DataTable, type Column } from '@/app/_components/table/data-table';
import type { ClusterView } from '@/app/_data/cluster-view';
import { whyAdminIsMissing } from '@/app/_data/metrics-alone';
import type { PartitionLoad } from '@/lib/queries/topic';
import { measured } from '@/lib/analysis/statistics';
import { describeSkew } from '@/lib/analysis/topics/skew';
import type { TopicSummary } from '@/lib/analysis/topics/topic-summary';
import { isOffline, lacksAReplica } from '@/lib/model/admin-snapshot';
import { formatByteRate, formatBytes, formatNumber, formatShare } from '@/lib/model/units';
import type { Words } from '@/lib/model/words';
import { say } from '@/lib/text/words';
import { TOPIC_SOURCES as SOURCES } from '../topic-sources';

function describeSpread(
  { name, partitions, skew, notSkewedBecause, hasGrown }: TopicSummary,
  view: ClusterView,
): Words {
  if (view.lacksAdmin) return `Its partitions are not known. ${whyAdminIsMissing(view)}`;
  if (partitions === null)
    return 'Kafka did not list this topic in this range: it had been deleted, or an ACL hid it.';
  const since = hasGrown ? ', since it got more partitions' : '';
  if (!skew) return `Skew cannot be told${since}. ${notSkewedBecause}`;
  if (skew.partitions === 1)
    return 'One partition takes everything, so one broker and one consumer do too.';
  return notSkewedBecause === null
    ? say`Skewed${since}: ${describeSkew(skew, name)}.`
    : say`Not judged skewed${since}: ${describeSkew(skew, name)}. ${notSkewedBecause}`;
}

export function partitionColumns(topic: TopicSummary): Column<PartitionLoad>[] {
  const { name, skew, skewed } = topic;
  const rates = measured(topic.rangeRates ?? []);
  const highestShare = Math.max(0, ...rates) / sum(rates);
  const isHot = (partition: number) => skewed && partition === skew?.hotPartition;
  return [
    {
      key: 'partition',
      label: 'Partition',
      value: ({ partition }) => partition,
      text: ({ partition, share }) =>
        `Partition ${partition} ${isHot(partition) ? 'Hot' : share === 0 ? 'Empty' : ''}`,
      cell: ({ partition, share }) => (
        <span className="flex items-center gap-2">
          <PartitionLink topic={name} partition={partition} noun="Partition" />
          {isHot(partition) && <Badge tone="warning">Hot</Badge>}
          {share === 0 && <Badge>Empty</Badge>}
        </span>
      ),
    },
    {
      key: 'leader',
      label: 'Leader',
      value: ({ leader }) => leader,
      text: (row) =>
        isOffline(row) ? 'Offline' : `Broker ${row.possibleLeaders?.join(' or ') ?? row.leader}`,
      cell: ({ leader, possibleLeaders }) => {
        if (possibleLeaders) return `Broker ${possibleLeaders.join(' or ')}`;
        return leader === null ? (
          <Badge tone="critical">Offline</Badge>
        ) : (
          <BrokerLink id={leader} />
        );
      },
      source: 'Metadata',
    },
    {
      key: 'share',
      label: 'Share of records',
      answers: true,
      value: ({ share }) => share,
      format: formatShare,
      cell: ({ share, partition }) => (
        <span className="inline-flex items-center gap-2">
          <Measured value={share} format={formatShare} />
          {share !== null && <Meter share={share / highestShare} alarming={isHot(partition)} />}
        </span>
      ),
    },
    {
      key: 'recordsPerSec',
      label: 'Records/s',
      value: (row) => row.recordsPerSec,
      format: formatNumber,
      source: `The topic’s rate, shared out by ${SOURCES.offsets}`,
    },
    {
      key: 'bytesPerSec',
      label: 'In, estimated',
      value: (row) => row.bytesPerSec,
      format: formatByteRate,
      source: 'Records times the mean size of a record on the leader',
    },
    {
      key: 'sizeBytes',
      label: 'On disk',
      value: (row) => row.sizeBytes,
      format: formatBytes,
      source: 'DescribeLogDirs',
    },
    {
      key: 'inSync',
      label: 'In sync',
      value: ({ isr }) => isr.length,
      cell: (row) => {
        const text = `${row.isr.length} of ${row.replicas.length}`;
        return lacksAReplica(row) ? <Badge tone="warning">{text}</Badge> : text;
      },
    },
  ];
}

export function PartitionTable({
  view,
  topic,
  partitions,
}: {
  view: ClusterView;
  topic: TopicSummary;
  partitions: PartitionLoad[];
}) {
  const { csvOf, query } = view;
  return (
    <Section title="Partitions" hint={describeSpread(topic, view)}>
      {partitions.length > 0 && (
        <DataTable
          id="partitions"
          noun="partition"
          rows={partitions}
          columns={partitionColumns(topic)}
          query={query}
          pageSize={24}
          csv={csvOf(`/topics/${encodeURIComponent(topic.name)}/partitions`)}
        />
      )}
    </Section>
  );
}
