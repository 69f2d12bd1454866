import { DELAYS, QUOTA_SENSORS } from '@/lib/jmx-exporter-client/metrics';
import { withNans } from '@/lib/jmx-exporter-client/page/unsent-nans';
import type { Metric } from '@/lib/model/mbeans';
import { type Indexed, Readings } from '@/lib/model/readings';

/** What shows that requests are held back, where no client's delay does. */
const WITNESS_OF: Partial<Record<Metric, Metric>> = {
  produceThrottleTime: 'produceMuted',
  fetchThrottleTime: 'fetchMuted',
  requestThrottleTime: 'requestMuted',
};

type Found = Pick<Indexed, 'dialect' | 'readings' | 'dropped' | 'unproven'>;

/**
 * Kafka says "not throttled" with NaN, which VictoriaMetrics does not store. This puts it back, for
 * one cluster, wherever a delay would show if there were one.
 */
export function createNanRestorer() {
  const seen = new Set<Metric>();
  /** Requests were held back and no client's delay showed, so it may not be stored at all. */
  const hidden = new Set<Metric>();

  return <T extends Found>(found: T, mayDropDelays: boolean): T => {
    const { readings } = found;
    // Without a count of muted connections, the broker's own delays tell of one that is not stored.
    const p99s = readings.column('requestTimeP99');
    const brokersDelays = p99s.values.filter((_, index) => p99s.tags[index]?.phase === 'Throttle');
    for (const { delay } of DELAYS) if (readings.has(delay)) seen.add(delay);
    const namesDelayed = QUOTA_SENSORS.some(({ throttle }) => seen.has(throttle));
    if (brokersDelays.some(Boolean) && !namesDelayed)
      for (const { throttle } of QUOTA_SENSORS) hidden.add(throttle);
    // Rule files take both attributes of such an MBean with one pattern, but relabelling may part them.
    const comeInPairs =
      !mayDropDelays &&
      (namesDelayed || brokersDelays.length > 0 || found.dialect === 'brakelight');
    const restored: Metric[] = [];
    const columns = new Map(readings.columns);
    for (const { delay, beside } of DELAYS) {
      const witness = WITNESS_OF[delay];
      const muted = witness && readings.column(witness).values[0];
      if (namesDelayed && !muted) hidden.delete(delay);
      if (!readings.has(delay) && muted) hidden.add(delay);
      const wouldShow =
        seen.has(delay) || (!hidden.has(delay) && (muted !== undefined || comeInPairs));
      if (!wouldShow || found.dropped.includes(beside) || !readings.has(beside)) continue;
      restored.push(delay);
      columns.set(delay, withNans(readings.column(delay), readings.column(beside)));
    }
    const isGap = (metric: Metric) => !restored.includes(metric);
    return {
      ...found,
      readings: new Readings(columns),
      dropped: found.dropped.filter(isGap),
      unproven: found.unproven?.filter(isGap),
    };
  };
}
