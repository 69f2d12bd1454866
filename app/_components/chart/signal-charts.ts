// What each kind of series looks like as a chart.
import { capitalize } from 'es-toolkit';
import { nodeLabel } from '@/app/_lib/node-label';
import { SIGNAL_DESCRIPTIONS } from '@/app/_lib/signal-descriptions';
import { BROKER_ROWS, type BrokerSignal } from '@/lib/model/broker-signals';
import type {
  BrokerLine,
  ClientLine,
  GroupLagLine,
  NodeLine,
  TimeSeries,
  TopicLine,
  Values,
} from '@/lib/model/history';
import { sourceOf } from '@/lib/model/mbeans';
import { clientSeriesKey, QUOTA_KEYS, type ClientSeries } from '@/lib/model/quota';
import { sourceOfSignal } from '@/lib/model/signal-row';
import { GROUP_ROWS, QUOTA_ROWS, TOPIC_ROWS } from '@/lib/model/signals';
import type { Thresholds } from '@/lib/model/thresholds';
import { MINUTE_MS } from '@/lib/model/time-range';
import { formatDuration } from '@/lib/model/units';
import { isWithheld, withheldAs } from '@/lib/model/withheld';
import type { Words } from '@/lib/model/words';
import { say } from '@/lib/text/words';
import type { ChartLine } from './chart-line';
import type { Chart } from './time-chart';

const THRESHOLD_OF: Partial<Record<BrokerSignal, keyof Thresholds>> = {
  handlerIdle: 'handlerIdle',
  networkIdle: 'networkIdle',
  busiestListenerIdle: 'networkIdle',
  gcTimeShare: 'gcTimeShare',
  produceLocalMeanMs: 'storageMeanMs',
  produceLocalP99Ms: 'storageTailMs',
  produceRemoteMeanMs: 'replicationWaitMs',
};

/** Amounts of work, of which no steady level is bad in itself. */
const AMOUNTS: BrokerSignal[] = [
  'bytesInPerSec',
  'bytesOutPerSec',
  'replicationBytesInPerSec',
  'replicationBytesOutPerSec',
  'requestsPerSec',
  'leaderCount',
  'diskUsedBytes',
];

const HINTS: Partial<Record<BrokerSignal, string>> = {
  fetchConsumerTotalP99Ms: 'includes waiting for new records, so high is often normal',
};

interface Whose {
  /** Where the page does not say. */
  owner?: Words;
  /** The brokers that a finding names. */
  culprits?: number[];
}

const titled = (title: string, owner?: Words) => (owner ? say`${title} of ${owner}` : title);

const ofNode = (line: NodeLine, culprits: number[] = []) => ({
  label: nodeLabel(line),
  brokerId: line.brokerId,
  named: culprits.includes(line.brokerId),
});

/** A short step holds a sample or two, which is not worth saying. */
const inEachStep = (statistic: string, stepMs: number) =>
  stepMs >= MINUTE_MS ? `${statistic} in each ${formatDuration(stepMs)}` : undefined;

/** One signal, with a line for each broker and the threshold that the diagnosis holds it against. */
export function brokerChart(
  signal: BrokerSignal,
  { times, stepMs, lines }: TimeSeries<BrokerLine>,
  thresholds: Thresholds,
  { culprits }: Whose = {},
): Chart {
  const { worst, countsEvents } = BROKER_ROWS[signal];
  const level = THRESHOLD_OF[signal];
  // A broker that has lost its leaders is the news.
  const bad = worst === 'lowest' || signal === 'leaderCount' ? 'low' : 'high';
  return {
    ...SIGNAL_DESCRIPTIONS[signal],
    hint: HINTS[signal] ?? inEachStep(countsEvents ? 'total' : (worst ?? 'mean'), stepMs),
    times,
    stepMs,
    bad,
    foldsFlat: AMOUNTS.includes(signal) ? 'at-any-level' : undefined,
    threshold: level && { label: 'Threshold', value: thresholds[level] },
    lines: lines
      .filter((line) => line.signal === signal)
      .map((line) => ({
        ...ofNode(line, culprits),
        kind: countsEvents ? 'bar' : 'line',
        values: line[worst ?? 'values'],
        extremes: bad === 'low' ? line.lowest : line.highest,
      })),
  };
}

export interface ClientHistory {
  identity: ClientSeries;
  series: TimeSeries<ClientLine>;
  /** The limit in force at each of the series' times. */
  limit: Values;
}

/** Usage against the limit, and throttle time, each per broker. */
export function clientCharts(
  { identity, series: { times, stepMs, lines }, limit }: ClientHistory,
  { owner, culprits }: Whose = {},
): { usage: Chart; throttle: Chart } {
  const { title, unit, usage, throttle } = QUOTA_ROWS[identity.quotaType];
  const own = lines.filter((line) => clientSeriesKey(line) === clientSeriesKey(identity));
  const limits: ChartLine[] = limit.some((value) => value !== null)
    ? [{ label: 'Limit', kind: 'limit', values: limit }]
    : [];
  const perBroker = own.map((line) => ({
    ...ofNode(line, culprits),
    values: line.usage,
    extremes: line.peakUsage,
  }));
  return {
    usage: {
      title: titled(title, owner),
      hint: limits.length
        ? `per broker, against ${QUOTA_KEYS[identity.quotaType]}`
        : 'no limit is known to apply',
      unit,
      times,
      stepMs,
      // How much of its limit a client takes is the question, however steady it is.
      foldsFlat: perBroker.some(({ values }) => values.some(Boolean)) ? 'never' : undefined,
      lines: [...perBroker, ...limits],
      source: `${sourceOf(usage)}\nDescribeClientQuotas`,
    },
    throttle: {
      title: titled(`${capitalize(identity.quotaType)} throttle time`, owner),
      hint: 'any delay counts, however small',
      unit: 'ms',
      times,
      stepMs,
      lines: own.map((line) => ({ ...ofNode(line, culprits), values: line.peakThrottleMs })),
      source: sourceOf(throttle),
    },
  };
}

const TOPIC_NOTES: Partial<Record<keyof typeof TOPIC_ROWS, Partial<Chart>>> = {
  topicBytesOutPerSec: { hint: 'to consumers' },
  topicRecordsPerBatch: { bad: 'low', empty: 'No batch was seen in this range.' },
};

export function topicChart(
  signal: keyof typeof TOPIC_ROWS,
  { times, stepMs, lines }: TimeSeries<TopicLine>,
  { owner, culprits }: Whose = {},
): Chart {
  const row = TOPIC_ROWS[signal];
  return {
    title: titled(row.title, owner),
    hint: inEachStep('mean', stepMs),
    unit: row.unit,
    source: sourceOfSignal(row),
    times,
    stepMs,
    onlyMeans: true,
    lines: lines.map((line) => ({ ...ofNode(line, culprits), values: row.line(line) })),
    ...TOPIC_NOTES[signal],
  };
}

const GROUP_NOTES: Record<keyof typeof GROUP_ROWS, Partial<Chart>> = {
  lagRecords: { hint: 'records, over all partitions' },
  lagSeconds: {
    hint: 'estimated, on the worst partition',
    empty:
      'The unread records cannot be dated: nothing was written to the topic while it was watched.',
  },
  consumedPerSec: { bad: 'low', onlyMeans: true },
};

/** A line for each topic that the group reads. `topic` is the one that a finding names. */
export function groupChart(
  signal: keyof typeof GROUP_ROWS,
  { times, stepMs, lines }: TimeSeries<GroupLagLine>,
  { owner, topic }: Whose & { topic?: string } = {},
): Chart {
  const row = GROUP_ROWS[signal];
  return {
    title: owner ? say`${row.title}, ${owner}` : row.title,
    unit: row.unit,
    source: sourceOfSignal(row),
    times,
    stepMs,
    lines: lines.map((line, index) => ({
      // Lines are told apart by their labels, so those of others' topics are numbered.
      label: isWithheld(line.topic)
        ? `${withheldAs('topic', line.topic)} (line ${index + 1})`
        : line.topic,
      named: line.topic === topic,
      values: row.line(line),
    })),
    ...GROUP_NOTES[signal],
  };
}
