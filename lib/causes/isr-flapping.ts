import { sum, uniqBy } from 'es-toolkit';
import { z } from 'zod';
import { groupBy } from '@/lib/analysis/group-by';
import { leadersOf, partitionName, type PartitionId } from '@/lib/model/admin-snapshot';
import type { Advice, Evidence } from '@/lib/model/finding';
import { threshold } from '@/lib/model/thresholds';
import { MINUTE_MS, SECOND_MS } from '@/lib/model/time-range';
import { formatCount } from '@/lib/model/units';
import { named } from '@/lib/text/named';
import { capital, quantity, say, verb } from '@/lib/text/words';
import {
  defineCause,
  SLOWNESS,
  type Condition,
  type Judge,
  type OpenFindings,
  type Poll,
  type Told,
} from './cause';
import { drift, driftLines, driftOf } from './shared/config-drift';
import { judgeable, whyMissing } from './shared/each-broker';
import { figure, figureLine, sourceOf } from './shared/evidence';
import { overlapping, sameBroker, sameOrUnattributed } from './shared/links';
import { COUNTED, itsOwnCount } from './shared/partition-gauges';
import {
  blameReplicas,
  partitionLine,
  partitionSet,
  reachOf,
  replicaTuning,
  role,
  setOf,
  subjectOf,
  tuningAdvice,
  tuningOf,
  type Blame,
} from './shared/replicas';
import {
  intensityWith,
  replicaAction,
  throttleAdvice,
  throttleLines,
  throttleNotes,
  throttling,
  throttlingOf,
} from './shared/replication-throttle';

declare module '@/lib/model/finding' {
  interface CauseThresholds {
    'isr-flapping': 'flapDepartures' | 'flapWindowSeconds';
  }
}

const SHORTEST_QUIET_MS = 30 * SECOND_MS;
const BYTES_PER_RECORD_JUMP = 2;

const common = z.object({
  leaders: z.array(z.number()),
  /** Departures of the worst replica, or rounds of shrinks. */
  times: z.number(),
  limit: z.number(),
  windowSeconds: z.number(),
  unseenShrinks: z.array(z.object({ leader: z.number(), counted: z.number(), seen: z.number() })),
  bytesPerRecord: z.array(z.object({ broker: z.number(), value: z.number(), before: z.number() })),
  drift,
  tuning: replicaTuning,
});
const schema = z.discriminatedUnion('from', [
  common.extend({
    from: z.literal('metadata'),
    broker: z.number(),
    role,
    partitions: partitionSet,
    throttling,
  }),
  common.extend({ from: z.literal('counts'), follower: figure }),
]);
type Facts = z.infer<typeof schema>;

/**
 * Flapping is over once the replica has kept still for twice as long as it ever did between flaps.
 * A finding that is `open` needs one departure less, or slow flaps would end it each time that the
 * oldest leaves the window.
 */
function isStillFlapping(departures: number[], poll: Poll, open = false) {
  const { at, intervalMs, thresholds } = poll;
  if (departures.length < thresholds.flapDepartures - Number(open)) return false;
  const gaps = departures.slice(1).map((time, index) => time - (departures[index] ?? time));
  const quietMs = Math.max(SHORTEST_QUIET_MS, 3 * intervalMs, ...gaps.map((gap) => 2 * gap));
  return at - Math.max(...departures) <= quietMs;
}

interface FlappingReplica extends PartitionId {
  leader: number | null;
  follower: number;
  departures: number;
}

/** Departures that a restart or a reassignment explains do not count. */
function flappingReplicas(poll: Poll, open: OpenFindings): FlappingReplica[] {
  const departures = poll.recentIsrEvents
    .filter(({ kind, reason }) => kind === 'shrink' && reason === null)
    .flatMap((event) => event.brokers.map((follower) => ({ event, follower })));
  const byReplica = groupBy(departures, (one) => `${one.follower} ${partitionName(one.event)}`);
  return [...byReplica.values()].flatMap((group) => {
    const times = group.map(({ event }) => event.at);
    const { event, follower } = group.at(-1) ?? group[0];
    const { topic, partition, leader } = event;
    if (!isStillFlapping(times, poll, open.has(String(follower)))) return [];
    return [{ topic, partition, leader, follower, departures: times.length }];
  });
}

interface LeaderChurn {
  leader: number;
  /** Shrinks that the leader counted, and those that polling saw. */
  counted: number;
  seen: number;
  /** When shrinks began anew, after the ISR had grown again. */
  rounds: number[];
}

/** Follows the leaders' own counters, which also catch what happens between two polls. */
function createChurnLog(): (poll: Poll) => LeaderChurn[] {
  let log: { at: number; leader: number; shrinks: number; startsRound: boolean }[] = [];
  const expandedSinceShrink = new Map<number, boolean>();

  return ({ at, brokers, thresholds, recentIsrEvents }) => {
    for (const { id, now } of brokers) {
      const { isrShrinks: shrinks, isrExpands: expands } = now.signals;
      if (shrinks)
        log.push({ at, leader: id, shrinks, startsRound: expandedSinceShrink.get(id) ?? true });
      if (shrinks || expands) expandedSinceShrink.set(id, Boolean(expands));
    }
    log = log.filter((entry) => at - entry.at <= thresholds.flapWindowSeconds * SECOND_MS);
    return [...groupBy(log, ({ leader }) => leader)].map(([leader, entries]) => ({
      leader,
      counted: sum(entries.map(({ shrinks }) => shrinks)),
      seen: recentIsrEvents.filter((event) => event.kind === 'shrink' && event.leader === leader)
        .length,
      rounds: entries.filter(({ startsRound }) => startsRound).map((entry) => entry.at),
    }));
  };
}

/** Larger records load replication though clients send no more of them, as when compression breaks. */
function recordGrowth(leaders: number[], { brokers }: Poll) {
  return brokers.flatMap((broker) => {
    const [value = NaN, before = NaN] = [broker.now, broker.before].map((sample) =>
      Math.round(
        (sample?.signals.bytesInPerSec ?? NaN) / (sample?.signals.messagesInPerSec || NaN),
      ),
    );
    const grew = leaders.includes(broker.id) && value >= BYTES_PER_RECORD_JUMP * before;
    return grew ? [{ broker: broker.id, value, before }] : [];
  });
}

const background = (leaders: number[], churn: LeaderChurn[], poll: Poll) => ({
  leaders,
  limit: poll.thresholds.flapDepartures,
  windowSeconds: poll.thresholds.flapWindowSeconds,
  unseenShrinks: churn
    .filter(({ leader, counted, seen }) => leaders.includes(leader) && counted > seen)
    .map(({ leader, counted, seen }) => ({ leader, counted, seen })),
  bytesPerRecord: recordGrowth(leaders, poll),
  drift: driftOf(poll.cluster),
});

function seenFlapping(
  blame: Blame<FlappingReplica>,
  churn: LeaderChurn[],
  poll: Poll,
): Condition<Facts> {
  const { broker, role } = blame;
  const partitions = uniqBy(blame.partitions, partitionName);
  const worst = blame.partitions.reduce((a, b) => (b.departures > a.departures ? b : a));
  const throttled = throttlingOf(blame.partitions, poll);
  return {
    key: String(broker),
    severity: 'warning',
    subject: subjectOf(broker, partitions),
    reach: reachOf(partitions),
    intensity: intensityWith(throttled, worst.departures),
    facts: {
      ...background(leadersOf(partitions), churn, poll),
      from: 'metadata',
      broker,
      role,
      partitions: setOf(partitions),
      throttling: throttled,
      times: worst.departures,
      tuning: tuningOf(poll, worst.leader ?? broker, worst.follower),
    },
  };
}

/** Flaps that polling missed, or all of them without the admin API. */
function countedFlapping(churn: LeaderChurn[], poll: Poll): Condition<Facts>[] {
  const flapping = churn.filter(
    ({ rounds, counted, seen }) =>
      counted - seen >= poll.thresholds.flapDepartures && isStillFlapping(rounds, poll),
  );
  const leaders = flapping.map(({ leader }) => leader).sort((a, b) => a - b);
  const [leader] = leaders;
  if (leader === undefined) return [];
  const [steady, another] = poll.brokers.filter(({ id }) => !leaders.includes(id));
  const follower = leaders.length > 1 && steady && !another ? steady.id : null;
  return [
    {
      key: follower === null ? COUNTED : String(follower),
      severity: 'warning',
      subject: follower === null ? {} : { broker: follower },
      reach: { brokers: leaders, topics: null },
      // Where polling does see these leaders' flaps, their counts may only be a moment ahead of it.
      ...(flapping.every(({ seen }) => seen > 0) && { confirmed: 'once-sustained' }),
      facts: {
        ...background(leaders, poll.replication ? churn : [], poll),
        from: 'counts',
        follower,
        times: Math.max(...flapping.map(({ rounds }) => rounds.length)),
        tuning: tuningOf(poll, leader, follower ?? leader),
      },
    },
  ];
}

function judge(): Judge<Facts> {
  const logChurn = createChurnLog();
  return (poll, open) => {
    const churn = logChurn(poll);
    const seen = blameReplicas(
      flappingReplicas(poll, open),
      ({ follower }) => [follower],
      () => false,
    );
    const conditions =
      seen.length > 0
        ? seen.map((blame) => seenFlapping(blame, churn, poll))
        : countedFlapping(churn, poll);
    if (poll.replication) return { conditions, checked: 'cluster', blindSpots: [] };
    const { checked, blindSpots } = judgeable(
      {
        of: 'ISR changes',
        whyBlind: (broker) =>
          broker.now.signals.isrShrinks === null ? whyMissing(broker, 'shrink counts') : null,
      },
      poll,
    );
    // Replicas that the metadata showed flapping are out of sight with it.
    const metadataLost = poll.gaps.metadata !== 'unconfigured';
    if (metadataLost) return { conditions: countedFlapping(churn, poll), checked: [], blindSpots };
    return { conditions, checked, blindSpots };
  };
}

const lookAt = (broker: number): Advice => ({
  text: say`Look at ${named.broker(broker)} first: its GC, disk and network link. Each flap makes acks=all writes wait for the eviction, so flapping hurts more than a replica that stays out.`,
});

function timesLine(label: string, { times, limit, windowSeconds }: Facts, source: string) {
  const stillOpen = times < limit ? ', for a finding that is already open' : '';
  const threshold = say`${Math.min(times, limit)} within ${quantity(windowSeconds, 'seconds')}${stillOpen}`;
  return figureLine(label, times, 'count', { threshold, source });
}

const backgroundLines = (facts: Facts): Evidence[] => [
  ...facts.unseenShrinks.map(({ leader, counted, seen }) => ({
    label: say`Shrinks between polls on ${named.broker(leader)}`,
    observed: `${counted - seen} more than polling saw (${counted} against ${seen})`,
    source: sourceOf('isrShrinks'),
  })),
  ...facts.bytesPerRecord.flatMap(({ broker, ...bytes }) =>
    figureLine(say`Bytes per record on ${named.broker(broker)}`, bytes, 'count', {
      source: sourceOf('bytesIn'),
    }),
  ),
  ...driftLines(facts.drift),
];

function words(facts: Facts): Told {
  const [keep, leaders] = [verb('keep', 'kept'), named.brokers(facts.leaders)];
  if (facts.from === 'counts') {
    const { follower } = facts;
    const unnamed = {
      text: 'The counters rise on the leaders and do not name the follower. The leaders’ logs do: search for “Shrinking ISR”.',
    };
    return {
      summary: say`ISRs led by ${leaders} ${keep} shrinking and growing${follower === null ? '' : say`, probably because of follower ${named.broker(follower)}`}.`,
      evidence: [
        ...timesLine('Rounds of shrinks', facts, sourceOf('isrShrinks')),
        ...backgroundLines(facts),
      ],
      advice: [follower === null ? unnamed : lookAt(follower), ...tuningAdvice(facts.tuning)],
    };
  }
  const [broker, count] = [
    named.broker(facts.broker),
    formatCount(facts.partitions.count, 'partition'),
  ];
  return {
    summary: {
      follower: say`${capital(broker)} ${verb('keeps', 'kept')} leaving and rejoining the ISR of ${count}.`,
      leader: say`The followers of ${broker} ${keep} leaving and rejoining the ISR of ${count} that it ${verb('leads', 'led')}.`,
      both: say`${capital(broker)} and its followers ${keep} leaving and rejoining the ISRs of ${count}.`,
    }[facts.role],
    notes: throttleNotes(facts.throttling),
    evidence: [
      ...timesLine('Departures of one replica', facts, 'Metadata request'),
      { label: 'Led by, where the counters rise', observed: leaders },
      partitionLine(facts.partitions),
      ...throttleLines(facts.throttling),
      ...backgroundLines(facts),
    ],
    advice: [
      ...throttleAdvice(facts.throttling),
      lookAt(facts.broker),
      ...tuningAdvice(facts.tuning),
    ],
  };
}

const FIND_THE_FOLLOWER = 'Search the leaders’ logs for “Shrinking ISR” to find the follower.';

export const isrFlapping = defineCause({
  ...SLOWNESS,
  kind: 'isr-flapping',
  title: 'ISR flapping',
  hurts: ['produce'],
  // It has taken several departures to see it at all.
  confirmed: 'at-once',
  showsLateByMs: 10 * MINUTE_MS,
  explains: {
    'isr-flapping': itsOwnCount,
    'under-min-isr': sameBroker,
    'under-replicated': sameOrUnattributed,
    'slow-replication': sameOrUnattributed,
    'request-errors': overlapping,
  },
  thresholds: {
    flapDepartures: threshold(
      3,
      'count',
      'Departures of one replica from the ISR that count as flapping.',
    ),
    flapWindowSeconds: threshold(600, 'number', 'The time within which they are counted.'),
  },
  charts: { signals: ['isrShrinks', 'isrExpands', 'replicationBytesInPerSec'], isr: true },
  facts: { version: 1, schema },
  judge,
  words,
  passed: {
    words: say`No replica ${verb('keeps', 'kept')} leaving the ISR`,
    beliedBy: ['controller-unavailable'],
  },
  action: 'Check the GC, disk and network link of the broker that falls behind.',
  brief: (facts) => {
    const broker = facts.from === 'counts' ? facts.follower : facts.broker;
    return {
      figure: say`${facts.from === 'counts' ? `${formatCount(facts.times, 'round')} of shrinks` : formatCount(facts.times, 'departure')} within ${quantity(facts.windowSeconds, 'seconds')}`,
      action:
        broker === null
          ? FIND_THE_FOLLOWER
          : replicaAction(broker, facts.from === 'counts' ? null : facts.throttling),
    };
  },
});
