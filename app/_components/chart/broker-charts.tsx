import { nodeLabel } from '@/app/_lib/node-label';
import { SIGNAL_DESCRIPTIONS } from '@/app/_lib/signal-descriptions';
import { BROKER_ROWS, type BrokerSignal } from '@/lib/model/broker-signals';
import type { BrokerLine, TimeSeries } from '@/lib/model/history';
import type { Thresholds } from '@/lib/model/thresholds';
import { MINUTE_MS } from '@/lib/model/time-range';
import { formatDuration } from '@/lib/model/units';
import { TimeChart } from './time-chart';

const THRESHOLD_OF: Partial<Record<BrokerSignal, keyof Thresholds>> = {
  handlerIdle: 'handlerIdle',
  networkIdle: 'networkIdle',
  busiestListenerIdle: 'networkIdle',
  gcTimeShare: 'gcTimeShare',
  produceLocalMeanMs: 'storageMeanMs',
  produceLocalP99Ms: 'storageTailMs',
  produceRemoteMeanMs: 'replicationWaitMs',
};

export const wasMeasured = (series: TimeSeries<BrokerLine>, signal: BrokerSignal): boolean =>
  series.lines.some(
    (line) => line.signal === signal && line.values.some((value) => value !== null),
  );

interface BrokerChartProps {
  signal: BrokerSignal;
  series: TimeSeries<BrokerLine>;
  thresholds: Thresholds;
  hint?: string;
}

/** One signal, with a line for each broker and the threshold that the diagnosis holds it against. */
export function BrokerChart({
  signal,
  series: { times, stepMs, lines },
  thresholds,
  hint,
}: BrokerChartProps) {
  const { unit, ...description } = SIGNAL_DESCRIPTIONS[signal];
  const { worst: statistic = 'values', countsEvents } = BROKER_ROWS[signal];
  const level = THRESHOLD_OF[signal];
  const kind = countsEvents ? 'bar' : 'line';
  const worst =
    statistic !== 'values' && stepMs >= MINUTE_MS
      ? `${statistic} in each ${formatDuration(stepMs)}`
      : undefined;
  return (
    <TimeChart
      {...description}
      hint={hint ?? worst}
      unit={unit}
      times={times}
      stepMs={stepMs}
      threshold={level && { label: 'Threshold', value: thresholds[level] }}
      lines={lines
        .filter((line) => line.signal === signal)
        .map((line) => ({
          label: nodeLabel(line),
          brokerId: line.brokerId,
          kind,
          values: line[statistic],
        }))}
    />
  );
}
