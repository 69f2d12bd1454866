import { formatCount, formatNumber } from '@/lib/model/units';
import type { ShortPartition } from '../diagnosis/replication-health';
import { isAway } from './broker-absence';
import { withGaugeFallback, type PartitionGauge } from './partition-gauges';
import { blameReplicas, partitionList, reachOf, subjectOf, type Blame } from './replica-blame';
import type { Rule, Sighting } from './rule';
import { inBothTenses } from './wording';

const GAUGE: PartitionGauge = {
  kind: 'under-min-isr',
  signal: 'underMinIsrPartitions',
  severity: 'critical',
  state: 'under min ISR',
  advice:
    'Writes with acks=all fail with NOT_ENOUGH_REPLICAS. Writes with acks=1 succeed, but from Kafka 3.7 consumers see nothing new until the ISR recovers, so their lag looks flat.',
};

function describe({ broker, role, partitions }: Blame<ShortPartition>): Sighting {
  const count = partitions.length;
  const worst = partitions.reduce((a, b) => (b.isr.length < a.isr.length ? b : a));
  const because = role === 'leader' ? `under leader broker ${broker}` : `without broker ${broker}`;
  return {
    kind: GAUGE.kind,
    key: `under-min-isr:${broker}`,
    severity: GAUGE.severity,
    subject: subjectOf(broker, partitions),
    reach: reachOf(partitions),
    intensity: count,
    ...inBothTenses(
      (t) =>
        `${formatCount(count, 'partition')} ${t(count === 1 ? 'has' : 'have', 'had')} too few in-sync replicas ${because}, so writes with acks=all ${t('fail', 'failed')}.`,
    ),
    evidence: [
      {
        label: 'Fewest replicas in sync',
        observed: formatNumber(worst.isr.length),
        threshold: `under min.insync.replicas=${worst.minIsr}`,
        source: 'Metadata and DescribeConfigs requests',
      },
      partitionList(partitions),
    ],
    advice: [
      { text: `Get broker ${broker} healthy and its replicas back in sync. ${GAUGE.advice}` },
      {
        text: 'Lowering min.insync.replicas lets writes through at once, but acknowledged records may then exist on a single disk.',
      },
    ],
  };
}

export const underMinIsr: Rule = (context) => {
  const { replication } = context;
  const sightings = blameReplicas(
    replication?.underMinIsr ?? [],
    ({ missing }) => missing,
    (id) => isAway(context, id),
  ).map(describe);
  const allKnown = replication?.underReplicated.every(({ minIsr }) => minIsr !== null);
  return withGaugeFallback(GAUGE, context, allKnown || sightings.length > 0 ? sightings : null);
};
