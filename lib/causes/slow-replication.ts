import { uniq } from 'es-toolkit';
import { z } from 'zod';
import { partitionName } from '@/lib/model/admin-snapshot';
import type { NodeSample } from '@/lib/model/samples';
import { threshold } from '@/lib/model/thresholds';
import { SECOND_MS } from '@/lib/model/time-range';
import { formatCount } from '@/lib/model/units';
import { named } from '@/lib/text/named';
import { ARE, IS, joined, quantity, say, verb } from '@/lib/text/words';
import {
  defineCause,
  SLOWNESS,
  type Brief,
  type BrokerView,
  type Judge,
  type Poll,
  type Told,
} from './cause';
import {
  hysteresis,
  judgeable,
  WARMING_UP,
  whyMissing,
  type BrokerCheck,
} from './shared/each-broker';
import { figure, figureLine, produceTimeSource, sourceOf, withValue } from './shared/evidence';
import { hasFailedDir } from './shared/log-dirs';
import { EVICTED_WITHIN_MS, replicaTuning, tuningOf } from './shared/replicas';
import { replicaAction } from './shared/replication-throttle';

declare module '@/lib/model/finding' {
  interface CauseThresholds {
    'slow-replication': 'replicationWaitMs';
  }
}

/** Without the histograms to back it, the count of waiting requests must show this long a wait. */
const STALL_MS = SECOND_MS;
/** A scrape holds up a busy broker's requests, so the count runs high: a short wait needs the median too. */
const BEYOND_DOUBT = 3;

/** A follower that fetches this much less often than each other suspect is the slow one. */
const FETCH_RATE_GAP = 2;
/** A leader counts as waiting if it did in any of its last so many polls. */
const POLLS_OF_WAITS = 2;

const schema = z.object({
  leaders: z.array(z.number()),
  /** The longest wait. */
  waitMs: z.number(),
  stalled: z.boolean(),
  /** On the first few leaders. */
  waits: z.array(
    z.object({
      leader: z.number(),
      ms: z.number(),
      beforeMs: figure,
      waiting: figure,
      completedPerSec: figure,
    }),
  ),
  /** The followers that it may be. */
  suspects: z.array(z.number()),
  /** The broker whose failed log directory has just taken it out of these leaders' ISRs. */
  failedDiskOn: z.number().optional(),
  /** Partitions that a reassignment copies from these leaders or to those followers. */
  moves: z.object({ count: z.number(), to: z.array(z.number()) }).optional(),
  limitMs: z.number(),
  slack: z.number(),
  tuning: replicaTuning,
});
type Facts = z.infer<typeof schema>;

interface Wait {
  ms: number;
  stalled: boolean;
}

/** PurgatorySize also counts finished requests until they are swept, so only its rise is telling. */
function waitingRequests({ signals }: NodeSample, before: NodeSample | null): number | null {
  const earlier = before?.signals.producePurgatorySize ?? null;
  if (signals.produceDelayed !== null) return signals.produceDelayed;
  if (signals.producePurgatorySize === null || earlier === null) return null;
  return Math.max(0, signals.producePurgatorySize - earlier);
}

function waitOf(sample: NodeSample, { before, recent }: BrokerView, poll: Poll): Wait | null {
  const { produceRemoteMeanMs, produceRemoteP50Ms, produceRemoteP99Ms, produceRequestsPerSec } =
    sample.signals;
  if (produceRequestsPerSec === null) return null;
  const previous = recent[recent.indexOf(sample) - 1] ?? sample;
  const waitingNow = waitingRequests(sample, before);
  // A gauge catches a healthy request in flight now and then, but seldom twice running.
  const waiting =
    waitingNow && Math.min(waitingNow, waitingRequests(previous, before) ?? waitingNow);
  // Little's law, which still gives a figure when no request completes and the histograms freeze.
  const impliedMs =
    waiting === null
      ? null
      : (SECOND_MS * waiting) / Math.max(produceRequestsPerSec, 1 / sample.seconds);
  if (impliedMs !== null && impliedMs >= Math.max(STALL_MS, 2 * (produceRemoteMeanMs ?? 0))) {
    return { ms: impliedMs, stalled: true };
  }
  if (produceRequestsPerSec === 0) return { ms: 0, stalled: false };
  if (produceRemoteMeanMs !== null) return { ms: produceRemoteMeanMs, stalled: false };
  if (impliedMs === null || produceRemoteP99Ms === null) {
    return produceRemoteP50Ms === null ? null : { ms: produceRemoteP50Ms, stalled: false };
  }
  const ms = Math.min(impliedMs, produceRemoteP99Ms);
  const beyondDoubt = ms >= BEYOND_DOUBT * poll.thresholds.replicationWaitMs;
  return { ms: beyondDoubt ? ms : Math.min(ms, produceRemoteP50Ms ?? ms), stalled: false };
}

const CHECK: BrokerCheck = {
  of: 'waits for followers',
  needs: [
    'requestTimeMean',
    'requestTimeP50',
    'requestTimeP99',
    'produceDelayed',
    'producePurgatorySize',
  ],
  whyBlind(broker, poll) {
    if (broker.warmingUp) return WARMING_UP;
    return waitOf(broker.now, broker, poll) ? null : whyMissing(broker, 'how long writes wait');
  },
};

/** The followers whose acknowledgement each leader needs for the topics that it takes writes for. */
function followersByLeader({ brokers, cluster }: Poll): Map<number, Set<number>> {
  const written = new Map(
    brokers.map(({ id, recent, before }) => {
      const topics = [...recent, before].flatMap((sample) => sample?.topics ?? []);
      const busy = topics.filter(({ bytesInPerSec }) => bytesInPerSec).map(({ topic }) => topic);
      return [id, new Set(busy)];
    }),
  );
  const followers = new Map(brokers.map(({ id }) => [id, new Set<number>()]));
  for (const { topic, leader, isr } of cluster.partitions) {
    const topics = leader === null ? undefined : written.get(leader);
    if (leader === null || !topics || (topics.size > 0 && !topics.has(topic))) continue;
    for (const id of isr) if (id !== leader) followers.get(leader)?.add(id);
  }
  return followers;
}

function slowestFetcher(suspects: number[], { brokers }: Poll): number[] {
  const rates = brokers
    .filter(({ id }) => suspects.includes(id))
    .map(({ id, now }) => ({ id, rate: now.signals.replicaMinFetchRate ?? NaN }));
  const slowest = rates.find((one) =>
    rates.every((other) => other === one || other.rate > FETCH_RATE_GAP * one.rate),
  );
  return slowest ? [slowest.id] : suspects;
}

/** Its waits may then be for a replica that has left, so those still in the ISR are not to blame. */
function hasLostAFollower({ id, now }: BrokerView, poll: Poll): boolean {
  const since = poll.at - POLLS_OF_WAITS * poll.intervalMs;
  return (
    Boolean(now.signals.underMinIsrPartitions) ||
    poll.recentIsrEvents.some(
      ({ at, kind, leader }) => kind === 'shrink' && leader === id && at >= since,
    )
  );
}

/** A write that was waiting for a replica when its disk failed can hang on after it has left the ISR. */
function lostWithItsDisk(leaders: number[], poll: Poll): number | undefined {
  const leftIsrOf = (id: number, leader: number) =>
    poll.recentIsrEvents.some(
      (event) =>
        event.kind === 'shrink' &&
        event.leader === leader &&
        event.brokers.includes(id) &&
        poll.at - event.at <= EVICTED_WITHIN_MS,
    );
  return poll.brokers.find(
    ({ id }) => hasFailedDir(poll, id) && leaders.every((leader) => leftIsrOf(id, leader)),
  )?.id;
}

/** The followers that all these waiting leaders have in common. */
function suspectFollowers(leaders: BrokerView[], poll: Poll): number[] {
  if (leaders.some((leader) => hasLostAFollower(leader, poll))) return [];
  const followers = followersByLeader(poll);
  const follows = (id: number, leader: number) =>
    poll.replication ? followers.get(leader)?.has(id) : id !== leader;
  const common = poll.brokers
    .map(({ id }) => id)
    .filter((id) => leaders.every((leader) => follows(id, leader.id)));
  return common.length > 1 ? slowestFetcher(common, poll) : common;
}

function movesBetween(leaders: number[], followers: number[], { cluster }: Poll): Facts['moves'] {
  if (cluster.reassignments.length === 0) return undefined;
  const leaderOf = new Map(cluster.partitions.map((one) => [partitionName(one), one.leader]));
  const moves = cluster.reassignments.filter(
    (move) =>
      move.adding.some((id) => followers.includes(id)) ||
      (move.adding.length > 0 && leaders.some((id) => id === leaderOf.get(partitionName(move)))),
  );
  const to = uniq(moves.flatMap(({ adding }) => adding)).sort((a, b) => a - b);
  return moves.length > 0 ? { count: moves.length, to } : undefined;
}

/** One finding for the cluster: which follower is at fault may only come out after a few polls. */
const judge: Judge<Facts> = (poll, open) => {
  const { brokers, blindSpots, checked } = judgeable(CHECK, poll);
  const [is, limitMs] = [hysteresis(open.has(), poll), poll.thresholds.replicationWaitMs];
  const isLong = (wait: Wait | null): wait is Wait => is.above(wait?.ms ?? null, limitMs);
  const long = brokers.flatMap((leader) => {
    const wait = waitOf(leader.now, leader, poll);
    return isLong(wait) ? [{ ...wait, leader }] : [];
  });
  if (long.length === 0) return { conditions: [], checked, blindSpots };
  // A stall is the graver trouble, and shorter waits elsewhere would only blur who is behind it.
  const stalled = long.some((wait) => wait.stalled);
  const counts = (wait: Wait | null) => isLong(wait) && (wait.stalled || !stalled);
  const waitsLately = (leader: BrokerView) =>
    leader.recent.slice(-POLLS_OF_WAITS).some((sample) => counts(waitOf(sample, leader, poll)));
  const waits = long.filter(counts);
  const leaders = waits.map(({ leader }) => leader.id);
  const failedDiskOn = stalled ? lostWithItsDisk(leaders, poll) : undefined;
  const suspects =
    failedDiskOn === undefined
      ? suspectFollowers(poll.brokers.filter(waitsLately), poll)
      : [failedDiskOn];
  const [only] = suspects.length === 1 ? suspects : [];
  const worst = waits.reduce((a, b) => (b.ms > a.ms ? b : a));
  const facts = {
    leaders,
    waitMs: worst.ms,
    stalled,
    waits: waits
      .toSorted((a, b) => b.ms - a.ms)
      .slice(0, 5)
      .map(({ leader: { id, now, before }, ms }) => ({
        leader: id,
        ms,
        beforeMs: before?.signals.produceRemoteMeanMs ?? before?.signals.produceRemoteP50Ms ?? null,
        waiting: waitingRequests(now, before),
        completedPerSec: now.signals.produceRequestsPerSec,
      })),
    suspects,
    failedDiskOn,
    moves: movesBetween(leaders, suspects, poll),
    limitMs,
    slack: is.slack,
    tuning: tuningOf(poll, worst.leader.id, only ?? worst.leader.id),
  };
  const condition = {
    severity: 'warning' as const,
    subject: only === undefined ? {} : { broker: only },
    reach: { brokers: leaders, topics: null },
    // Evidence that names the follower is worth more than a longer wait.
    intensity: (only === undefined ? 0 : 1e9) + worst.ms,
    delayMs: worst.ms,
    facts,
  };
  return { conditions: [condition], checked, blindSpots };
};

const THROTTLE_THE_MOVE =
  'The copy shares disks, links and fetcher threads with the replication of live writes. Throttle the reassignment, or lower its throttle: run kafka-reassign-partitions.sh with the same plan and --execute --additional --throttle, in bytes a second.';

function words({
  waitMs,
  stalled,
  waits,
  suspects,
  limitMs,
  slack,
  tuning,
  moves,
  failedDiskOn,
  ...facts
}: Facts): Told {
  const [only] = suspects.length === 1 ? suspects : [];
  const few = suspects.length > 0 && suspects.length < 4;
  const follower =
    only === undefined
      ? say`a follower${few ? say` (${joined(suspects.map(named.broker), ' or ')})` : ''}`
      : say`follower ${named.broker(only)}`;
  const writes = say`Writes with acks=all to ${named.brokers(facts.leaders)}`;
  const meanwhile = moves
    ? say`, while a reassignment ${verb('copies', 'copied')} ${formatCount(moves.count, 'partition')} to ${named.brokers(moves.to)}`
    : '';
  const told: Told = {
    summary: stalled
      ? say`${writes} ${ARE} stuck waiting for ${follower}, which ${verb('has', 'had')} stalled while still in the ISR${meanwhile}.`
      : say`${writes} ${verb('wait', 'waited')} ${facts.leaders.length > 1 ? 'up to ' : ''}${quantity(waitMs, 'ms')} for ${follower}, which ${IS} behind but still in the ISR${meanwhile}.`,
    evidence: waits.flatMap(({ leader, ms, beforeMs, waiting, completedPerSec }) =>
      stalled
        ? {
            label: say`Writes waiting on ${named.broker(leader)}`,
            observed: say`${quantity(waiting ?? 0, 'count')}, with ${quantity(completedPerSec ?? 0, 'number')} completing a second`,
            threshold: say`a wait of ${quantity(STALL_MS, 'ms')} or more`,
            source: sourceOf('produceDelayed'),
          }
        : figureLine(
            say`Wait for followers on ${named.broker(leader)}`,
            { value: ms, before: beforeMs },
            'ms',
            {
              bound: { over: limitMs, slack },
              source: produceTimeSource('Remote'),
            },
          ),
    ),
    advice: [
      ...(moves ? [{ text: THROTTLE_THE_MOVE }] : []),
      {
        text:
          only === undefined
            ? 'The data cannot tell which follower is behind, or whether the network between the brokers is at fault. Check each follower’s disk, GC and link to these leaders.'
            : say`The waits show on the leaders, but ${named.broker(only)} is the follower that they have in common. Check its disk, GC and network link. Stopping it cleanly takes it out of the ISRs at once, if min ISR allows.`,
      },
      {
        text: `A follower is evicted only after ${withValue('replica.lag.time.max.ms', tuning.lagTimeMax)} without catching up. If it is short of threads rather than bandwidth, raise ${withValue('num.replica.fetchers', tuning.fetchers)}.`,
      },
    ],
  };
  if (failedDiskOn === undefined) return told;
  return {
    summary: say`${writes} ${ARE} stuck, just after a failed log directory took ${named.broker(failedDiskOn)} out of the ISR.`,
    evidence: told.evidence,
    advice: [
      {
        text: 'A write that was waiting for that replica can hang until it times out, or until another write to its partition gets through. If the waits go on, check the other followers.',
      },
    ],
  };
}

function brief({ leaders, waitMs, stalled, suspects, moves, failedDiskOn }: Facts): Brief {
  const wait = stalled
    ? 'stuck'
    : say`delayed by ${leaders.length > 1 ? 'up to ' : ''}${quantity(waitMs, 'ms')}`;
  const figure = say`Writes with acks=all ${wait} on ${named.brokers(leaders)}`;
  const [only, another] = suspects;
  if (failedDiskOn !== undefined)
    return {
      figure,
      action: 'If the waits outlast the writes’ time-out, check the other followers.',
    };
  if (moves) return { figure, action: 'Throttle the running reassignment, or lower its throttle.' };
  return {
    figure,
    action: only !== undefined && another === undefined ? replicaAction(only, null) : undefined,
  };
}

export const slowReplication = defineCause({
  ...SLOWNESS,
  kind: 'slow-replication',
  title: 'Slow replication',
  averages: 'requests',
  hurts: ['produce'],
  explains: {},
  thresholds: {
    replicationWaitMs: threshold(
      60,
      'number',
      'Replication is slow when produce requests wait this long for followers.',
    ),
  },
  charts: {
    signals: ['produceRemoteMeanMs', 'produceRemoteP99Ms', 'replicationBytesInPerSec'],
    isr: true,
  },
  facts: { version: 1, schema },
  judge: () => judge,
  words,
  passed: { words: say`Writes ${verb('do', 'did')} not wait long for followers`, beliedBy: [] },
  action: 'Check each follower’s disk, GC and link to the leaders.',
  brief,
  margin: {
    signals: ['produceRemoteMeanMs'],
    limit: 'replicationWaitMs',
    words: (ms) => `mean wait for followers ${ms} at most`,
  },
});
