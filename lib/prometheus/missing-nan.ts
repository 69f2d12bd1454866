import { DELAYS, QUOTA_SENSORS } from '@/lib/jmx-exporter-client/metrics';
import type { Metric } from '@/lib/model/mbeans';
import type { Reading, Scrape, Tags } from '@/lib/model/scrape';

/** What shows that requests are held back, where no client's delay does. */
const WITNESS_OF: Partial<Record<Metric, Metric>> = {
  produceThrottleTime: 'produceMuted',
  fetchThrottleTime: 'fetchMuted',
  requestThrottleTime: 'requestMuted',
};
const CONCERNED = new Set(
  DELAYS.flatMap(({ delay, beside }) => [delay, beside, WITNESS_OF[delay]]),
);

const keyOf = ({ user, clientId, listener }: Tags) => `${user}\n${clientId}\n${listener}`;

type Found = Pick<Scrape, 'dialect' | 'readings' | 'dropped' | 'unproven'>;

/**
 * Kafka says "not throttled" with NaN, which VictoriaMetrics does not store. This puts it back, for
 * one cluster, wherever a delay would show if there were one.
 */
export function createNanRestorer() {
  const seen = new Set<Metric>();
  /** Requests were held back and no client's delay showed, so it may not be stored at all. */
  const hidden = new Set<Metric>();

  return <T extends Found>(found: T, mayDropDelays: boolean): T => {
    const byMetric = new Map<Metric | undefined, Reading[]>();
    // Without a count of muted connections, the broker's own delays tell of one that is not stored.
    const brokersDelays: Reading[] = [];
    for (const reading of found.readings) {
      const { metric, tags } = reading;
      if (metric === 'requestTimeP99' && tags.phase === 'Throttle') brokersDelays.push(reading);
      if (!CONCERNED.has(metric)) continue;
      const list = byMetric.get(reading.metric) ?? [];
      byMetric.set(reading.metric, list);
      list.push(reading);
    }
    for (const { delay } of DELAYS) if (byMetric.has(delay)) seen.add(delay);
    const namesDelayed = QUOTA_SENSORS.some(({ throttle }) => seen.has(throttle));
    if (brokersDelays.some(({ value }) => value) && !namesDelayed)
      for (const { throttle } of QUOTA_SENSORS) hidden.add(throttle);
    // Rule files take both attributes of such an MBean with one pattern, but relabelling may part them.
    const comeInPairs =
      !mayDropDelays &&
      (namesDelayed || brokersDelays.length > 0 || found.dialect === 'brakelight');
    const restored: Metric[] = [];
    const added = DELAYS.flatMap(({ delay, beside }): Reading[] => {
      const witness = WITNESS_OF[delay];
      const [delays = [], besides = [], [muted] = []] = [delay, beside, witness].map((metric) =>
        byMetric.get(metric),
      );
      if (namesDelayed && !muted?.value) hidden.delete(delay);
      if (delays.length === 0 && muted?.value) hidden.add(delay);
      const wouldShow = seen.has(delay) || (!hidden.has(delay) && (muted || comeInPairs));
      if (!wouldShow || found.dropped.includes(beside)) return [];
      if (besides.length > 0) restored.push(delay);
      const present = new Set(delays.map(({ tags }) => keyOf(tags)));
      return besides
        .filter(({ tags }) => !present.has(keyOf(tags)))
        .map(({ tags }) => ({ metric: delay, tags, value: null }));
    });
    const isGap = (metric: Metric) => !restored.includes(metric);
    return {
      ...found,
      readings: found.readings.concat(added),
      dropped: found.dropped.filter(isGap),
      unproven: found.unproven?.filter(isGap),
    };
  };
}
