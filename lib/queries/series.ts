import { pickBy, uniq } from 'es-toolkit';
import type { BrokerSignal } from '@/lib/model/broker-signals';
import type { TimeSeries, Values } from '@/lib/model/history';
import { InputError } from '@/lib/model/input-error';
import type { ClientSeries } from '@/lib/model/quota';
import { SIGNALS, type Signal, type SignalScope } from '@/lib/model/signals';
import { SECOND_MS } from '@/lib/model/time-range';
import { formatList } from '@/lib/model/units';
import { nearMiss } from '@/lib/text/near-miss';
import { loadClientHistories } from './client-history';
import { loadClients } from './clients';
import type { ClusterScope } from './scope';
import { loadVolumeSeries } from './volumes';

const MOST_SERIES = 500;

export interface SeriesFilter {
  broker?: number;
  client?: string;
  user?: string;
  topic?: string;
  partition?: number;
  group?: string;
  statistic?: 'mean' | 'lowest' | 'highest';
}

const FILTERS: Record<SignalScope, { takes: (keyof SeriesFilter)[]; needs?: 'topic' | 'group' }> = {
  broker: { takes: ['broker', 'statistic'] },
  volume: { takes: ['broker'] },
  client: { takes: ['client', 'user', 'broker'] },
  topic: { takes: ['topic', 'broker'], needs: 'topic' },
  partition: { takes: ['topic', 'partition'], needs: 'topic' },
  group: { takes: ['group', 'topic'], needs: 'group' },
};

interface Line {
  labels: Record<string, string | number | null>;
  values: Values;
}

/** `omitted` counts the series that were not even read. */
type Found = TimeSeries<Line> & { omitted?: number };

const refusal = (message: string) => new InputError('invalid-parameter', message);

function signalNamed(name: string): Signal {
  const signal = SIGNALS.find((each) => each.name === name);
  if (signal) return signal;
  const meant = nearMiss(
    name,
    SIGNALS.map((each) => each.name),
  );
  throw refusal(
    `There is no signal named “${name.slice(0, 100)}”.${meant ? ` Did you mean ${meant}?` : ''} /api/v1/signals lists them.`,
  );
}

function checkFilter({ name, scope, title }: Signal, filter: SeriesFilter): void {
  const { takes, needs } = FILTERS[scope];
  const given = Object.keys(
    pickBy(filter, (value) => value !== undefined),
  ) as (keyof SeriesFilter)[];
  const misfits = given.filter((key) => !takes.includes(key));
  if (misfits.length > 0) {
    const fitting = SIGNALS.find(
      (each) =>
        each.title === title && given.every((key) => FILTERS[each.scope].takes.includes(key)),
    );
    throw refusal(
      `${name} is a ${scope} signal: it takes ${formatList(takes)}, and not ${formatList(misfits)}.` +
        (fitting ? ` Did you mean ${fitting.name}?` : ''),
    );
  }
  if (needs && !filter[needs]) throw refusal(`${name} is a ${scope} signal, so it needs ${needs}.`);
}

const isOn = (broker: number | undefined) => (line: { brokerId: number }) =>
  line.brokerId === (broker ?? line.brokerId);

async function brokerLines(
  { store, cluster, range }: ClusterScope,
  { name }: Signal<'broker'>,
  { broker, statistic = 'mean' }: SeriesFilter,
): Promise<Found> {
  const found = await store.brokerSeries(cluster.id, range, {
    signals: [name as BrokerSignal],
    brokers: broker === undefined ? undefined : [broker],
  });
  const lines = found.lines.map((line) => ({
    labels: { broker: line.brokerId },
    values: line[statistic === 'mean' ? 'values' : statistic],
  }));
  return { ...found, lines };
}

async function volumeLines(
  scope: ClusterScope,
  signal: Signal<'volume'>,
  { broker }: SeriesFilter,
): Promise<Found> {
  const found = await loadVolumeSeries(scope);
  const lines = found.lines.filter(isOn(broker)).map((line) => ({
    labels: { broker: line.brokerId, path: line.path },
    values: signal.line(line),
  }));
  return { ...found, lines };
}

const labelsOf = ({ clientId, user }: ClientSeries) => ({ client: clientId, user });

async function clientLines(
  scope: ClusterScope,
  { quotaType, line: valuesOf }: Signal<'client'>,
  { client, user, broker }: SeriesFilter,
): Promise<Found> {
  const clients = await loadClients(scope, { clientId: client, user, quotaType });
  const wanted: ClientSeries[] = [];
  let [seriesCount, omitted] = [0, 0];
  for (const row of clients) {
    const brokers = row.measuredOn.filter((id) => id === (broker ?? id)).length;
    if (brokers === 0) continue;
    const count = valuesOf === 'limit' ? 1 : brokers;
    if (seriesCount < MOST_SERIES)
      wanted.push({ clientId: row.clientId, user: row.user, quotaType });
    else omitted += count;
    seriesCount += count;
  }
  const found = await scope.store.clientSeries(scope.cluster.id, scope.range, {
    // A limit needs only the time axis.
    series: valuesOf === 'limit' ? [] : wanted,
  });
  const lines =
    valuesOf === 'limit'
      ? (await loadClientHistories(scope, wanted, found)).map(({ identity, limit }) => ({
          labels: labelsOf(identity),
          values: limit,
        }))
      : found.lines.filter(isOn(broker)).map((line) => ({
          labels: { ...labelsOf(line), broker: line.brokerId },
          values: valuesOf(line),
        }));
  return { ...found, lines, omitted };
}

async function topicLines(
  { store, cluster, range }: ClusterScope,
  signal: Signal<'topic'>,
  { topic = '', broker }: SeriesFilter,
): Promise<Found> {
  const found = await store.topicSeries(cluster.id, range, { topic });
  const lines = found.lines.filter(isOn(broker)).map((line) => ({
    labels: { topic, broker: line.brokerId },
    values: signal.line(line),
  }));
  return { ...found, lines };
}

async function partitionLines(
  { store, cluster, range }: ClusterScope,
  { topic = '', partition }: SeriesFilter,
): Promise<Found> {
  const states = await store.partitionsDuring(cluster.id, range, { topics: [topic] });
  const all = uniq(states.map((state) => state.partition))
    .filter((each) => each === (partition ?? each))
    .sort((a, b) => a - b);
  const partitions = all.slice(0, MOST_SERIES);
  const found = await store.partitionRateSeries(cluster.id, range, { topic, partitions });
  const lines = found.lines.map((line) => ({
    labels: { topic, partition: line.partition },
    values: line.recordsPerSec,
  }));
  return { ...found, lines, omitted: all.length - partitions.length };
}

async function groupLines(
  { store, cluster, range }: ClusterScope,
  signal: Signal<'group'>,
  { group: groupId = '', topic }: SeriesFilter,
): Promise<Found> {
  const found = await store.groupLagSeries(cluster.id, range, { groupId, topic });
  const lines = found.lines.map((line) => ({
    labels: { group: groupId, topic: line.topic },
    values: signal.line(line),
  }));
  return { ...found, lines };
}

function linesOf(scope: ClusterScope, signal: Signal, filter: SeriesFilter): Promise<Found> {
  switch (signal.scope) {
    case 'broker':
      return brokerLines(scope, signal, filter);
    case 'volume':
      return volumeLines(scope, signal, filter);
    case 'client':
      return clientLines(scope, signal, filter);
    case 'topic':
      return topicLines(scope, signal, filter);
    case 'partition':
      return partitionLines(scope, filter);
    case 'group':
      return groupLines(scope, signal, filter);
  }
}

/** The points of one signal, as its charts have them. */
export async function loadSeries(scope: ClusterScope, name: string, filter: SeriesFilter) {
  const signal = signalNamed(name);
  checkFilter(signal, filter);
  const { times, stepMs, lines, omitted = 0 } = await linesOf(scope, signal, filter);
  return {
    stepSeconds: stepMs / SECOND_MS,
    series: lines.slice(0, MOST_SERIES).map(({ labels, values }) => ({
      labels: Object.fromEntries(
        Object.entries(labels).flatMap(([key, value]) =>
          value === null ? [] : [[key, String(value)]],
        ),
      ),
      unit: signal.unit,
      points: times.map((time, step): [number, number | null] => [time, values[step] ?? null]),
    })),
    omittedSeries: omitted + Math.max(0, lines.length - MOST_SERIES),
  };
}
