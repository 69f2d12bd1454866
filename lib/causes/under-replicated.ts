import { z } from 'zod';
import type { ShortPartition } from '@/lib/analysis/isr/replication-health';
import { formatCount } from '@/lib/model/units';
import { named } from '@/lib/text/named';
import { ARE, capital, IS, say, verb } from '@/lib/text/words';
import { defineCause, type Condition, type Link, type Poll, type Told } from './cause';
import { isAway, isBrieflyAbsent, isRecent, mayBeRestarting } from './shared/broker-absence';
import { figure, figureLine } from './shared/evidence';
import { either, sameBroker, unattributed } from './shared/links';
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
    'under-replicated': never;
  }
}

const GAUGE: PartitionGauge = {
  signal: 'underReplicatedPartitions',
  severity: (poll) =>
    poll.nodes.some(({ absence }) => absence && isRecent(absence.since, poll)) ||
    poll.brokers.some((broker) => mayBeRestarting(broker, poll))
      ? 'info'
      : 'warning',
  state: 'short of an in-sync replica',
  advice:
    'This is a risk to durability, not a cause of slowness. Restart no other broker meanwhile.',
};

const listed = z.object({
  from: z.literal('metadata'),
  broker: z.number(),
  role,
  state: z.enum(['away', 'restarting', 'disk-failed', 'up']),
  partitions: partitionSet,
  /** These three are of the partition with the fewest in sync. */
  inSync: z.number(),
  replicas: z.number(),
  minIsr: figure,
  reassignmentsRead: z.boolean(),
  tuning: replicaTuning,
  throttling,
});
const schema = z.discriminatedUnion('from', [listed, counted]);
type Facts = z.infer<typeof schema>;

function conditionOf(
  { broker, role, partitions }: Blame<ShortPartition>,
  poll: Poll,
): Condition<Facts> {
  const worst = partitions.reduce((a, b) => (b.isr.length < a.isr.length ? b : a));
  const diskFailed = role === 'follower' && hasFailedDir(poll, broker);
  const brief = role !== 'leader' && !diskFailed && isBrieflyAbsent(poll, broker);
  const whileUp = diskFailed ? 'disk-failed' : brief ? 'restarting' : 'up';
  const throttled = throttlingOf(missingOf(partitions), poll);
  return {
    key: String(broker),
    severity: brief ? 'info' : 'warning',
    subject: subjectOf(broker, partitions),
    reach: reachOf(partitions),
    intensity: intensityWith(throttled, partitions.length),
    facts: {
      from: 'metadata',
      broker,
      role,
      state: isAway(poll, broker) ? 'away' : whileUp,
      partitions: setOf(partitions),
      inSync: worst.isr.length,
      replicas: worst.isr.length + worst.missing.length,
      minIsr: worst.minIsr,
      reassignmentsRead: poll.gaps.reassignments === null,
      tuning: tuningOf(poll, worst.leader ?? broker, worst.missing[0] ?? broker),
      throttling: throttled,
    },
  };
}

const copies = (count: number) => formatCount(count, 'copy', 'copies');

function guarantee({ inSync, minIsr }: z.infer<typeof listed>): string {
  if (minIsr !== null && inSync < minIsr) return 'nothing: such writes fail';
  if (inSync === 1) return '1 copy, no more than acks=1';
  if (minIsr === null) return copies(inSync);
  return inSync === minIsr
    ? `${copies(inSync)}; if one more drops out, such writes fail`
    : `${copies(inSync)}, and as few as ${minIsr} if more drop out`;
}

function words(facts: Facts): Told {
  if (facts.from === 'counts') return tellCount(GAUGE, facts);
  const { state, partitions, inSync } = facts;
  const broker = named.broker(facts.broker);
  const why = {
    restarting: say`${IS} probably restarting, and out of sync`,
    'disk-failed': say`${verb('has', 'had')} a failed log directory, and ${IS} out of sync`,
    away: say`${IS} out of sync`,
    up: say`${IS} out of sync`,
  }[state];
  const what = {
    leader: say`The followers of ${broker} ${ARE} out of sync`,
    both: say`Replication to and from ${broker} ${IS} behind`,
    follower: say`${capital(broker)} ${why}`,
  }[facts.role];
  const lookAt = say`${capital(broker)} is up, but replication is behind. Check its disk, GC and network link${facts.throttling ? '' : ', and look for a forgotten replication throttle'}.`;
  const isUnexplained = state === 'up' && !isSurelyThrottled(facts.throttling);
  return {
    summary: say`${what} on ${formatCount(partitions.count, 'partition')}, leaving ${inSync} of ${copies(facts.replicas)}.`,
    notes: throttleNotes(facts.throttling),
    evidence: [
      ...figureLine('Partitions short of a replica', partitions.count, 'count', {
        threshold: 'any',
        source: 'Metadata request',
      }),
      ...figureLine('Fewest copies in sync', inSync, 'count'),
      { label: 'What acks=all guarantees', observed: guarantee(facts) },
      partitionLine(partitions),
      ...throttleLines(facts.throttling),
    ],
    advice: [
      ...throttleAdvice(facts.throttling),
      { text: GAUGE.advice },
      ...(facts.reassignmentsRead
        ? []
        : [{ text: 'Reassignments cannot be read, so these may be replicas that one is adding.' }]),
      ...(isUnexplained ? [{ text: lookAt }, ...tuningAdvice(facts.tuning)] : []),
    ],
  };
}

/** The writes that a stalled broker leads wait too, with no follower to name. */
const waitsOnIt: Link = ({ subject }, effect) =>
  effect.subject.broker === undefined && effect.reach.brokers.some((id) => id === subject.broker);

/** Writes wait for a stalled follower until it is evicted. Often only one of the two names it. */
const evictedAfterWaiting: Link = (cause, effect) =>
  cause.since >= effect.since &&
  (either(unattributed, waitsOnIt)(cause, effect) || unattributed(effect, cause));

export const underReplicated = defineCause({
  kind: 'under-replicated',
  title: 'Under-replicated',
  sways: 'warning',
  hurts: ['produce', 'fetch'],
  outage: false,
  confirmed: 'as-info',
  escalatesTo: 'info',
  opensIncident: true,
  explains: {
    'under-replicated': itsOwnCount,
    'slow-replication': either(sameBroker, evictedAfterWaiting),
  },
  showsLateByMs: EVICTED_WITHIN_MS,
  effectsLastUntilShown: true,
  thresholds: {},
  charts: { signals: ['underReplicatedPartitions', 'replicationBytesInPerSec'], isr: true },
  facts: { version: 1, schema },
  judge: () =>
    withSuspect<Facts>((poll) => {
      const blames =
        poll.replication &&
        blameReplicas(
          poll.replication.underReplicated,
          ({ missing }) => missing,
          (id) => isAway(poll, id) || hasFailedDir(poll, id),
        );
      return withGaugeFallback(GAUGE, poll, blames?.map((one) => conditionOf(one, poll)) ?? null);
    }),
  settings: () => null,
  words,
  passed: {
    words: say`Every replica ${IS} in sync`,
    beliedBy: ['controller-unavailable', 'isr-flapping', 'under-min-isr', 'partition-offline'],
  },
  forTeam: () => ({ seen: 'Writes may have waited until the replica was evicted.', change: null }),
  action: 'Find the replica that is behind. Restart no other broker.',
  brief: (facts) => {
    if (facts.from === 'counts')
      return { figure: countFigure(GAUGE, facts), action: suspectAction(facts) };
    const broker = named.broker(facts.broker);
    const first = {
      up: replicaAction(facts.broker, facts.throttling),
      away: say`Bring back ${broker}.`,
      restarting: say`Wait for ${broker} to catch up.`,
      'disk-failed': say`Mend the log directory of ${broker}.`,
    }[facts.state];
    return {
      figure: `${formatCount(facts.partitions.count, 'partition')} short, the worst with ${facts.inSync} of ${copies(facts.replicas)}`,
      action: say`${first} Restart no other broker.`,
    };
  },
});
