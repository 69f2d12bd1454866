import { whyNoForecast } from '@/lib/analysis/capacity/blind-spots';
import type { BrokerForecast } from '@/lib/analysis/capacity/broker-forecasts';
import { busy } from '@/lib/analysis/capacity/broker-history';
import type { Peaks } from '@/lib/analysis/capacity/broker-peaks';
import { formatUse, RESOURCE_SPECS } from '@/lib/analysis/capacity/resources';
import type { Review } from '@/lib/analysis/capacity/review';
import {
  describeOutlook,
  formatDueDate,
  formatWeeklyChange,
} from '@/lib/analysis/capacity/wording';
import { formatByteRate, formatBytes, formatNumber, formatShare } from '@/lib/model/units';
import { brokerCell, figure, NOT_MEASURED, type Cell, type ReviewTable } from './table';

const PEAK_COLUMNS: [string, (peaks: Peaks) => number | null, (value: number) => string][] = [
  ['In, clients', (peaks) => peaks.peakBytesInPerSec, formatByteRate],
  ['In, total', (peaks) => peaks.peakBytesInWithReplicationPerSec, formatByteRate],
  ['Out, clients', (peaks) => peaks.peakBytesOutPerSec, formatByteRate],
  ['Out, total', (peaks) => peaks.peakBytesOutWithReplicationPerSec, formatByteRate],
  ['Handlers', (peaks) => busy(peaks.minHandlerIdle), formatShare],
  ['Network', (peaks) => busy(peaks.minNetworkIdle), formatShare],
  ['CPU', (peaks) => peaks.peakCpuShare, formatShare],
  ['Disk', (peaks) => peaks.diskUsedBytes, formatBytes],
  ['Full', (peaks) => peaks.peakDiskShare, formatShare],
  ['Replicas', (peaks) => peaks.replicas, formatNumber],
  ['Leaders', (peaks) => peaks.leaders, formatNumber],
];

export const peakTable = ({ brokers }: Review): ReviewTable => ({
  id: 'peaks',
  title: 'Peaks against last week',
  noun: 'broker',
  lead: 'The highest that any poll saw, restarts included. Totals include replication. Handlers and network are how busy those threads were.',
  headers: ['Broker', ...PEAK_COLUMNS.map(([header]) => header)],
  rows: brokers.map(({ id, rack, thisWeek, lastWeek }) => [
    { ...brokerCell(id), note: rack === null ? undefined : `rack ${rack}` },
    ...PEAK_COLUMNS.map(([, valueOf, format]): Cell => {
      const before = valueOf(lastWeek);
      return {
        ...figure(valueOf(thisWeek), format),
        note: before === null ? undefined : `was ${format(before)}`,
      };
    }),
  ]),
});

/** Each one that has a date, and for the other resources the broker that is nearest its limit. */
export const notableForecasts = ({ forecasts }: Review): BrokerForecast[] =>
  forecasts.filter(
    (forecast) =>
      forecast.daysLeft !== null ||
      forecast === forecasts.find(({ resource }) => resource === forecast.resource),
  );

function forecastRow(forecast: BrokerForecast, review: Review): Cell[] {
  const { resource, broker, current, limit, daysLeft, outlook } = forecast;
  const format = (value: number) => formatUse(resource, value);
  const showsTrend = forecast.trend && outlook !== 'flat';
  return [
    { text: RESOURCE_SPECS[resource].title },
    brokerCell(broker),
    figure(current, format),
    figure(limit, format),
    { text: showsTrend ? formatWeeklyChange(forecast) : NOT_MEASURED },
    { text: describeOutlook(forecast), tone: outlook === 'reached' ? 'critical' : undefined },
    { text: daysLeft ? formatDueDate(daysLeft, review) : NOT_MEASURED },
  ];
}

export const forecastTable = (review: Review): ReviewTable => ({
  id: 'limits',
  title: 'Days until each limit',
  noun: 'forecast',
  lead:
    whyNoForecast(review) ??
    'From sustained daily peaks, without restarts and reassignments. Every broker with a date is listed, and otherwise the one nearest to the limit. “Now” is the week’s busiest hour, or the latest for disk and replicas.',
  headers: ['Resource', 'Broker', 'Now', 'Limit', 'Trend', 'Days left', 'Most likely on'],
  rows: notableForecasts(review).map((forecast) => forecastRow(forecast, review)),
});
