import { sum } from 'es-toolkit';
import { isInternalTopic } from '@/lib/model/admin-snapshot';
import type { Values } from '@/lib/model/history';
import type { Words } from '@/lib/model/words';
import { named } from '@/lib/text/named';
import { say, verb } from '@/lib/text/words';
import { measured } from '../statistics';
import type { Thresholds } from '@/lib/model/thresholds';
import { formatCount, formatNumber, formatShare } from '@/lib/model/units';

/** Without keys, Java's producer stays on one partition for `batch.size`, by default this. */
const STICKY_BYTES = 16_384;
/** The broker cannot see `batch.size`, but batches that leave on `linger.ms` may be well under it. */
const BATCHES_PER_STAY = 4;
const ASSUMED_RECORD_BYTES = 100;
const MARGIN_DEVIATIONS = 2;

export interface Skew {
  partitions: number;
  recordsPerSec: number;
  hotPartition: number;
  heaviestPerSec: number;
  /** Heaviest over lightest, of those that take records; null where a single one of several does. */
  ratio: number | null;
  emptyPartitions: number;
}

/** Null without traffic, and where a partition was not measured: it might be the hot one. */
export function measureSkew(recordsPerSec: Values): Skew | null {
  const rates = measured(recordsPerSec);
  const used = rates.filter((rate) => rate > 0);
  if (rates.length < recordsPerSec.length || used.length === 0) return null;
  const heaviestPerSec = Math.max(...used);
  return {
    partitions: rates.length,
    recordsPerSec: sum(used),
    hotPartition: rates.indexOf(heaviestPerSec),
    heaviestPerSec,
    ratio: used.length === 1 && rates.length > 1 ? null : heaviestPerSec / Math.min(...used),
    emptyPartitions: rates.length - used.length,
  };
}

type SkewLimits = Pick<Thresholds, 'skewRatio' | 'skewMinRecordsPerSec'>;

/** Thin traffic and Kafka's own topics are never skewed. */
export const isSkewed = (topic: string, skew: Skew, limits: SkewLimits): boolean =>
  !isInternalTopic(topic) &&
  skew.recordsPerSec >= limits.skewMinRecordsPerSec &&
  (skew.emptyPartitions > 0 || (skew.ratio ?? 0) > limits.skewRatio);

/** Why an uneven spread is not called skewed, given that it is not. `seconds` is how long it was measured. */
export function whyNotSkewed(
  topic: string,
  skew: Skew,
  limits: SkewLimits,
  seconds: number,
): string {
  const { recordsPerSec, partitions, emptyPartitions, ratio } = skew;
  if (isInternalTopic(topic))
    return 'Kafka’s own topics are uneven by design, and are never judged.';
  if (partitions === 1) return 'With 1 partition there is nothing to compare.';
  if (emptyPartitions === 0 && (ratio ?? 0) <= limits.skewRatio) {
    const times = formatNumber(ratio ?? 1);
    const here = times === '1' ? 'they take about the same' : `it takes ${times} times as much`;
    return `Skew begins where the heaviest partition takes over ${formatNumber(limits.skewRatio)} times the lightest, and here ${here}.`;
  }
  if (recordsPerSec < limits.skewMinRecordsPerSec) {
    return `Its offsets grew by ${formatNumber(recordsPerSec)} records a second, and skew is judged only from ${formatNumber(limits.skewMinRecordsPerSec)}.`;
  }
  return `With only ${formatCount(Math.round(recordsPerSec * seconds), 'record')} on ${partitions} partitions, a producer without keys could give such a spread by chance. Try a longer range.`;
}

export interface WriteSizes {
  bytesPerRecord: number | null;
  bytesPerBatch: number | null;
}

/** Whether the spread is wider than a producer without keys would make it by picking partitions at random. */
export function isBeyondChance(records: number[], sizes?: WriteSizes): boolean {
  const stayBytes = Math.max(STICKY_BYTES, BATCHES_PER_STAY * (sizes?.bytesPerBatch ?? 0));
  const picksPerRecord = Math.min(1, (sizes?.bytesPerRecord ?? ASSUMED_RECORD_BYTES) / stayBytes);
  const picks = records.map((count) => count * picksPerRecord);
  const deviation = Math.sqrt(sum(picks) / picks.length);
  const usualSpread = 2 * Math.sqrt(2 * Math.log(picks.length));
  return Math.max(...picks) - Math.min(...picks) > (usualSpread + MARGIN_DEVIATIONS) * deviation;
}

/** The share of the traffic that would have to move to turn one spread into the other. */
export function spreadDistance(a: number[], b: number[]): number {
  const [totalA, totalB] = [sum(a), sum(b)];
  if (a.length !== b.length || totalA === 0 || totalB === 0) return 1;
  return sum(a.map((value, i) => Math.abs(value / totalA - (b[i] ?? 0) / totalB))) / 2;
}

/** Such as "partition orders-3 takes 45% of the records, 4.5 times the lightest". */
export function describeSkew(skew: Skew, topic: string): Words {
  const { hotPartition, heaviestPerSec, recordsPerSec, emptyPartitions, partitions, ratio } = skew;
  const takes = (count: number) => verb(count === 1 ? 'takes' : 'take', 'took');
  const name = named.partition({ topic, partition: hotPartition });
  const hot = say`${name} ${takes(1)} ${formatShare(heaviestPerSec / recordsPerSec)} of the records`;
  if (emptyPartitions > 0) {
    return say`${hot}, and ${emptyPartitions} of ${formatCount(partitions, 'partition')} ${takes(emptyPartitions)} none`;
  }
  const times = formatNumber(ratio ?? 1);
  return say`${hot}, ${times === '1' ? 'no more than' : `${times} times`} the lightest`;
}

export const SKEW_ADVICE = [
  'The key is too coarse, or a few keys are hot. Use a key with more values, or none where order does not matter. If the records have no keys, a large batch.size makes the load lumpy, and it evens out over time.',
  'A hot key can be salted, by adding one of a few suffixes to it. Its records then lose their order across the suffixes.',
  'More partitions will not even this out: one key still goes to one partition, and at least half of the keys move.',
];
