import { sum, uniq } from 'es-toolkit';
import { z } from 'zod';
import { configuredMinIsr, type ShortPartition } from '@/lib/analysis/isr/replication-health';
import type { PartitionState } from '@/lib/model/admin-snapshot';
import { formatCount } from '@/lib/model/units';
import type { Words } from '@/lib/model/words';
import { named } from '@/lib/text/named';
import { IS, say, verb } from '@/lib/text/words';
import { defineCause, SLOWNESS, type Condition, type Judge, type Poll, type Told } from './cause';
import { isAway } from './shared/broker-absence';
import { figure, figureLine } from './shared/evidence';
import { overlapping, sameOrUnattributed } from './shared/links';
import { hasFailedDir } from './shared/log-dirs';
import {
  counted,
  countFigure,
  itsOwnCount,
  suspectAction,
  tellCount,
  withGaugeFallback,
  withSuspect,
  type PartitionGauge,
} from './shared/partition-gauges';
import {
  blameReplicas,
  EVICTED_WITHIN_MS,
  partitionLine,
  partitionSet,
  reachOf,
  role,
  setOf,
  subjectOf,
  type Blame,
} from './shared/replicas';
import {
  intensityWith,
  isSurelyThrottled,
  missingOf,
  replicaAction,
  throttleAdvice,
  throttleLines,
  throttleNotes,
  throttling,
  throttlingOf,
} from './shared/replication-throttle';

declare module '@/lib/model/finding' {
  interface CauseThresholds {
    'under-min-isr': never;
  }
}

const GAUGE: PartitionGauge = {
  signal: 'underMinIsrPartitions',
  severity: () => 'critical',
  state: 'under min ISR',
  advice:
    'Writes with acks=all fail with NOT_ENOUGH_REPLICAS. Writes with acks=1 succeed, but from Kafka 3.7 consumers see nothing new until the ISR recovers, so their lag looks flat.',
};

const ELIGIBLE_LEADERS_SINCE = 4;

const schema = z.discriminatedUnion('from', [
  z.object({
    from: z.literal('metadata'),
    broker: z.number(),
    role,
    partitions: partitionSet,
    /** Of the partition with the fewest in sync. */
    inSync: z.number(),
    minIsr: figure,
    /** The eligible leader replicas of these topics. Null where there may be some that were not read. */
    eligible: z.array(z.number()).nullable(),
    throttling,
  }),
  counted,
]);
type Facts = z.infer<typeof schema>;

/** Kafka erases them for a whole topic, so its other partitions count too. */
function eligibleIn(partitions: ShortPartition[], { eligibleLeaders, cluster }: Poll) {
  if (!eligibleLeaders)
    return parseFloat(cluster.kafkaVersion ?? '') < ELIGIBLE_LEADERS_SINCE ? [] : null;
  const topics = new Set(partitions.map(({ topic }) => topic));
  const ids = eligibleLeaders.flatMap(({ topic, eligible }) => (topics.has(topic) ? eligible : []));
  return uniq(ids).sort((a, b) => a - b);
}

function conditionOf(
  { broker, role, partitions }: Blame<ShortPartition>,
  poll: Poll,
): Condition<Facts> {
  const { isr, minIsr } = partitions.reduce((a, b) => (b.isr.length < a.isr.length ? b : a));
  const throttled = throttlingOf(missingOf(partitions), poll);
  return {
    key: String(broker),
    severity: 'critical',
    subject: subjectOf(broker, partitions),
    reach: reachOf(partitions),
    intensity: intensityWith(throttled, partitions.length),
    facts: {
      from: 'metadata',
      broker,
      role,
      partitions: setOf(partitions),
      inSync: isr.length,
      minIsr,
      eligible: eligibleIn(partitions, poll),
      throttling: throttled,
    },
  };
}

/**
 * Up to Kafka 3.6, a partition with fewer replicas than its min ISR is always counted. That is a
 * fault of its settings, which `risky-config` reports, and no incident.
 */
function countsOnlyBadSettings({ brokers, cluster, withheld }: Poll): boolean {
  const counted = sum(brokers.map(({ now }) => now.signals.underMinIsrPartitions ?? 0));
  if (counted === 0 || (withheld && withheld.topics !== 0)) return false;
  const tooFew = ({ topic, replicas }: PartitionState) =>
    replicas.length < (configuredMinIsr(cluster, topic) ?? 0);
  return counted <= cluster.partitions.filter(tooFew).length;
}

const judge: Judge<Facts> = (poll) => {
  const { replication } = poll;
  const blame = (partitions: ShortPartition[] = []) =>
    blameReplicas(
      partitions,
      ({ missing }) => missing,
      (id) => isAway(poll, id) || hasFailedDir(poll, id),
    );
  const conditions = blame(replication?.underMinIsr).map((each) => conditionOf(each, poll));
  if (conditions.length > 0) return withGaugeFallback(GAUGE, poll, conditions);
  const unread = replication?.underReplicated.filter(({ minIsr }) => minIsr === null);
  const judged = withGaugeFallback<Facts>(GAUGE, poll, unread?.length === 0 ? [] : null);
  if (!unread?.length && countsOnlyBadSettings(poll)) return { ...judged, conditions: [] };
  // A new topic's settings are read a little later. The count is then the start of that finding.
  const [only, another] = blame(unread);
  if (!only || another) return judged;
  const blamed = { key: String(only.broker), subject: { broker: only.broker } };
  return { ...judged, conditions: judged.conditions.map((one) => ({ ...one, ...blamed })) };
};

function onLowering(eligible: number[] | null): Words {
  if (eligible === null) {
    return 'Do not lower min.insync.replicas unless kafka-topics.sh --describe lists no replica under Elr. Changing it erases that list of replicas that can safely take over, which could not be read.';
  }
  return eligible.length > 0
    ? say`Do not lower min.insync.replicas. Changing it erases Kafka’s list of eligible leader replicas, by which ${named.brokers(eligible)} can still take over safely if the leader is lost too.`
    : 'Lowering min.insync.replicas lets writes through at once, but acknowledged records may then exist on a single disk.';
}

function words(facts: Facts): Told {
  if (facts.from === 'counts') return tellCount(GAUGE, facts);
  const [broker, { count }] = [named.broker(facts.broker), facts.partitions];
  const because = {
    follower: say`without ${broker}`,
    leader: say`under leader ${broker}`,
    both: say`with ${broker} cut off`,
  }[facts.role];
  return {
    summary: say`${formatCount(count, 'partition')} ${verb(count === 1 ? 'has' : 'have', 'had')} too few in-sync replicas ${because}, so writes with acks=all ${verb('fail', 'failed')}.`,
    notes: throttleNotes(facts.throttling),
    evidence: [
      ...figureLine('Fewest replicas in sync', facts.inSync, 'count', {
        threshold: `under min.insync.replicas=${facts.minIsr}`,
        source: 'Metadata and DescribeConfigs requests',
      }),
      partitionLine(facts.partitions),
      ...throttleLines(facts.throttling),
    ],
    advice: [
      ...throttleAdvice(facts.throttling),
      { text: say`Get ${broker} healthy and its replicas back in sync. ${GAUGE.advice}` },
      { text: onLowering(facts.eligible) },
    ],
  };
}

export const underMinIsr = defineCause({
  ...SLOWNESS,
  kind: 'under-min-isr',
  title: 'Under min ISR',
  // The high watermark stands still, so consumers get nothing new.
  hurts: ['produce', 'fetch'],
  outage: true,
  confirmed: 'as-info',
  explains: {
    'under-min-isr': itsOwnCount,
    'under-replicated': sameOrUnattributed,
    'slow-replication': sameOrUnattributed,
    'request-errors': overlapping,
  },
  showsLateByMs: EVICTED_WITHIN_MS,
  effectsLastUntilShown: true,
  thresholds: {},
  charts: { signals: ['underMinIsrPartitions', 'errorsPerSec'], isr: true },
  facts: { version: 1, schema },
  judge: () => withSuspect(judge),
  settings: (facts) => (facts.from === 'metadata' ? facts.minIsr : null),
  words,
  passed: {
    words: say`No partition ${IS} under min ISR`,
    beliedBy: ['controller-unavailable', 'partition-offline'],
  },
  forTeam: () => ({
    seen: 'Writes failed with NOT_ENOUGH_REPLICAS, and consumers may have seen nothing new.',
    change: null,
  }),
  action: 'Get the missing replicas back in sync. Restart no other broker.',
  brief: (facts) =>
    facts.from === 'counts'
      ? { figure: countFigure(GAUGE, facts), action: suspectAction(facts) }
      : {
          figure: `${formatCount(facts.partitions.count, 'partition')} refusing acks=all writes`,
          action: isSurelyThrottled(facts.throttling)
            ? replicaAction(facts.broker, facts.throttling)
            : say`Get ${named.broker(facts.broker)} healthy and its replicas back in sync.`,
        },
});
