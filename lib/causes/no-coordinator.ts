import { sumBy } from 'es-toolkit';
import { z } from 'zod';
import { OFFSETS_TOPIC } from '@/lib/analysis/groups/coordinator';
import { formatCount } from '@/lib/model/units';
import { named } from '@/lib/text/named';
import { list, say, verb } from '@/lib/text/words';
import { defineCause, SLOWNESS, type BrokerView, type Judge } from './cause';
import { brokerSetting, figureLine, sourceOf } from './shared/evidence';
import { overlapping } from './shared/links';

declare module '@/lib/model/finding' {
  interface CauseThresholds {
    'no-coordinator': never;
  }
}

/** Kafka creates each when a client first asks for such a coordinator. */
const LOGS = [
  {
    topic: OFFSETS_TOPIC,
    key: 'offsets.topic.replication.factor',
    of: 'consumer groups',
    traffic: 'fetch',
  },
  {
    topic: '__transaction_state',
    key: 'transaction.state.log.replication.factor',
    of: 'transactions',
    traffic: 'produce',
  },
] as const;

const schema = z.object({
  missing: z.array(
    z.object({ topic: z.string(), key: z.string(), of: z.string(), replicas: z.number() }),
  ),
  liveBrokers: z.number(),
  refusedPerSec: z.number(),
});

const rateOf = ({ now }: BrokerView, request: string, error: string) =>
  now.errors.find((one) => one.request === request && one.error === error)?.perSec ?? 0;
const refusals = (broker: BrokerView) =>
  rateOf(broker, 'FindCoordinator', 'COORDINATOR_NOT_AVAILABLE');

/** What it cannot see, the checks of request errors and of the metadata report. */
const judge: Judge<z.infer<typeof schema>> = (poll) => {
  const { brokers, replication, cluster, withheld } = poll;
  const read = brokers.filter(({ now }) => now.signals.errorsPerSec !== null);
  const judged = {
    conditions: [],
    checked: replication ? read.map(({ id }) => id) : [],
    blindSpots: [],
  };
  const refusing = read.filter(refusals);
  // A coordinator is also missing while its partition is offline, and ACLs can hide a topic.
  const isInDoubt =
    withheld?.topics !== 0 ||
    replication?.offline.some(({ topic }) => LOGS.some((log) => log.topic === topic));
  const [first] = refusing;
  if (!replication || !first || isInDoubt) return judged;
  const missing = LOGS.map((log) => ({
    ...log,
    replicas: Number(brokerSetting(poll, first.id, log.key)),
  }))
    .filter(({ replicas }) => replicas > brokers.length)
    .filter(({ topic }) => !cluster.partitions.some((partition) => partition.topic === topic));
  if (missing.length === 0) return judged;
  // A node that is a controller too counts the attempts to create the topic.
  const failing = read.filter(
    (broker) => refusals(broker) || rateOf(broker, 'CreateTopics', 'INVALID_REPLICATION_FACTOR'),
  );
  const condition = {
    severity: 'warning' as const,
    subject: {},
    reach: {
      brokers: failing.map(({ id }) => id),
      topics: null,
      traffic: missing.map(({ traffic }) => traffic),
    },
    facts: { missing, liveBrokers: brokers.length, refusedPerSec: sumBy(refusing, refusals) },
  };
  return { ...judged, conditions: [condition] };
};

export const noCoordinator = defineCause({
  ...SLOWNESS,
  kind: 'no-coordinator',
  title: 'No coordinator',
  hurts: ['produce', 'fetch'],
  // Errors that only producers or only consumers get are another matter.
  explains: {
    'request-errors': (cause, effect) => !effect.reach.traffic && overlapping(cause, effect),
  },
  thresholds: {},
  charts: { signals: ['errorsPerSec'], isr: false },
  facts: { version: 1, schema },
  judge: () => judge,
  words: ({ missing, liveBrokers, refusedPerSec }) => ({
    summary: say`There ${verb('is', 'was')} no coordinator for ${list(missing.map(({ of }) => of))}: Kafka ${verb('cannot', 'could not')} create ${named.topics(missing.map(({ topic }) => topic))} with ${list(missing.map(({ key, replicas }) => `${key}=${replicas}`))} on ${formatCount(liveBrokers, 'broker')}.`,
    evidence: [
      ...figureLine('FindCoordinator: COORDINATOR_NOT_AVAILABLE', refusedPerSec, 'perSec', {
        source: sourceOf('requestErrors'),
      }),
      ...figureLine('Brokers in the cluster', liveBrokers, 'count', { source: 'Metadata request' }),
    ],
    advice: missing.map(({ key, replicas }) => ({
      text: `Bring the cluster to ${replicas} brokers, or set ${key} to ${liveBrokers} or less in server.properties and restart them. Keep that topic’s min ISR within the new number.`,
    })),
  }),
  passed: null,
  forTeam: () => ({
    seen: 'A client that needs that coordinator hung as it started, or timed out. Others were not affected.',
    change: null,
  }),
  action: 'Add brokers, or lower the internal topic’s replication factor.',
  brief: ({ missing, liveBrokers }) => ({
    figure: `${Math.max(...missing.map(({ replicas }) => replicas))} replicas asked of ${formatCount(liveBrokers, 'broker')}`,
    action: say`Add brokers, or lower ${list(missing.map(({ key }) => key))}.`,
  }),
});
