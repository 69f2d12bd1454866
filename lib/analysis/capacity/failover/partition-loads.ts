import { sum } from 'es-toolkit';
import type { PartitionState } from '@/lib/model/admin-snapshot';
import type { TopicOnBroker } from '@/lib/model/history';
import type { PartitionRates } from '@/lib/model/samples';
import { groupBy } from '../../group-by';
import { usageOf, type Reading } from '../broker-history';

/** What follows a partition's leadership from broker to broker. */
export const LEADER_WORK = ['handlers', 'network-threads', 'cpu'] as const;

export interface PartitionLoad {
  partition: PartitionState;
  bytesIn: number;
  bytesOut: number;
  /** As shares of one broker. */
  work: Record<(typeof LEADER_WORK)[number], number>;
}

export interface PeakTraffic {
  brokers: Map<number, Reading>;
  topics: TopicOnBroker[];
  rates: PartitionRates[];
}

/** In proportion to the first list of weights that has any, or else evenly. */
function shareOut(total: number, ...candidates: [number[], ...number[][]]): number[] {
  const weights = candidates.find((each) => sum(each) > 0) ?? candidates[0].map(() => 1);
  const whole = sum(weights);
  return weights.map((weight) => (total * weight) / whole);
}

/**
 * Splits each broker's measured load among the partitions that it led: by topic as its meters say,
 * and within a topic by records, as Kafka counts no bytes for a partition.
 */
export function partitionLoads(
  partitions: PartitionState[],
  { brokers, topics, rates }: PeakTraffic,
): PartitionLoad[] {
  const ratesOf = new Map(rates.map(({ topic, recordsPerSec }) => [topic, recordsPerSec]));
  const recordsOf = ({ topic, partition }: PartitionState) => ratesOf.get(topic)?.[partition] ?? 0;
  const meters = new Map(topics.map((meter) => [`${meter.brokerId} ${meter.topic}`, meter]));
  const loads: PartitionLoad[] = [];

  for (const [leader, own] of groupBy(partitions, ({ leader }) => leader)) {
    const read = leader === null ? undefined : brokers.get(leader);
    if (!read) continue;
    const byTopic = [...groupBy(own, ({ topic }) => topic)];
    const led = byTopic.flatMap(([, ofTopic]) => ofTopic);
    const split = (signal: 'bytesInPerSec' | 'bytesOutPerSec') => {
      const byMeters = byTopic.flatMap(([topic, ofTopic]) =>
        shareOut(meters.get(`${leader} ${topic}`)?.[signal] ?? 0, ofTopic.map(recordsOf)),
      );
      return shareOut(read(signal) ?? 0, byMeters, led.map(recordsOf));
    };
    const [bytesIn, bytesOut] = [split('bytesInPerSec'), split('bytesOutPerSec')];
    const shares = shareOut(
      1,
      bytesIn.map((bytes, index) => bytes + (bytesOut[index] ?? 0)),
    );
    const [handlers = 0, network = 0, cpu = 0] = LEADER_WORK.map(
      (each) => usageOf(each, read) ?? 0,
    );
    led.forEach((partition, index) => {
      const share = shares[index] ?? 0;
      loads.push({
        partition,
        bytesIn: bytesIn[index] ?? 0,
        bytesOut: bytesOut[index] ?? 0,
        work: { handlers: handlers * share, 'network-threads': network * share, cpu: cpu * share },
      });
    });
  }
  return loads;
}
