import { z } from 'zod';
import { groupBy } from '@/lib/analysis/group-by';
import { firstLiveBroker } from '@/lib/analysis/quotas/commands';
import { leadersOf, partitionName, type PartitionState } from '@/lib/model/admin-snapshot';
import { threshold } from '@/lib/model/thresholds';
import { SECOND_MS } from '@/lib/model/time-range';
import { formatCount, formatNumber } from '@/lib/model/units';
import { named } from '@/lib/text/named';
import { kafkaTool } from '@/lib/text/kafka-command';
import { capital, IS, quantity, say, verb } from '@/lib/text/words';
import {
  ADVISORY,
  cannotTell,
  defineCause,
  switchedOff,
  type Condition,
  type Judge,
  type Poll,
  type Told,
} from './cause';
import { brokerSetting, figureLine, setting } from './shared/evidence';
import { partitionLine, partitionSet, reachOf, setOf } from './shared/replicas';

declare module '@/lib/model/finding' {
  interface CauseThresholds {
    'leader-imbalance': 'leaderImbalanceShare' | 'leaderReturnSeconds';
  }
}

const NO_METADATA = 'Cannot tell whether brokers lead their own partitions without the admin API.';
const AUTO_REBALANCE = 'auto.leader.rebalance.enable';
/** Where Kafka never hands leadership back, this only leaves a restart script the time to do so. */
const UNAIDED_SECONDS = 30;

const schema = z.object({
  broker: z.number(),
  /** How many partitions have it as their first replica. */
  preferred: z.number(),
  /** Those of them that another broker leads, though this one is in sync. */
  partitions: partitionSet,
  ledBy: z.array(z.number()),
  limit: z.number(),
  waitSeconds: z.number(),
  autoRebalance: setting,
  bootstrap: z.string().nullable(),
});
type Facts = z.infer<typeof schema>;

/** An election would change nothing for a first replica that is out of sync. */
const couldReturn = ({ leader, replicas: [first = NaN], isr }: PartitionState) =>
  leader !== null && leader !== first && isr.includes(first);

function waitSecondsOf(broker: number, poll: Poll): number {
  const isUnaided = brokerSetting(poll, broker, AUTO_REBALANCE) === 'false';
  return Math.min(poll.thresholds.leaderReturnSeconds, isUnaided ? UNAIDED_SECONDS : Infinity);
}

function conditionOf(broker: number, preferred: number, away: PartitionState[], poll: Poll) {
  const ledBy = leadersOf(away);
  return {
    key: String(broker),
    severity: 'info',
    subject: { broker },
    reach: reachOf(away, [broker, ...ledBy]),
    facts: {
      broker,
      preferred,
      partitions: setOf(away),
      ledBy,
      limit: poll.thresholds.leaderImbalanceShare,
      waitSeconds: waitSecondsOf(broker, poll),
      autoRebalance: brokerSetting(poll, broker, AUTO_REBALANCE),
      bootstrap: firstLiveBroker(poll.cluster.brokers),
    },
  } satisfies Condition<Facts>;
}

/** Partitions are scanned only when their list changes. */
function judge(): Judge<Facts> {
  let scanned: PartitionState[] | null = null;
  let displaced = new Map<string, { state: PartitionState; since: number }>();
  let preferred = new Map<number | undefined, number>();

  function scan(partitions: PartitionState[], sinceOf: (state: PartitionState) => number) {
    const earlier = displaced;
    scanned = partitions;
    displaced = new Map();
    preferred = new Map();
    for (const state of partitions) {
      preferred.set(state.replicas[0], (preferred.get(state.replicas[0]) ?? 0) + 1);
      if (!couldReturn(state)) continue;
      const name = partitionName(state);
      const past = earlier.get(name);
      const goesOn = past && past.state.replicas[0] === state.replicas[0];
      displaced.set(name, { state, since: goesOn ? past.since : sinceOf(state) });
    }
  }

  return (poll, open) => {
    const { at, cluster, gaps, thresholds } = poll;
    if (gaps.metadata === 'unconfigured') return switchedOff(NO_METADATA);
    if (gaps.metadata) return { ...cannotTell(NO_METADATA), wasChecked: () => false };
    if (cluster.partitions !== scanned) {
      // A finding from before the collector started has had its wait.
      const isFirst = scanned === null;
      scan(cluster.partitions, ({ replicas }) =>
        isFirst && open.has(String(replicas[0])) ? -Infinity : at,
      );
    }
    const moving = new Set(cluster.reassignments.map(partitionName));
    const settled = [...displaced].flatMap(([name, each]) => (moving.has(name) ? [] : each));
    const conditions = [...groupBy(settled, ({ state }) => state.replicas[0] ?? NaN)].flatMap(
      ([broker, away]) => {
        const own = preferred.get(broker) ?? away.length;
        const dueAt = at - waitSecondsOf(broker, poll) * SECOND_MS;
        const overdue = away.filter(({ since }) => since <= dueAt);
        if (overdue.length / own <= thresholds.leaderImbalanceShare) return [];
        return conditionOf(
          broker,
          own,
          away.map(({ state }) => state),
          poll,
        );
      },
    );
    return { conditions, checked: 'cluster', blindSpots: [] };
  };
}

function words(facts: Facts): Told {
  const { preferred, partitions, ledBy, limit, waitSeconds, autoRebalance, bootstrap } = facts;
  const broker = named.broker(facts.broker);
  const of = partitions.count === preferred ? '' : `${partitions.count} of `;
  const source = 'Metadata request';
  return {
    summary: say`${capital(broker)} ${IS} in sync, but ${named.brokers(ledBy)} ${verb(ledBy.length === 1 ? 'leads' : 'lead', 'led')} ${of}the ${formatCount(preferred, 'partition')} that it should lead.`,
    evidence: [
      ...figureLine('Its partitions that others lead', partitions.count / preferred, 'share', {
        threshold: say`over ${quantity(limit, 'share')}, for ${quantity(waitSeconds, 'seconds')}`,
        source,
      }),
      partitionLine(partitions),
    ],
    advice: [
      {
        text: 'A leader takes all of a partition’s writes, so the others carry this broker’s load. Unless it is kept from leading on purpose, hand every partition in the cluster back to its first replica. Clients retry once as their leader moves.',
        command: `${kafkaTool('kafka-leader-election', bootstrap)} --election-type preferred --all-topic-partitions`,
      },
      {
        text: say`Kafka does that by itself, by default every five minutes, where the controller runs with ${AUTO_REBALANCE}=true. Check it there${autoRebalance ? say`; on ${broker} it is ${autoRebalance}` : ''}.`,
      },
    ],
  };
}

export const leaderImbalance = defineCause({
  ...ADVISORY,
  kind: 'leader-imbalance',
  title: 'Leader imbalance',
  needsAdmin: true,
  thresholds: {
    leaderImbalanceShare: threshold(
      0.1,
      'share',
      'Leadership is uneven when others lead more than this share of the partitions that prefer a broker.',
    ),
    leaderReturnSeconds: threshold(
      600,
      'number',
      'How long that broker must have been in sync. Kafka hands leadership back every 300 s by default.',
    ),
  },
  charts: { signals: ['leaderCount'], isr: false },
  facts: { version: 1, schema },
  judge,
  settings: ({ partitions, ledBy }) => [partitions.count, ledBy],
  words,
  action: 'Run a preferred leader election, unless this is on purpose.',
  brief: ({ partitions, preferred }) => ({
    figure: `${formatNumber(partitions.count)} of its ${formatCount(preferred, 'partition')} led by others`,
  }),
});
