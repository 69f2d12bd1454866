import type { TopicSample } from '@/lib/model/samples';
import { formatMs, formatNumber, formatShare } from '@/lib/model/units';

const BATCH_HEADER_BYTES = 61;
/** Kafka's default `batch.size`: larger records cannot be batched without raising it. */
const FULL_BATCH_BYTES = 16_384;

type Meters = Pick<TopicSample, 'messagesInPerSec' | 'bytesInPerSec' | 'batchesPerSec'>;

export interface BatchSize {
  recordsPerBatch: number | null;
  /** As sent, so after compression. */
  bytesPerBatch: number | null;
}

/** A request holds exactly one batch for each partition in it, and Kafka counts those. */
export function batchSize({ messagesInPerSec, bytesInPerSec, batchesPerSec }: Meters): BatchSize {
  const perBatch = (rate: number | null) => (rate && batchesPerSec ? rate / batchesPerSec : null);
  return { recordsPerBatch: perBatch(messagesInPerSec), bytesPerBatch: perBatch(bytesInPerSec) };
}

export const isSmallBatch = (
  { recordsPerBatch, bytesPerBatch }: BatchSize,
  fewestRecords: number,
): boolean =>
  recordsPerBatch !== null &&
  recordsPerBatch < fewestRecords &&
  (bytesPerBatch ?? 0) < FULL_BATCH_BYTES;

/** Kafka counts requests only per broker, so they are shared out by batches. */
export function requestsPerBatch(
  produceRequestsPerSec: number | null,
  batchesPerSec: number,
): number {
  return produceRequestsPerSec === null || batchesPerSec <= 0
    ? 1
    : Math.min(1, produceRequestsPerSec / batchesPerSec);
}

export interface ProduceLoad {
  recordsPerSec: number;
  bytesPerSec: number;
  batchesPerSec: number;
  requestsPerSec: number;
  /** How many of each take the traffic. */
  partitions: number;
  brokers: number;
}

export interface ProducerSettings {
  lingerMs: number;
  batchBytes: number;
  /** The broker cannot tell how many there are. */
  producers: number;
}

export const SUGGESTED_SETTINGS: ProducerSettings = {
  lingerMs: 20,
  batchBytes: 65_536,
  producers: 1,
};

export interface BatchingPlan extends ProducerSettings {
  requestsPerSecNow: number;
  requestsPerSec: number;
  savedRequestsPerSec: number;
  meanAddedMs: number;
  mostAddedMs: number;
  /** What sends a batch on its way. */
  limitedBy: 'linger.ms' | 'batch.size';
  /** Of open batches, in each producer. */
  bufferBytes: number;
}

/**
 * A producer sends all that it has for a broker once the oldest record has lingered, or one
 * partition's batch is full. Records are taken to come steadily, spread over all partitions.
 */
export function planBatching(load: ProduceLoad, settings: ProducerSettings): BatchingPlan {
  const { lingerMs, batchBytes, producers } = settings;
  const recordBytes = Math.max(
    1,
    (load.bytesPerSec - BATCH_HEADER_BYTES * load.batchesPerSec) / load.recordsPerSec,
  );
  const recordsInFullBatch = Math.max(
    1,
    Math.floor((batchBytes - BATCH_HEADER_BYTES) / recordBytes),
  );
  const msPerRecordAt = (places: number) => (1000 * producers * places) / load.recordsPerSec;
  const fillMs = (recordsInFullBatch - 1) * msPerRecordAt(load.partitions);
  const waitMs = Math.min(lingerMs, fillMs);
  const cycleMs = waitMs + msPerRecordAt(load.brokers);
  // A busy producer batches by itself while it waits for replies, and will go on doing so.
  const requestsPerSec = Math.min(load.requestsPerSec, (1000 * producers * load.brokers) / cycleMs);
  return {
    ...settings,
    requestsPerSecNow: load.requestsPerSec,
    requestsPerSec,
    savedRequestsPerSec: load.requestsPerSec - requestsPerSec,
    // The record that opens a batch waits all of the time, and the others half of it.
    meanAddedMs: (waitMs * (1 + msPerRecordAt(load.brokers) / cycleMs)) / 2,
    mostAddedMs: waitMs,
    limitedBy: lingerMs <= fillMs ? 'linger.ms' : 'batch.size',
    bufferBytes: batchBytes * load.partitions,
  };
}

export function describeBatchingPlan(plan: BatchingPlan): string {
  const {
    lingerMs,
    batchBytes,
    producers,
    savedRequestsPerSec: saved,
    requestsPerSecNow: now,
  } = plan;
  const given = `With linger.ms=${lingerMs} and batch.size=${batchBytes}, ${producers === 1 ? 'a single producer' : `${formatNumber(producers)} producers`}`;
  if (saved < now / 100)
    return `${given} would save no requests: batches are already as large as that allows.`;
  return (
    `${given} would send about ${formatNumber(plan.requestsPerSec)} requests a second instead of ${formatNumber(now)}, ` +
    `${formatShare(saved / now)} fewer. Records would wait ${formatMs(plan.meanAddedMs)} on average, and ${formatMs(plan.mostAddedMs)} at most.`
  );
}
