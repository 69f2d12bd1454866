import type { Values } from '@/lib/model/history';
import type { TimeRange } from '@/lib/model/time-range';
import { acrossBrokers, usageOf, type ClusterHistory } from './broker-history';
import { localTime, WEEKDAYS } from './calendar';

export interface HeatMap {
  title: string;
  unit: 'bytesPerSec' | 'share';
  /** The minute at which the stored hours start: 30 in India. */
  minute: number;
  /** Hourly means, by weekday from Monday, then by hour of the reader's clock. */
  cells: Values[];
}

export function heatMaps(hourly: ClusterHistory, week: TimeRange, zone: string): HeatMap[] {
  const places = hourly.times.flatMap((at, bucket) =>
    at >= week.from && at < week.to ? { bucket, time: localTime(at, zone) } : [],
  );
  function layOut(title: string, unit: HeatMap['unit'], values: Values): HeatMap {
    const cells = WEEKDAYS.map(() => new Array<number | null>(24).fill(null));
    for (const { bucket, time } of places) {
      const [row, value] = [cells[time.weekday - 1], values[bucket]];
      // When the clocks change, two hours share a cell.
      if (row && value != null) row[time.hour] = Math.max(row[time.hour] ?? 0, value);
    }
    return { title, unit, minute: places.at(-1)?.time.minute ?? 0, cells };
  }
  const bytesIn = acrossBrokers(hourly, (read) => read('bytesInPerSec'));
  const handlers = acrossBrokers(
    hourly,
    (read) => usageOf('handlers', read),
    (all) => Math.max(...all),
  );
  return [
    layOut('Bytes in from clients, all brokers', 'bytesPerSec', bytesIn),
    layOut('Handler use, busiest broker', 'share', handlers),
  ];
}
