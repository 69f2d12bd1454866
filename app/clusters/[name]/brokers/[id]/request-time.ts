import { hasData, type ChartLine } from '@/app/_components/chart/chart-line';
import { seriesColor } from '@/app/_components/chart/colors';
import { brokerChart } from '@/app/_components/chart/signal-charts';
import type { Chart } from '@/app/_components/chart/time-chart';
import { PHASE_LABELS, REQUEST_LABELS } from '@/lib/model/requests';
import {
  requestTimeSignal,
  TIME_STATISTICS,
  type BrokerSignal,
  type TimeStatistic,
} from '@/lib/model/broker-signals';
import type { BrokerLine, TimeSeries } from '@/lib/model/history';
import { REQUEST_PHASES, type RequestType } from '@/lib/model/requests';
import type { Thresholds } from '@/lib/model/thresholds';

const PARTS = ['RequestQueue', 'Local', 'Remote', 'ResponseQueue', 'ResponseSend'] as const;
const STATISTIC_LABELS = { Mean: 'Mean', P50: 'Median', P99: 'p99' };

export const requestTimeSignals = (request: RequestType): BrokerSignal[] => [
  'mutedConnections',
  ...REQUEST_PHASES.flatMap((phase) =>
    TIME_STATISTICS.map((statistic) => requestTimeSignal(request, phase, statistic)),
  ),
];

/** Of one broker. Means add up, so they are stacked. Percentiles do not, so they are lines. */
export function requestTimeCharts(
  request: RequestType,
  series: TimeSeries<BrokerLine>,
  thresholds: Thresholds,
): Chart[] {
  const { times, stepMs } = series;
  const line = (signal: BrokerSignal, style: Omit<ChartLine, 'values'>): ChartLine[] =>
    series.lines
      .filter((each) => each.signal === signal)
      .map((each) => ({
        ...style,
        values: signal.endsWith('P99Ms') ? each.highest : each.values,
        extremes: each.highest,
      }));
  const split = (statistic: TimeStatistic): ChartLine[] => [
    ...PARTS.flatMap((phase, index) =>
      line(requestTimeSignal(request, phase, statistic), {
        label: PHASE_LABELS[phase],
        color: seriesColor(index),
        kind: statistic === 'Mean' ? 'area' : 'line',
      }),
    ),
    ...line(requestTimeSignal(request, 'Total', statistic), {
      label: 'Total',
      color: 'var(--color-muted)',
      kind: 'dashed',
    }),
  ];
  const typical = hasData(line(requestTimeSignal(request, 'Total', 'Mean'), { label: 'Total' }))
    ? 'Mean'
    : 'P50';
  const source = (name: string) =>
    `kafka.network:type=RequestMetrics,name=${name}TimeMs,request=${request}`;
  const shared = {
    unit: 'ms' as const,
    times,
    stepMs,
    source: [...PARTS, 'Total'].map(source).join('\n'),
    empty: `No ${REQUEST_LABELS[request].toLowerCase()} request was timed on this broker in this range. Try a longer one, or see Setup.`,
  };
  return [
    {
      ...shared,
      title: `${STATISTIC_LABELS[typical]} time`,
      hint: typical === 'Mean' ? 'stacked' : 'percentiles do not add up, and no means were exposed',
      lines: split(typical),
    },
    {
      ...shared,
      title: 'p99 time',
      hint: 'the broker’s own, over about five minutes',
      lines: split('P99'),
    },
    {
      ...shared,
      title: 'Throttle time',
      hint: 'on top of the total: a throttling broker looks fast',
      source: source('Throttle'),
      lines: (['Mean', 'P99'] as const).flatMap((statistic) =>
        line(requestTimeSignal(request, 'Throttle', statistic), {
          label: STATISTIC_LABELS[statistic],
          kind: statistic === 'Mean' ? 'line' : 'dashed',
        }),
      ),
    },
    brokerChart('mutedConnections', series, thresholds),
  ];
}
