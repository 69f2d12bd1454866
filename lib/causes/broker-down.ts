import { sumBy, uniq } from 'es-toolkit';
import { z } from 'zod';
import type { ReplicationHealth, ShortPartition } from '@/lib/analysis/isr/replication-health';
import { matchesAny } from '@/lib/model/name-pattern';
import { leadersOf } from '@/lib/model/admin-snapshot';
import type { KnownBroker } from '@/lib/model/observation';
import { FENCED_WITHIN_MS, type Absence } from '@/lib/model/samples';
import { threshold } from '@/lib/model/thresholds';
import { SECOND_MS } from '@/lib/model/time-range';
import { formatCount, formatDuration } from '@/lib/model/units';
import { named } from '@/lib/text/named';
import { capital, IS, list, say, verb } from '@/lib/text/words';
import {
  cannotTell,
  defineCause,
  type Condition,
  type Judged,
  type Poll,
  type Told,
} from './cause';
import { isBrieflyAbsent, isRecent } from './shared/broker-absence';
import { figure, figureLine, sourceOf } from './shared/evidence';
import { sameBroker, sameOrUnattributed } from './shared/links';
import { EVICTED_WITHIN_MS } from './shared/replicas';

declare module '@/lib/model/finding' {
  interface CauseThresholds {
    'broker-down': 'brokerAwaySeconds';
  }
}

const schema = z.object({
  broker: z.number(),
  awaySeconds: z.number(),
  briefSeconds: z.number(),
  /** Nothing fails, and it may be restarting. */
  harmless: z.boolean(),
  /** Without Brakelight’s listener, a broker that is in no ISR looks like one that is gone. */
  lacksListener: z.boolean(),
  /** Counts of its partitions, each in one of the three. */
  offline: z.number(),
  underMinIsr: z.number(),
  short: z.number(),
  /** Set where only metrics tell. The counts are then the cluster's, and may not all be its. */
  inferred: z.object({ takenOver: figure, offlineCounted: z.boolean() }).optional(),
});
type Facts = z.infer<typeof schema>;

function conditionOf(
  { id, awaySince, lacksListener }: KnownBroker,
  replication: ReplicationHealth,
  poll: Poll,
): Condition<Facts> {
  const its = (partitions: ShortPartition[]) =>
    partitions.filter(({ replicas }) => replicas.includes(id));
  const offline = its(replication.offline);
  const underMinIsr = its(replication.underMinIsr);
  const short = its(replication.underReplicated);
  const failing = [...offline, ...underMinIsr].some(
    ({ topic }) => !matchesAny(poll.expected.topics, topic),
  );
  const brief = isBrieflyAbsent(poll, id);
  return {
    key: String(id),
    severity: failing ? 'critical' : brief ? 'info' : 'warning',
    subject: { broker: id },
    reach: { brokers: uniq([id, ...leadersOf(short)]), topics: null },
    intensity: offline.length + underMinIsr.length,
    beganAfter: (awaySince ?? poll.at) - poll.intervalMs - FENCED_WITHIN_MS,
    facts: {
      broker: id,
      awaySeconds: Math.round((poll.at - (awaySince ?? poll.at)) / SECOND_MS),
      briefSeconds: poll.thresholds.brokerAwaySeconds,
      harmless: brief && !failing,
      lacksListener: lacksListener ?? false,
      offline: offline.length,
      underMinIsr: underMinIsr.length,
      short: short.length - underMinIsr.length,
    },
  };
}

function inferredCondition(id: number, absence: Absence, poll: Poll): Condition<Facts> {
  const signals = poll.brokers.map(({ now }) => now.signals);
  const short = sumBy(signals, (one) => one.underReplicatedPartitions ?? 0);
  const underMinIsr = Math.min(
    short,
    sumBy(signals, (one) => one.underMinIsrPartitions ?? 0),
  );
  const counts = poll.nodes.flatMap((node) => node.signals.offlinePartitions ?? []);
  const offline = Math.max(absence.leaderless, ...counts);
  const [failing, brief] = [offline + underMinIsr > 0, isRecent(absence.since, poll)];
  const leaders = poll.brokers.filter(({ now }) => now.signals.underReplicatedPartitions);
  return {
    key: String(id),
    severity: failing ? 'critical' : brief ? 'info' : 'warning',
    subject: { broker: id },
    reach: { brokers: [id, ...leaders.map((leader) => leader.id)], topics: null },
    intensity: offline + underMinIsr,
    beganAfter: absence.lastReadAt,
    facts: {
      broker: id,
      awaySeconds: Math.round((poll.at - absence.since) / SECOND_MS),
      briefSeconds: poll.thresholds.brokerAwaySeconds,
      harmless: brief && !failing,
      lacksListener: false,
      offline,
      underMinIsr,
      short: short - underMinIsr,
      inferred: { takenOver: absence.takenOver, offlineCounted: counts.length > 0 },
    },
  };
}

/** A broker that is not scraped at all shows only in the others' counts, so no check is passed for it. */
const fromMetrics = (poll: Poll): Judged<Facts> => ({
  conditions: poll.nodes.flatMap(({ nodeId, absence }) =>
    absence ? inferredCondition(nodeId, absence, poll) : [],
  ),
  checked: [],
  blindSpots: [],
  wasChecked: () => poll.nodes.some(({ status }) => status === 'read'),
});

function withoutListener({ cluster }: Poll) {
  const ids = cluster.brokers.flatMap(({ id, awaySince, lacksListener }) =>
    lacksListener && awaySince === null ? id : [],
  );
  if (ids.length === 0) return [];
  return cannotTell(
    say`Cannot read the offsets, groups, settings or disks of ${named.brokers(ids)}: the listener that Brakelight connects to ${IS} missing there. The Setup page has the fix.`,
  ).blindSpots;
}

function words(facts: Facts): Told {
  const broker = named.broker(facts.broker);
  const harm = [
    [facts.offline, 'offline'],
    [facts.underMinIsr, 'under min ISR'],
    [facts.short, 'short of a copy'],
  ] as const;
  const harms = harm
    .filter(([count]) => count > 0)
    .map(([count, state]) => `${formatCount(count, 'partition')} ${state}`);
  const counts = harm.flatMap(([count, state]) =>
    facts.inferred && count === 0 ? [] : figureLine(`Partitions ${state}`, count, 'count'),
  );
  const advice = [
    {
      text: facts.harmless
        ? say`If this is a planned restart, there is nothing to do. Restart no other broker until ${broker} is back in every ISR.`
        : say`Check the process and host of ${broker}, and its connection to the controllers, then start it. Restart no other broker meanwhile. If it is gone for good, reassign its replicas.`,
    },
  ];
  if (facts.inferred) {
    const { takenOver, offlineCounted } = facts.inferred;
    return {
      summary: say`${capital(broker)} ${IS} probably down: it ${verb('gives', 'gave')} no metrics${harms.length > 0 ? say`, and the cluster ${verb('has', 'had')} ${list(harms)}` : ''}.`,
      notes: offlineCounted
        ? []
        : [
            'No controller’s metrics were read, and only they count offline partitions for certain.',
          ],
      evidence: [
        ...figureLine('No metrics for at least', facts.awaySeconds || null, 'seconds'),
        ...figureLine('Partitions that other brokers took over', takenOver, 'count', {
          source: sourceOf('leaderCount'),
        }),
        ...counts,
      ],
      advice,
    };
  }
  return {
    summary: say`${capital(broker)} ${IS} out of ${facts.lacksListener ? 'the cluster, or of every ISR' : 'the cluster'}${harms.length > 0 ? say`, leaving ${list(harms)}` : ''}.`,
    evidence: [
      ...figureLine(
        facts.lacksListener ? 'In no ISR for' : 'Not listed by Kafka for',
        facts.awaySeconds,
        'seconds',
        {
          bound: { over: facts.briefSeconds },
          source: 'Metadata request',
        },
      ),
      ...counts,
    ],
    advice,
  };
}

/** An exporter that does not answer is only a blind spot, unless Kafka or the other brokers bear it out. */
export const brokerDown = defineCause({
  kind: 'broker-down',
  title: 'Broker down',
  // A lost broker makes Kafka slow only through one of its effects.
  sways: 'warning',
  hurts: ['produce', 'fetch'],
  outage: false,
  confirmed: 'as-info',
  escalatesTo: 'info',
  opensIncident: true,
  explains: {
    'partition-offline': sameOrUnattributed,
    'under-min-isr': sameBroker,
    'under-replicated': sameBroker,
    'voter-lagging': sameBroker,
    'slow-replication': sameOrUnattributed,
  },
  showsLateByMs: EVICTED_WITHIN_MS,
  thresholds: {
    brokerAwaySeconds: threshold(
      120,
      'number',
      'A broker that is away or catching up for less than this is only `info`.',
    ),
  },
  charts: { signals: ['underReplicatedPartitions', 'leaderCount'], isr: true },
  facts: { version: 1, schema },
  judge: () => (poll) => {
    const { replication, cluster, gaps } = poll;
    if (gaps.metadata === 'unconfigured') return fromMetrics(poll);
    if (!replication) return { conditions: [], checked: [], blindSpots: [] };
    const away = cluster.brokers.filter(({ awaySince }) => awaySince !== null);
    const conditions = away.map((broker) => conditionOf(broker, replication, poll));
    return { conditions, checked: 'cluster', blindSpots: withoutListener(poll) };
  },
  settings: () => null,
  words,
  passed: { words: say`Every broker ${IS} in the cluster`, beliedBy: ['controller-unavailable'] },
  forTeam: () => ({ seen: 'Requests for some partitions failed or timed out.', change: null }),
  action: 'Start the broker, and restart no other meanwhile.',
  brief: (facts) => ({
    figure: `${facts.inferred ? 'Probably down: no metrics' : facts.lacksListener ? 'Out of the cluster or of every ISR' : 'Out of the cluster'}${facts.awaySeconds > 0 ? ` for at least ${formatDuration(1000 * facts.awaySeconds)}` : ''}`,
    action: facts.harmless
      ? say`Unless this is a planned restart, check ${named.broker(facts.broker)}. Restart no other broker.`
      : say`Check the process and host of ${named.broker(facts.broker)}, and start it. Restart no other broker.`,
  }),
});
