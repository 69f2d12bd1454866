import { sameSeries } from '@/lib/model/readings';
import type { TopicSample } from '@/lib/model/samples';
import { mostOf } from '@/lib/model/signal-row';
import { TOPIC_ROWS } from '@/lib/model/signals';
import { growthOf, type Change } from './counters';
import { type Slots, WHOLE } from './totals';

const METERS = ['bytesIn', 'bytesOut', 'messagesIn', 'produceBatches'] as const;
/** A topic's meter and the broker's total are not read at the same instant. */
const TOTAL_SLACK = 2;

function topicRates(
  change: Change,
  meter: (typeof METERS)[number],
  most: number,
): (topic: string, slot: number | undefined) => number | null {
  const totalGrowth = change.growth(meter);
  const now = change.now.of(meter);
  const before = change.before?.of(meter);
  // Kafka creates a topic's meter on first use, but an exporter may also drop them all.
  const whenAbsent = totalGrowth === 0 || (totalGrowth !== null && now.size > 1) ? 0 : null;
  // More than the whole broker took means that the meter is old, and only newly exposed.
  const sinceBirth = (count: number) =>
    totalGrowth !== null && count <= totalGrowth * TOTAL_SLACK ? count : null;

  const hasSameTopics = before?.slots === now.slots;

  return (topic, slot) => {
    const count = now.at(slot);
    const earlier = hasSameTopics ? before.at(slot) : before?.get(topic);
    if (count === undefined) return earlier === undefined ? whenAbsent : null;
    const rate = change.perSec(
      earlier === undefined ? sinceBirth(count) : growthOf(count, earlier),
    );
    return rate !== null && rate <= most ? rate : null;
  };
}

/** The topics that any meter has, and each one's slot in each meter. */
function joinTopics(meters: Slots[]) {
  const topics = [...new Set(meters.flatMap(({ keys }) => keys))].filter((key) => key !== WHOLE);
  return { meters, topics, slots: meters.map(({ byKey }) => topics.map((key) => byKey.get(key))) };
}

/** One node's topics. They are matched across the meters only when some have come or gone. */
export function createTopicSampler(): (change: Change) => TopicSample[] {
  let joined = joinTopics([]);

  return (change) => {
    if (!change.before) return [];
    const meters = METERS.map((meter) => change.now.of(meter).slots);
    if (!sameSeries(meters, joined.meters)) joined = joinTopics(meters);
    const bytesIn = topicRates(change, 'bytesIn', mostOf(TOPIC_ROWS.topicBytesInPerSec));
    const bytesOut = topicRates(change, 'bytesOut', mostOf(TOPIC_ROWS.topicBytesOutPerSec));
    const messagesIn = topicRates(change, 'messagesIn', mostOf(TOPIC_ROWS.topicMessagesInPerSec));
    const batches = topicRates(change, 'produceBatches', mostOf(TOPIC_ROWS.topicBatchesPerSec));
    const [inBytes = [], outBytes = [], inMessages = [], inBatches = []] = joined.slots;
    return joined.topics.map((topic, index) => ({
      topic,
      bytesInPerSec: bytesIn(topic, inBytes[index]),
      bytesOutPerSec: bytesOut(topic, outBytes[index]),
      messagesInPerSec: messagesIn(topic, inMessages[index]),
      batchesPerSec: batches(topic, inBatches[index]),
    }));
  };
}
