import { sum } from 'es-toolkit';
import { z } from 'zod';
import {
  batchSize,
  describeBatchingPlan,
  isSmallBatch,
  planBatching,
  requestsPerBatch,
  SUGGESTED_SETTINGS,
} from '@/lib/analysis/topics/batching';
import { isInternalTopic } from '@/lib/model/admin-snapshot';
import type { NodeSample, TopicSample } from '@/lib/model/samples';
import { threshold } from '@/lib/model/thresholds';
import { formatNumber } from '@/lib/model/units';
import { named } from '@/lib/text/named';
import { capital, IS, quantity, say, verb } from '@/lib/text/words';
import {
  ADVISORY,
  defineCause,
  type BrokerView,
  type Condition,
  type Judge,
  type OpenFindings,
  type Poll,
  type Told,
} from './cause';
import { crossed, figure, figureLine } from './shared/evidence';

declare module '@/lib/model/finding' {
  interface CauseThresholds {
    'small-batches': 'smallBatchRecords' | 'smallBatchHandlerShare';
  }
}

/** A small batch takes a handler about a fifth of this. Beyond it, something else keeps them busy. */
const MOST_SECONDS_PER_BATCH = 0.0005;
/** Besides the costliest topic, those with this much of the cost are named. */
const NAMED_SHARE = 0.2;

interface Cost {
  broker: number;
  topic: TopicSample;
  requestsPerSec: number;
  /** Of the broker's handler time: for this topic, and for all with small batches. */
  share: number;
  total: number;
}

const canJudge = ({ signals, dropped }: NodeSample) =>
  signals.handlerIdle !== null &&
  signals.messagesInPerSec !== null &&
  !dropped.includes('produceBatches');

/** The handlers' busy time is shared out by requests. Costliest first. */
function costsOn({ nodeId, signals, topics }: NodeSample, { cluster, thresholds }: Poll): Cost[] {
  const { handlerIdle, produceRequestsPerSec: produces, requestsPerSec: requests } = signals;
  const busy = 1 - (handlerIdle ?? 1);
  if (busy < thresholds.smallBatchHandlerShare * (1 - thresholds.hysteresis)) return [];

  const batchesPerSec = sum(topics.map((topic) => topic.batchesPerSec ?? 0));
  const threads = Number(cluster.brokerConfigs.get(nodeId)?.['num.io.threads'] ?? 1);
  const produceShare = produces !== null && requests ? Math.min(1, produces / requests) : 1;
  const sharePerBatch = Math.min(
    (busy * produceShare) / batchesPerSec,
    MOST_SECONDS_PER_BATCH / threads,
  );
  const small = topics.filter(
    (topic) =>
      !isInternalTopic(topic.topic) && isSmallBatch(batchSize(topic), thresholds.smallBatchRecords),
  );
  const total = sharePerBatch * sum(small.map((topic) => topic.batchesPerSec ?? 0));
  return small
    .map((topic) => ({
      broker: nodeId,
      topic,
      requestsPerSec: (topic.batchesPerSec ?? 0) * requestsPerBatch(produces, batchesPerSec),
      share: (topic.batchesPerSec ?? 0) * sharePerBatch,
      total,
    }))
    .sort((a, b) => b.share - a.share);
}

function costlyTopics({ now, recent }: BrokerView, poll: Poll, open: OpenFindings): Cost[] {
  const { smallBatchHandlerShare: limit, hysteresis, confirmPolls } = poll.thresholds;
  const costly = costsOn(now, poll).filter(
    ({ share, total }, i) => i === 0 || share >= NAMED_SHARE * total,
  );
  if (!costly[0] || costly[0].total < limit * (1 - hysteresis)) return [];
  const polls = recent.slice(-confirmPolls);
  const hasLasted =
    polls.length >= Math.min(confirmPolls, 3) &&
    polls.every((sample) => (costsOn(sample, poll)[0]?.total ?? 0) >= limit);
  return hasLasted ? costly : costly.filter(({ topic }) => open.has(topic.topic));
}

const schema = z.object({
  topic: z.string(),
  broker: z.number(),
  recordsPerBatch: z.number(),
  bytesPerBatch: figure,
  /** Of the broker's handler time: for this topic, and for all with small batches. */
  share: z.number(),
  total: z.number(),
  limitRecords: z.number(),
  limitShare: z.number(),
  slack: z.number(),
  load: z.object({
    recordsPerSec: z.number(),
    bytesPerSec: z.number(),
    batchesPerSec: z.number(),
    requestsPerSec: z.number(),
    partitions: z.number(),
  }),
});
type Facts = z.infer<typeof schema>;

function conditionOf(
  { broker, topic: meters, requestsPerSec, share, total }: Cost,
  { thresholds, cluster }: Poll,
): Condition<Facts> {
  const { topic } = meters;
  const { recordsPerBatch, bytesPerBatch } = batchSize(meters);
  const led = cluster.partitions.filter((each) => each.topic === topic && each.leader === broker);
  return {
    key: topic,
    severity: 'info',
    subject: { topic },
    reach: { brokers: [broker], topics: [topic] },
    facts: {
      topic,
      broker,
      recordsPerBatch: recordsPerBatch ?? 0,
      bytesPerBatch,
      share,
      total,
      limitRecords: thresholds.smallBatchRecords,
      limitShare: thresholds.smallBatchHandlerShare,
      slack: thresholds.hysteresis,
      load: {
        recordsPerSec: meters.messagesInPerSec ?? 0,
        bytesPerSec: meters.bytesInPerSec ?? 0,
        batchesPerSec: meters.batchesPerSec ?? 0,
        requestsPerSec,
        partitions: Math.max(1, led.length),
      },
    },
  };
}

const judge: Judge<Facts> = (poll, open) => {
  const judged = poll.brokers.filter(({ now, warmingUp }) => canJudge(now) && !warmingUp);
  const costs = judged
    .flatMap((broker) => costlyTopics(broker, poll, open))
    .sort((a, b) => a.share - b.share);
  const worstOfEachTopic = new Map(costs.map((cost) => [cost.topic.topic, cost]));
  const blind = poll.brokers
    .filter(({ now }) => now.dropped.includes('produceBatches'))
    .map(({ id }) => id);
  const summary = 'Batch sizes cannot be seen: the exporter drops TotalProduceRequestsPerSec.';
  return {
    conditions: [...worstOfEachTopic.values()].map((cost) => conditionOf(cost, poll)),
    checked: judged.map(({ id }) => id),
    blindSpots: blind.length ? [{ summary, brokers: blind, essential: false }] : [],
  };
};

function words({ topic, recordsPerBatch, share, total, load, ...facts }: Facts): Told {
  const broker = named.broker(facts.broker);
  const records = say`${quantity(recordsPerBatch, 'number')} ${formatNumber(recordsPerBatch) === '1' ? 'record' : 'records'}`;
  const plan = planBatching({ ...load, brokers: 1 }, SUGGESTED_SETTINGS);
  return {
    summary: say`${capital(named.topic(topic))} ${IS} written in batches of ${records}, which ${verb('takes', 'took')} about ${quantity(share, 'share')} of the handler time of ${broker}.`,
    evidence: [
      ...figureLine('Records per batch', recordsPerBatch, 'number', {
        bound: { under: facts.limitRecords },
        source:
          'kafka.server:type=BrokerTopicMetrics, MessagesInPerSec over TotalProduceRequestsPerSec',
      }),
      ...figureLine('Bytes per batch', facts.bytesPerBatch, 'bytes'),
      ...figureLine(say`Produce requests on ${broker}`, load.requestsPerSec, 'perSec'),
      {
        label: 'Handler time spent on small batches',
        observed: say`about ${quantity(total, 'share')}`,
        threshold: crossed(total, 'share', { over: facts.limitShare, slack: facts.slack }),
        source: 'RequestHandlerAvgIdlePercent, shared out by requests',
      },
    ],
    advice: [
      { text: say`Let its producers gather records. ${describeBatchingPlan(plan)}` },
      {
        text: "Many producers save less, and one that waits for each send saves nothing. Try other settings on the topic's page.",
      },
    ],
  };
}

export const smallBatches = defineCause({
  ...ADVISORY,
  kind: 'small-batches',
  title: 'Small batches',
  thresholds: {
    smallBatchRecords: threshold(5, 'number', 'A batch of fewer records than this is small.'),
    smallBatchHandlerShare: threshold(
      0.1,
      'share',
      'Small batches are reported when they cost a broker this share of its handler time.',
    ),
  },
  facts: { version: 1, schema },
  judge: () => judge,
  settings: () => null,
  words,
  action: 'Raise linger.ms and batch.size in its producers.',
  brief: ({ recordsPerBatch, share }) => ({
    figure: say`${quantity(recordsPerBatch, 'number')} records a batch, about ${quantity(share, 'share')} of handler time`,
  }),
});
