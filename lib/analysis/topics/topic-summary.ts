import { sum, uniq } from 'es-toolkit';
import { isInternalTopic } from '@/lib/model/admin-snapshot';
import type { BrokerPresence, TopicOnBroker, Values } from '@/lib/model/history';
import type { PartitionRates } from '@/lib/model/samples';
import { measured } from '../statistics';
import type { Thresholds } from '@/lib/model/thresholds';
import { formatCount } from '@/lib/model/units';
import { groupBy } from '../group-by';
import {
  batchSize,
  isSmallBatch,
  requestsPerBatch,
  type BatchSize,
  type ProduceLoad,
} from './batching';
import { isBeyondChance, isSkewed, measureSkew, whyNotSkewed, type Skew } from './skew';

/** Means over a range, in which time before a topic existed counts as no traffic. Null is not measured. */
export interface TopicSummary extends BatchSize {
  name: string;
  internal: boolean;
  partitions: number | null;
  recordsPerSec: number | null;
  bytesInPerSec: number | null;
  bytesOutPerSec: number | null;
  bytesPerRecord: number | null;
  batchesPerSec: number | null;
  /** An estimate. */
  requestsPerSec: number | null;
  smallBatches: boolean;
  /** By partition, from its offsets. Of a topic that grew in the range, since then. */
  partitionRates: Values | null;
  skew: Skew | null;
  skewed: boolean;
  /** Null where it is skewed. */
  notSkewedBecause: string | null;
  /** It got more partitions in the range, so its skew is that since then. */
  hasGrown: boolean;
  /** By partition, from its offsets over the whole range. */
  rangeRates: Values | null;
  brokers: TopicOnBroker[];
}

interface TopicFacts {
  /** By topic and partition. They say which brokers a topic's totals need. */
  leaders: Map<string, (number | null)[]>;
  rates: PartitionRates[];
  /** Of the topics that got more partitions in the range. */
  ratesSinceGrowth?: Map<string, PartitionRates | undefined>;
  presence?: BrokerPresence;
  /** Of every topic. */
  meters: TopicOnBroker[];
  produceRequestsPerSec: Map<number, number | null>;
  thresholds: Thresholds;
}

/** A total that left out a broker or a partition would be wrong. */
const totalOf = (values: Values | null) =>
  values?.length && !values.includes(null) ? sum(measured(values)) : null;

/** Those with a leader whose metrics were not read at any time in the range. */
function partlyReadTopics({ leaders, meters, produceRequestsPerSec }: TopicFacts) {
  const metered = new Set(meters.map(({ brokerId }) => brokerId));
  const isUnread = (id: number | null) =>
    id !== null && produceRequestsPerSec.get(id) === null && !metered.has(id);
  return new Set([...leaders].flatMap(([topic, ids]) => (ids.some(isUnread) ? [topic] : [])));
}

/**
 * A meter's mean is over the time in which its broker was read. That stands for time in which the
 * broker was only unread, but not for time in which it was away, as others then had its traffic.
 */
function shareOfRange({ brokerId, seconds }: TopicOnBroker, presence?: BrokerPresence): number {
  const away = presence?.awaySeconds.get(brokerId);
  if (!presence || !away) return 1;
  const { polledSeconds } = presence;
  return Math.min(1, Math.max(seconds, polledSeconds - away) / polledSeconds);
}

/** Scales `parts` so that they add up to `total`, where both are known. */
export function shareOut(total: number | null, parts: Values): Values {
  const whole = totalOf(parts);
  if (total === null || whole === null || total === whole) return parts;
  // The parts missed what the total saw, so nothing says whose it was.
  return parts.map((part) => (whole === 0 ? null : ((part ?? 0) * total) / whole));
}

function whyUnmeasured(rates: Values | null): string {
  if (!rates) return 'Its offsets were not read twice in this range, as a rate needs.';
  const unread = rates.length - measured(rates).length;
  return unread > 0
    ? `The offsets of ${unread} of ${formatCount(rates.length, 'partition')} were not read in this range, and the hot one might be among them.`
    : 'Its offsets grew by 0 records while they were read in this range.';
}

/** Ranked by request load. */
export function summariseTopics(facts: TopicFacts): TopicSummary[] {
  const { leaders, thresholds } = facts;
  const metersOf = groupBy(facts.meters, ({ topic }) => topic);
  const partlyRead = partlyReadTopics(facts);
  const ratesOf = new Map(facts.rates.map((rates) => [rates.topic, rates]));
  const requestShares = new Map(
    [...groupBy(facts.meters, ({ brokerId }) => brokerId)].map(([id, meters]) => [
      id,
      requestsPerBatch(
        facts.produceRequestsPerSec.get(id) ?? null,
        sum(meters.map((m) => m.batchesPerSec ?? 0)),
      ),
    ]),
  );

  function summarise(name: string): TopicSummary {
    const brokers = metersOf.get(name) ?? [];
    const total = (pick: (meter: TopicOnBroker) => number | null) =>
      totalOf(
        brokers.map((meter) => {
          const mean = pick(meter);
          return mean && mean * shareOfRange(meter, facts.presence);
        }),
      );
    const bytesInPerSec = total((meter) => meter.bytesInPerSec);
    const messagesInPerSec = total((meter) => meter.messagesInPerSec);
    const batchesPerSec = total((meter) => meter.batchesPerSec);
    const size = batchSize({ bytesInPerSec, messagesInPerSec, batchesPerSec });
    const bytesPerRecord =
      bytesInPerSec && messagesInPerSec ? bytesInPerSec / messagesInPerSec : null;
    // Sizes are ratios, which the brokers that were read can still give.
    const ifWhole = (rate: number | null) => (partlyRead.has(name) ? null : rate);
    const rangeRates = ratesOf.get(name)?.recordsPerSec ?? null;
    const hasGrown = facts.ratesSinceGrowth?.has(name) ?? false;
    const { recordsPerSec: partitionRates = null, seconds = 0 } =
      (hasGrown ? facts.ratesSinceGrowth : ratesOf)?.get(name) ?? {};
    const skew = partitionRates && measureSkew(partitionRates);
    const records = measured(partitionRates ?? []).map((rate) => rate * seconds);
    const skewed =
      skew !== null &&
      isSkewed(name, skew, thresholds) &&
      isBeyondChance(records, { bytesPerRecord, bytesPerBatch: size.bytesPerBatch });
    const whyNot = () =>
      skew ? whyNotSkewed(name, skew, thresholds, seconds) : whyUnmeasured(partitionRates);
    // A new meter's first reading gives no rate, so the offsets may have seen what it has not.
    const metered = ifWhole(messagesInPerSec);
    return {
      name,
      internal: isInternalTopic(name),
      partitions: leaders.get(name)?.length ?? null,
      recordsPerSec: metered || (totalOf(rangeRates) ?? metered),
      bytesInPerSec: ifWhole(bytesInPerSec),
      bytesOutPerSec: ifWhole(total((meter) => meter.bytesOutPerSec)),
      bytesPerRecord,
      batchesPerSec: ifWhole(batchesPerSec),
      requestsPerSec: ifWhole(
        total(
          ({ batchesPerSec: batches, brokerId }) =>
            batches && batches * (requestShares.get(brokerId) ?? 1),
        ),
      ),
      ...size,
      smallBatches: !isInternalTopic(name) && isSmallBatch(size, thresholds.smallBatchRecords),
      partitionRates,
      skew,
      skewed,
      notSkewedBecause: skewed ? null : whyNot(),
      hasGrown,
      rangeRates,
      brokers,
    };
  }

  return uniq([...leaders.keys(), ...metersOf.keys(), ...ratesOf.keys()])
    .sort()
    .map(summarise)
    .sort(
      (a, b) =>
        (b.requestsPerSec ?? -1) - (a.requestsPerSec ?? -1) ||
        (b.recordsPerSec ?? -1) - (a.recordsPerSec ?? -1),
    );
}

/** Null for a topic that nothing was seen to write to. */
export function produceLoadOf(topic: TopicSummary): ProduceLoad | null {
  const { recordsPerSec, bytesInPerSec, batchesPerSec, requestsPerSec, skew } = topic;
  if (!recordsPerSec || !bytesInPerSec || !batchesPerSec || !requestsPerSec) return null;
  const brokers = topic.brokers.filter((broker) => broker.batchesPerSec).length;
  const partitions = skew ? skew.partitions - skew.emptyPartitions : (topic.partitions ?? brokers);
  return {
    recordsPerSec,
    bytesPerSec: bytesInPerSec,
    batchesPerSec,
    requestsPerSec,
    brokers,
    partitions,
  };
}
