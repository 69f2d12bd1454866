import { packValues, writeBlock } from '@/e2e/bench/tsdb/block';
import { DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS, type TimeRange } from '@/lib/model/time-range';

export const SCRAPE_MS = MINUTE_MS;
const PER_CHUNK = HOUR_MS / SCRAPE_MS;

type Series = [name: string, own: Record<string, string>, valueAt: (at: number) => number];

/** Traffic doubles in ten days, and the handlers grow busier with it. */
function seriesOf(from: number, throttled: Record<string, TimeRange[]>): Series[] {
  const seconds = (at: number) => (at - from + DAY_MS) / SECOND_MS;
  const load = (at: number) => seconds(at) * (1 + (seconds(at) * SECOND_MS) / (20 * DAY_MS));
  const clients = Object.entries(throttled).flatMap(([client_id, times]): Series[] => {
    const isHeld = (at: number) => times.some((time) => time.from <= at && at < time.to);
    return [
      ['produce_byte_rate', { client_id }, (at) => (isHeld(at) ? 1e6 : 1e5) + (at % 997)],
      ['produce_throttle_time', { client_id }, (at) => (isHeld(at) ? 250 + (at % 7) : NaN)],
    ];
  });
  const idleNanos = (at: number) => Math.round(1e9 * (seconds(at) - 0.2 * load(at)));
  return [
    ['runtime_starttime', {}, () => from - DAY_MS],
    ['kafkarequesthandlerpool_requesthandleravgidlepercent_count', {}, idleNanos],
    ['brokertopicmetrics_bytesinpersec_count', {}, (at) => Math.round(1e6 * load(at))],
    [
      'brokertopicmetrics_bytesinpersec_count',
      { topic: 'orders' },
      (at) => Math.round(1e6 * load(at)),
    ],
    ['replicamanager_partitioncount_value', {}, () => 12],
    ['replicamanager_underreplicatedpartitions_value', {}, () => 0],
    ...clients,
  ];
}

/** Whole hours of two brokers' scrapes, in which each client is throttled at its times. */
export const longHistory =
  ({ from, to }: TimeRange, throttled: Record<string, TimeRange[]>) =>
  (dataDir: string): void => {
    const series = [1, 2].flatMap((broker) => {
      const firstAt = from + broker * 20 * SECOND_MS;
      const own = seriesOf(from + broker, throttled).map(([name, labels, valueAt]): Series => [
        `brakelight_${name}`,
        labels,
        valueAt,
      ]);
      return [...own, ['up', {}, () => 1] as Series].map(([name, labels, valueAt]) => ({
        labels: { ...labels, __name__: name, job: 'kafka', instance: `kafka-${broker}:7071` },
        firstAt,
        chunks: Array.from({ length: Math.ceil((to - from) / HOUR_MS) }, (_, hour) => {
          const values = Float64Array.from({ length: PER_CHUNK }, (_value, scrape) =>
            valueAt(firstAt + hour * HOUR_MS + scrape * SCRAPE_MS),
          );
          return packValues(values, SCRAPE_MS);
        }),
      }));
    });
    writeBlock(dataDir, series, { stepMs: SCRAPE_MS, perChunk: PER_CHUNK });
  };
