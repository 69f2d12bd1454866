import { BROKER_SIGNALS } from '@/lib/model/broker-signals';
import { POSITION_STATES } from '@/lib/model/log-position';
import type { PollBatch } from '@/lib/model/poll-batch';
import type { GroupLag, NodeSample, PartitionRates } from '@/lib/model/samples';
import type { Measured } from '@/lib/model/signal-row';
import { SECOND_MS } from '@/lib/model/time-range';
import { isEventCount } from '../series/cell-values';
import { WHOLE_CLUSTER, type KindName, type SeriesKeys } from '../series/kinds';

export type KeyPart = string | number | boolean | null | undefined;

/** Takes series one by one, so that a poll makes no object for any of them. */
export interface SeriesSink<Key extends KeyPart[] = KeyPart[]> {
  /** Begins a series. */
  key(...key: Key): this;
  /** Its next field. */
  value(value: Measured): this;
  /** Of a client, after its value. */
  throttle(throttleMs: Measured): void;
}

/** What one source gave of one kind in one poll. */
export interface Readings {
  kind: KindName;
  source: number;
  seconds: number;
  /** May be called more than once. */
  writeTo(sink: SeriesSink): void;
}

type Sink<Name extends KindName> = SeriesSink<SeriesKeys[Name]>;

function writeSignals(sink: Sink<'broker'>, { signals }: NodeSample, seconds: number) {
  for (const signal of BROKER_SIGNALS) {
    const value = signals[signal];
    sink.key(signal).value(value && isEventCount(signal) ? value / seconds : value);
  }
}

function writeClients(sink: Sink<'client'>, { clients }: NodeSample) {
  for (const { clientId, user, quotaType, grouped, usage, throttleMs } of clients)
    sink.key(clientId, user, quotaType, grouped).value(usage).throttle(throttleMs);
}

function writeTopics(sink: Sink<'topic'>, { topics, status }: NodeSample) {
  let hasRates = false;
  for (const { topic, bytesInPerSec, bytesOutPerSec, messagesInPerSec, batchesPerSec } of topics) {
    sink.key(topic).value(bytesInPerSec).value(bytesOutPerSec);
    sink.value(messagesInPerSec).value(batchesPerSec);
    hasRates ||= (bytesInPerSec ?? bytesOutPerSec ?? messagesInPerSec ?? batchesPerSec) !== null;
  }
  if (hasRates || (status === 'read' && topics.length === 0)) sink.key().value(1);
}

function writeAddresses(sink: Sink<'address'>, { addresses }: NodeSample) {
  for (const { ip, connectionsPerSec } of addresses) sink.key(ip).value(connectionsPerSec);
}

function writeRates(sink: Sink<'partitionRate'>, rates: PartitionRates[]) {
  sink.key().value(1);
  for (const { topic, recordsPerSec } of rates) {
    recordsPerSec.forEach((rate, partition) =>
      sink.key(topic, partition, rate === null ? 'unread' : 'moved').value(rate ?? 1),
    );
  }
}

const plus = (a: number, b: number) => a + b;
/** Over those that were measured. */
const combined = (values: Measured[], combine: typeof plus) =>
  values.reduce(
    (all, one) => (all === null || one === null ? (all ?? one) : combine(all, one)),
    null,
  );

function writeLagTotals(sink: Sink<'groupLag'>, lags: GroupLag[]) {
  sink.key().value(1);
  for (const lag of lags) {
    sink
      .key(lag.topic, lag.groupId)
      .value(lag.partlyRead ? null : combined(lag.lagRecords, plus))
      .value(lag.partlyRead ? null : combined(lag.lagSeconds, Math.max))
      .value(combined(lag.consumedPerSec, plus))
      .value(lag.lagRecords.length);
  }
}

function writeLagByPartition(sink: Sink<'partitionLag'>, lags: GroupLag[]) {
  for (const { topic, groupId, lagRecords, lagSeconds, consumedPerSec } of lags) {
    lagRecords.forEach((records, partition) =>
      sink
        .key(topic, groupId, partition)
        .value(records)
        .value(lagSeconds[partition] ?? null)
        .value(consumedPerSec[partition] ?? null),
    );
  }
}

function writePositions(sink: Sink<'logPosition'>, lags: GroupLag[]) {
  sink.key().value(1);
  for (const { topic, groupId, positions } of lags) {
    positions?.forEach((position, partition) => {
      if (!position) return;
      const { state, lostRecords, secondsUntilDeleted } = position;
      sink
        .key(topic, groupId, partition)
        .value(state ? POSITION_STATES.indexOf(state) : -1)
        .value(lostRecords)
        .value(secondsUntilDeleted);
    });
  }
}

/** The one place that says which of a poll's figures become which series. */
export function pollSeries({ nodes, offsets, volumeRound, intervalMs }: PollBatch): Readings[] {
  const all: Readings[] = [];
  const add = <Name extends KindName>(
    kind: Name,
    source: number,
    seconds: number,
    writeTo: (sink: Sink<Name>) => void,
  ) => all.push({ kind, source, seconds, writeTo });
  const orInterval = (seconds: number) => (seconds > 0 ? seconds : intervalMs / SECOND_MS);

  for (const node of nodes) {
    const seconds = orInterval(node.seconds);
    add('broker', node.nodeId, seconds, (sink) => writeSignals(sink, node, seconds));
    add('client', node.nodeId, seconds, (sink) => writeClients(sink, node));
    add('topic', node.nodeId, seconds, (sink) => writeTopics(sink, node));
    add('address', node.nodeId, seconds, (sink) => writeAddresses(sink, node));
  }
  if (volumeRound) {
    add('volume', WHOLE_CLUSTER, volumeRound.seconds, (sink) => {
      for (const { brokerId, path, usedBytes, totalBytes } of volumeRound.volumes)
        sink.key(brokerId, path).value(usedBytes).value(totalBytes);
    });
  }
  if (!offsets) return all;

  const { partitionRates, groupLag } = offsets;
  const seconds = orInterval(offsets.seconds);
  if (offsets.seconds > 0)
    add('partitionRate', WHOLE_CLUSTER, seconds, (sink) => writeRates(sink, partitionRates));
  add('groupLag', WHOLE_CLUSTER, seconds, (sink) => writeLagTotals(sink, groupLag));
  add('partitionLag', WHOLE_CLUSTER, seconds, (sink) => writeLagByPartition(sink, groupLag));
  add('logPosition', WHOLE_CLUSTER, seconds, (sink) => writePositions(sink, groupLag));
  return all;
}
