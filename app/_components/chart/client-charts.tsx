import { nodeLabel } from '@/app/_lib/node-label';
import { QUOTA_ROWS } from '@/lib/model/signals';
import { sourceOf } from '@/lib/model/mbeans';
import type { ClientLine, TimeSeries, Values } from '@/lib/model/history';
import { clientSeriesKey, QUOTA_KEYS, type ClientSeries } from '@/lib/model/quota';
import type { Words } from '@/lib/model/words';
import { say } from '@/lib/text/words';
import type { ChartLine } from './chart-line';
import { TimeChart } from './time-chart';

interface ClientChartsProps {
  identity: ClientSeries;
  series: TimeSeries<ClientLine>;
  /** The limit in force at each of the series' times. */
  limit: Values;
  /** Whose they are, where the page does not say. */
  owner?: Words;
}

/** Two charts for a `chart-grid`: usage against the limit, and throttle time, each per broker. */
export function ClientCharts({
  identity,
  series: { times, stepMs, lines },
  limit,
  owner,
}: ClientChartsProps) {
  const { title, unit, usage, throttle } = QUOTA_ROWS[identity.quotaType];
  const own = lines.filter((line) => clientSeriesKey(line) === clientSeriesKey(identity));
  const perBroker = (field: 'usage' | 'peakThrottleMs'): ChartLine[] =>
    own.map((line) => ({
      label: nodeLabel(line),
      brokerId: line.brokerId,
      values: line[field],
    }));
  const limits: ChartLine[] = limit.some((value) => value !== null)
    ? [{ label: 'Limit', kind: 'limit', values: limit }]
    : [];
  const suffix = owner ? say` of ${owner}` : '';
  return (
    <>
      <TimeChart
        title={say`${title}${suffix}`}
        hint={
          limits.length
            ? `per broker, against ${QUOTA_KEYS[identity.quotaType]}`
            : 'no limit is known to apply'
        }
        unit={unit}
        times={times}
        stepMs={stepMs}
        lines={[...perBroker('usage'), ...limits]}
        source={`${sourceOf(usage)}\nDescribeClientQuotas`}
      />
      <TimeChart
        title={say`Throttle time${suffix}`}
        hint={`${identity.quotaType} quota; any delay counts, however small`}
        unit="ms"
        times={times}
        stepMs={stepMs}
        lines={perBroker('peakThrottleMs')}
        source={sourceOf(throttle)}
      />
    </>
  );
}
