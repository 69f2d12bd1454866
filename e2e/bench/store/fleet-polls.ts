import { BROKER_SIGNALS } from '@/lib/model/broker-signals';
import type { PollBatch } from '@/lib/model/poll-batch';
import { batch, client, node, T0 } from '@/lib/store/testing/batches';

export const INTERVAL_MS = 10_000;
export const CLIENTS_PER_BROKER = 600;
const TOPICS_PER_BROKER = 200;
const PARTITIONS_PER_TOPIC = 100;

const times = <T>(count: number, make: (index: number) => T): T[] =>
  Array.from({ length: count }, (_, index) => make(index));
const rate = () => Math.random() * 1e7;

/** The reference fleet at its worst: every value moves, and every partition has a lagging group. */
export function fleetPoll(at: number, brokers: number): PollBatch {
  const topics = times(Math.ceil((TOPICS_PER_BROKER * brokers) / 30), (index) => `topic-${index}`);
  const perPartition = () => times(PARTITIONS_PER_TOPIC, rate);
  const isSlowPoll = (at - T0) % (6 * INTERVAL_MS) === 0;
  return batch(at, {
    nodes: times(brokers, (id) =>
      node(id, {
        signals: Object.fromEntries(BROKER_SIGNALS.map((signal) => [signal, rate()])),
        clients: times(CLIENTS_PER_BROKER, (index) =>
          client(`service-${index}`, rate(), index % 100 === 0 ? 250 : 0),
        ),
        topics: times(TOPICS_PER_BROKER, (index) => ({
          topic: `topic-${index}`,
          bytesInPerSec: rate(),
          bytesOutPerSec: rate(),
          messagesInPerSec: rate(),
          batchesPerSec: rate(),
        })),
      }),
    ),
    offsets: isSlowPoll
      ? {
          seconds: 60,
          partitionRates: topics.map((topic) => ({
            topic,
            seconds: 60,
            recordsPerSec: perPartition(),
          })),
          groupLag: topics.map((topic) => ({
            topic,
            groupId: `${topic}-readers`,
            lagRecords: perPartition(),
            lagSeconds: perPartition(),
            consumedPerSec: perPartition(),
          })),
        }
      : null,
  });
}
