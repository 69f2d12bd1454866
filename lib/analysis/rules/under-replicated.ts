import { formatCount, formatNumber } from '@/lib/model/units';
import type { ShortPartition } from '../diagnosis/replication-health';
import { isAway, isBrieflyAbsent } from './broker-absence';
import { withGaugeFallback, type PartitionGauge } from './partition-gauges';
import { blameReplicas, partitionList, reachOf, subjectOf, type Blame } from './replica-blame';
import { replicaTuningAdvice } from './replica-tuning';
import type { Rule, RuleContext, Sighting } from './rule';
import { inBothTenses } from './wording';

const GAUGE: PartitionGauge = {
  kind: 'under-replicated',
  signal: 'underReplicatedPartitions',
  severity: 'warning',
  state: 'short of an in-sync replica',
  advice:
    'This is a risk to durability, not a cause of slowness. Restart no other broker meanwhile.',
};

const copies = (count: number) => formatCount(count, 'copy', 'copies');

function guarantee({ isr, minIsr }: ShortPartition): string {
  if (minIsr !== null && isr.length < minIsr) return 'nothing: such writes fail';
  if (isr.length === 1) return '1 copy, no more than acks=1';
  if (minIsr === null) return copies(isr.length);
  return isr.length === minIsr
    ? `${copies(isr.length)}; if one more drops out, such writes fail`
    : `${copies(isr.length)}, and as few as ${minIsr} if more drop out`;
}

function describe(blame: Blame<ShortPartition>, context: RuleContext): Sighting {
  const { broker, role, partitions } = blame;
  const worst = partitions.reduce((a, b) => (b.isr.length < a.isr.length ? b : a));
  const away = isAway(context, broker);
  const brief = role !== 'leader' && isBrieflyAbsent(context, broker);
  const count = formatCount(partitions.length, 'partition');
  const what = (is: string, are: string) => {
    if (role === 'leader')
      return `The followers of broker ${broker} ${are} out of sync on ${count}`;
    if (role === 'both') return `Replication to and from broker ${broker} ${is} behind on ${count}`;
    if (brief && !away)
      return `Broker ${broker} ${is} probably restarting, and out of sync on ${count}`;
    return `Broker ${broker} ${is} out of sync on ${count}`;
  };
  const reassignmentsUnknown = context.gaps.reassignments !== null;
  return {
    kind: GAUGE.kind,
    key: `under-replicated:${broker}`,
    severity: brief ? 'info' : GAUGE.severity,
    subject: subjectOf(broker, partitions),
    reach: reachOf(partitions),
    intensity: partitions.length,
    ...inBothTenses(
      (t) =>
        `${what(t('is', 'was'), t('are', 'were'))}, leaving ${worst.isr.length} of ${copies(worst.isr.length + worst.missing.length)}.`,
    ),
    evidence: [
      {
        label: 'Partitions short of a replica',
        observed: formatNumber(partitions.length),
        threshold: 'any',
        source: 'Metadata request',
      },
      { label: 'Fewest copies in sync', observed: formatNumber(worst.isr.length) },
      { label: 'What acks=all guarantees', observed: guarantee(worst) },
      partitionList(partitions),
    ],
    advice: [
      { text: GAUGE.advice },
      ...(reassignmentsUnknown
        ? [{ text: 'Reassignments cannot be read, so these may be replicas that one is adding.' }]
        : []),
      ...(away || brief
        ? []
        : [
            {
              text: `Broker ${broker} is up, but replication is behind. Check its disk, GC and network link, and look for a forgotten replication throttle.`,
            },
            ...replicaTuningAdvice(context, {
              leader: worst.leader ?? broker,
              follower: worst.missing[0] ?? broker,
            }),
          ]),
    ],
  };
}

export const underReplicated: Rule = (context) => {
  const blames =
    context.replication &&
    blameReplicas(
      context.replication.underReplicated,
      ({ missing }) => missing,
      (id) => isAway(context, id),
    );
  return withGaugeFallback(GAUGE, context, blames?.map((one) => describe(one, context)) ?? null);
};
