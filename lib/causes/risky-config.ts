import { uniq } from 'es-toolkit';
import { z } from 'zod';
import { matchesAny } from '@/lib/model/name-pattern';
import { isInternalTopic, type Settings } from '@/lib/model/admin-snapshot';
import { MINUTE_MS } from '@/lib/model/time-range';
import { formatCount } from '@/lib/model/units';
import { named } from '@/lib/text/named';
import { ARE, clause, joined, list, say } from '@/lib/text/words';
import { ADVISORY, defineCause, type Judge, type Judged, type Poll, type Told } from './cause';
import { drift, driftLines, driftOf } from './shared/config-drift';

declare module '@/lib/model/finding' {
  interface CauseThresholds {
    'risky-config': never;
  }
}

const SOURCE = 'DescribeConfigs request';
/** Going through every topic is costly, and settings are read only now and then anyway. */
const RECHECK_MS = MINUTE_MS;

interface Topic {
  name: string;
  replicas: number;
  minIsr: number | null;
  settings: Settings;
  moving: boolean;
}

const THROTTLE_ADVICE =
  'A replication throttle with no reassignment running slows every replica that has to rejoin the ISR. kafka-reassign-partitions.sh --verify removes it.';

const TOPIC_RISKS = {
  'min-isr-too-high': {
    label: 'Min ISR at or above the replica count',
    applies: ({ replicas, minIsr }) => minIsr !== null && minIsr > 1 && minIsr >= replicas,
    advice:
      'With min ISR at the replica count, restarting any one broker stops acks=all writes. Above it, Kafka up to 3.6 refuses them all, and later versions quietly use the replica count. Three replicas with a minimum of two is usual.',
  },
  'one-replica': {
    label: 'Only one replica',
    applies: ({ replicas }) => replicas === 1,
    advice:
      'A topic with one replica is offline whenever its broker is, and is lost with its disk. Add replicas with kafka-reassign-partitions.sh.',
  },
  'min-isr-of-one': {
    label: 'Min ISR of 1 on a replicated topic',
    applies: ({ replicas, minIsr }) => replicas > 1 && minIsr === 1,
    advice:
      'With min.insync.replicas=1, once the ISR shrinks to the leader, acks=all protects no more than acks=1. Set it to 2 on topics with three replicas.',
  },
  'unclean-election': {
    label: 'Unclean leader election',
    applies: ({ settings }) => settings['unclean.leader.election.enable'] === 'true',
    advice:
      'Unclean election lets a replica that is behind become leader, which silently drops acknowledged records. Keep it only where availability matters more.',
  },
  'throttled-replicas': {
    label: 'Throttled replicas with no reassignment',
    applies: ({ settings, moving }) =>
      !moving &&
      ['leader', 'follower'].some((side) => settings[`${side}.replication.throttled.replicas`]),
    advice: THROTTLE_ADVICE,
  },
} satisfies Record<string, { label: string; applies: (topic: Topic) => boolean; advice: string }>;
const RISKS = Object.keys(TOPIC_RISKS) as (keyof typeof TOPIC_RISKS)[];

function topicsOf({ cluster, gaps, expected }: Poll): Topic[] {
  const replicas = new Map<string, number>();
  for (const { topic, replicas: ids } of cluster.partitions) {
    replicas.set(topic, Math.min(ids.length, replicas.get(topic) ?? Infinity));
  }
  const moving = new Set(cluster.reassignments.map(({ topic }) => topic));
  return [...replicas]
    .filter(([name]) => !matchesAny(expected.topics, name))
    .sort(([a], [b]) => Number(isInternalTopic(a)) - Number(isInternalTopic(b)))
    .map(([name, count]) => {
      const settings = cluster.topicConfigs.get(name) ?? {};
      const minIsr = Number(settings['min.insync.replicas']) || null;
      return {
        name,
        replicas: count,
        minIsr,
        settings,
        moving: moving.has(name) || !!gaps.reassignments,
      };
    });
}

function throttledBrokers({ cluster, gaps }: Poll): number[] {
  if (cluster.reassignments.length > 0 || gaps.reassignments) return [];
  // The unthrottled value is the largest 64-bit number.
  const isSet = (rate: string | null | undefined) => Number(rate ?? Infinity) < 2 ** 62;
  return [...cluster.brokerConfigs]
    .filter(([, settings]) =>
      ['leader', 'follower'].some((side) => isSet(settings[`${side}.replication.throttled.rate`])),
    )
    .map(([id]) => id);
}

const schema = z.object({
  topics: z.array(z.object({ risk: z.enum(RISKS), count: z.number(), first: z.array(z.string()) })),
  throttledBrokers: z.array(z.number()),
  drift,
});
type Facts = z.infer<typeof schema>;

function judgeSettings(poll: Poll): Judged<Facts> {
  const gap = poll.gaps.metadata ?? poll.gaps.topicConfigs ?? poll.gaps.brokerConfigs;
  const why = gap === 'unconfigured' ? 'The admin API was not read.' : gap?.message;
  const summary = `Cannot check all topic and broker settings. ${why}`;
  const topics = topicsOf(poll);
  const facts = {
    topics: RISKS.flatMap((risk) => {
      const names = topics.filter(TOPIC_RISKS[risk].applies).map(({ name }) => name);
      return names.length > 0 ? { risk, count: names.length, first: names.slice(0, 5) } : [];
    }),
    throttledBrokers: throttledBrokers(poll),
    drift: driftOf(poll.cluster),
  };
  const isRisky = Object.values(facts).some((risks) => risks.length > 0);
  return {
    conditions: isRisky
      ? [{ severity: 'info', subject: {}, reach: { brokers: [], topics: null }, facts }]
      : [],
    checked: gap ? [] : 'cluster',
    blindSpots: gap ? [{ summary, brokers: [], essential: false }] : [],
    wasChecked: () => !gap || gap === 'unconfigured',
  };
}

function judge(): Judge<Facts> {
  let checked = { at: -Infinity, inputs: [] as unknown[] };
  return (poll) => {
    const { at, cluster, gaps } = poll;
    const inputs = [
      cluster.partitions.length,
      cluster.reassignments.length,
      cluster.topicConfigs,
      cluster.brokerConfigs,
      ...Object.values(gaps).map(Boolean),
    ];
    const unchanged = inputs.every((input, index) => input === checked.inputs[index]);
    if (unchanged && at - checked.at < RECHECK_MS) return null;
    checked = { at, inputs };
    return judgeSettings(poll);
  };
}

function words({ topics, throttledBrokers, drift }: Facts): Told {
  const risks = topics.map(({ risk, count, first }) => {
    const { label, advice } = TOPIC_RISKS[risk];
    const observed = named.topics(first, first.length, count);
    return {
      name: say`${label} (${formatCount(count, 'topic')})`,
      evidence: [{ label, observed, source: SOURCE }],
      advice,
    };
  });
  if (throttledBrokers.length > 0) {
    const [label, observed] = [
      'A replication throttle with no reassignment',
      named.brokers(throttledBrokers),
    ];
    risks.push({
      name: say`${label} (${observed})`,
      evidence: [{ label, observed, source: SOURCE }],
      advice: THROTTLE_ADVICE,
    });
  }
  const drifting = {
    name: 'Values that differ between brokers',
    evidence: driftLines(drift),
    advice:
      'Where brokers disagree, a partition behaves differently whenever its leader moves. Give these settings one value, best as a cluster-wide default.',
  };
  const all = [...risks, ...(drift.length > 0 ? [drifting] : [])];
  return {
    summary: say`Some settings ${ARE} risky: ${joined(
      all.map(({ name }) => clause(name)),
      '; ',
    )}.`,
    evidence: all.flatMap(({ evidence }) => evidence),
    advice: uniq(all.map(({ advice }) => advice)).map((text) => ({ text })),
  };
}

export const riskyConfig = defineCause({
  ...ADVISORY,
  kind: 'risky-config',
  title: 'Risky settings',
  needsAdmin: true,
  thresholds: {},
  facts: { version: 1, schema },
  judge,
  settings: (facts) => facts,
  words,
  action: 'Review those settings by day.',
  brief: ({ topics, throttledBrokers, drift }) => ({
    figure: list(
      [
        ...topics.map(
          ({ risk, count }) => `${TOPIC_RISKS[risk].label} (${formatCount(count, 'topic')})`,
        ),
        ...(throttledBrokers.length > 0 ? ['A leftover replication throttle'] : []),
        ...(drift.length > 0 ? ['Values that differ between brokers'] : []),
      ],
      1,
    ),
  }),
});
