import { uniq } from 'es-toolkit';
import { z } from 'zod';
import { groupBy } from '@/lib/analysis/group-by';
import type { ShortPartition } from '@/lib/analysis/isr/replication-health';
import { formatCount } from '@/lib/model/units';
import { named } from '@/lib/text/named';
import { joined, say, verb } from '@/lib/text/words';
import {
  cannotTell,
  defineCause,
  SLOWNESS,
  type Condition,
  type Judge,
  type Poll,
  type Told,
} from './cause';
import { isAway } from './shared/broker-absence';
import {
  byName,
  electable,
  electableFor,
  groupByElectable,
  recoveryAdvice,
  type EligibleByName,
} from './shared/electable';
import { figureLine } from './shared/evidence';
import { overlapping } from './shared/links';
import {
  counted,
  countFigure,
  itsOwnCount,
  tellCount,
  withGaugeFallback,
  withSuspect,
  type PartitionGauge,
} from './shared/partition-gauges';
import { partitionLine, partitionSet, reachOf, setOf, subjectOf } from './shared/replicas';

declare module '@/lib/model/finding' {
  interface CauseThresholds {
    'partition-offline': never;
  }
}

const GAUGE: PartitionGauge = {
  signal: 'offlinePartitions',
  severity: () => 'critical',
  state: 'offline',
  advice: 'Bring back the brokers that hold their replicas, and check for a failed log directory.',
};

const schema = z.discriminatedUnion('from', [
  z.object({
    from: z.literal('metadata'),
    partitions: partitionSet,
    holders: z.array(z.number()),
    electable: z.array(electable),
  }),
  counted,
]);
type Facts = z.infer<typeof schema>;

function conditionOf(
  broker: number | undefined,
  partitions: ShortPartition[],
  eligible: EligibleByName,
): Condition<Facts> {
  const holders = uniq(partitions.flatMap(({ replicas }) => replicas)).sort((a, b) => a - b);
  return {
    key: String(broker),
    severity: 'critical',
    subject: subjectOf(broker, partitions),
    reach: reachOf(partitions, holders),
    intensity: partitions.length,
    facts: {
      from: 'metadata',
      partitions: setOf(partitions),
      holders,
      electable: groupByElectable(partitions, eligible),
    },
  };
}

/** Kafka leaves out the topics that an ACL hides, without an error, so they would look healthy. */
function hiddenTopics({ withheld, replication }: Poll) {
  if (!replication || !withheld || withheld.topics === 0) return [];
  const hidden =
    withheld.topics === null ? 'may hide topics' : `hides ${formatCount(withheld.topics, 'topic')}`;
  return cannotTell(
    `Cannot see every partition: an ACL ${hidden} from Brakelight. For those, only the brokers’ own counts of troubled partitions are checked. The Setup page has the ACL to add.`,
  ).blindSpots;
}

function createJudge(): Judge<Facts> {
  /** Outlasts a failed read, so that the blame stays with one broker. */
  let lastRead: EligibleByName = new Map();

  return (poll) => {
    const read = byName(poll.eligibleLeaders ?? []);
    if (poll.eligibleLeaders) lastRead = read;
    const lostHolder = (state: ShortPartition) =>
      [...electableFor(state, lastRead).brokers, ...state.replicas].find((id) => isAway(poll, id));
    const offline = poll.replication && groupBy(poll.replication.offline, lostHolder);
    const conditions = offline && [...offline].map(([id, lost]) => conditionOf(id, lost, read));
    const judged = withGaugeFallback(GAUGE, poll, conditions);
    return { ...judged, blindSpots: [...judged.blindSpots, ...hiddenTopics(poll)] };
  };
}

function onlyAbsent({ nodes }: Poll): number | undefined {
  const [only, another] = nodes.filter(({ absence }) => absence);
  return another ? undefined : only?.nodeId;
}

function words(facts: Facts): Told {
  if (facts.from === 'counts') return tellCount(GAUGE, facts);
  const { count } = facts.partitions;
  return {
    summary: say`${formatCount(count, 'partition')} ${verb(count === 1 ? 'has' : 'have', 'had')} no leader and ${verb('cannot', 'could not')} be read or written.`,
    evidence: [
      ...figureLine('Partitions without a leader', count, 'count', {
        threshold: 'any',
        source: 'Metadata request',
      }),
      partitionLine(facts.partitions),
      { label: 'Replicas on', observed: named.brokers(facts.holders) },
    ],
    advice: [
      ...recoveryAdvice(facts.electable),
      { text: 'If such a broker is running, check it for a failed log directory.' },
      {
        text: 'If none of them can come back, an unclean election makes a partition available again, at the cost of every record that the new leader lacks.',
      },
    ],
  };
}

export const partitionOffline = defineCause({
  ...SLOWNESS,
  kind: 'partition-offline',
  title: 'Partitions offline',
  hurts: ['produce', 'fetch'],
  outage: true,
  confirmed: 'as-info',
  explains: { 'partition-offline': itsOwnCount, 'request-errors': overlapping },
  thresholds: {},
  charts: { signals: ['offlinePartitions', 'leaderCount'], isr: true },
  facts: { version: 1, schema },
  judge: () => withSuspect(createJudge(), onlyAbsent),
  words,
  passed: {
    words: say`Every partition ${verb('has', 'had')} a leader`,
    beliedBy: ['controller-unavailable'],
  },
  forTeam: () => ({ seen: 'Requests for some partitions failed or timed out.', change: null }),
  action: 'Bring back the brokers that hold their replicas.',
  brief: (facts) => {
    if (facts.from === 'counts') return { figure: countFigure(GAUGE, facts) };
    const [{ brokers = [] } = {}, another] = facts.electable;
    return {
      figure: `${formatCount(facts.partitions.count, 'partition')} without a leader`,
      action:
        brokers.length > 0 && !another
          ? say`Bring back ${joined(brokers.map(named.broker), ' or ')}, or mend its log directory.`
          : undefined,
    };
  },
});
