import { nextThrottleState, type ThrottleState } from '@/lib/analysis/throttle-activity';
import { QUOTA_SENSORS } from '@/lib/jmx-exporter-client/metrics';
import type { Metric } from '@/lib/model/mbeans';
import type { ClientSeries, Quota, QuotaType } from '@/lib/model/quota';
import { ifPossible, type Readings } from '@/lib/model/readings';
import type { ClientSample } from '@/lib/model/samples';
import type { Tags } from '@/lib/model/scrape';
import { ifValid, mostOf } from '@/lib/model/signal-row';
import { QUOTA_ROWS } from '@/lib/model/signals';
import { groupQuietClients } from './quiet-clients';
import { clientKey } from '@/lib/scraping/readings';

export interface ClientScrape {
  readings: Readings;
  dropped: Metric[];
  monotonicMs: number;
  /** The same process was read on the poll before. */
  watched: boolean;
  limitOf: (series: ClientSeries) => Quota | null;
}

/** A sensor with no tags at all belongs to the clients whose id is empty. */
const sampleOf = (quotaType: QuotaType, tags: Tags, usage: number | null): ClientSample => ({
  quotaType,
  user: tags.user ?? null,
  clientId: tags.clientId ?? (tags.user === undefined ? '' : null),
  usage,
  throttleMs: 0,
  grouped: false,
});

/** One node's clients. Only those with a throttle time are remembered, so churning ids cost nothing. */
export function createClientSampler(mostSeries: number): (scrape: ClientScrape) => ClientSample[] {
  let states = new Map<string, ThrottleState>();

  return ({ readings, dropped, monotonicMs, watched, limitOf }) => {
    const earlier = states;
    states = new Map();
    const samples: ClientSample[] = [];
    const delayed = new Set<ClientSample>();

    function judge(sample: ClientSample, tags: Tags, throttleMs: number) {
      const { quotaType, usage } = sample;
      const key = quotaType + clientKey(tags);
      delayed.add(sample);
      if (ifValid({ unit: 'ms' }, throttleMs) === null) {
        sample.throttleMs = null;
        const known = earlier.get(key);
        if (known) states.set(key, known);
        return;
      }
      const limit = limitOf(sample)?.value ?? null;
      const reading = { quotaType, monotonicMs, throttleMs, usage, limit, watched };
      const state = nextThrottleState(earlier.get(key) ?? null, reading);
      states.set(key, state);
      if (state.active) sample.throttleMs = throttleMs;
    }

    for (const { quotaType, usage: usageMetric, throttle: throttleMetric } of QUOTA_SENSORS) {
      const usages = readings.column(usageMetric);
      const times = readings.column(throttleMetric);
      const delays = new Map<string, { tags: Tags; throttleMs: number }>();
      for (let index = 0; index < times.tags.length; index++) {
        const value = times.values[index] as number;
        const tags = times.tags[index] as Tags;
        if (value) delays.set(clientKey(tags), { tags, throttleMs: ifPossible(value) });
        else if (usages.tags.length === 0) samples.push(sampleOf(quotaType, tags, null));
      }
      // Most clients are calm, and this spares making a key for each.
      const delayedIds = new Set(Array.from(delays.values(), ({ tags }) => tags.clientId));
      const isBlind = dropped.includes(throttleMetric);
      const most = mostOf(QUOTA_ROWS[quotaType]);
      for (let index = 0; index < usages.tags.length; index++) {
        const tags = usages.tags[index] as Tags;
        const usage = usages.values[index] as number;
        const sample = sampleOf(quotaType, tags, usage >= 0 && usage <= most ? usage : null);
        samples.push(sample);
        if (isBlind) sample.throttleMs = null;
        const delay =
          delays.size > 0 && delayedIds.has(tags.clientId) && delays.get(clientKey(tags));
        if (!delay) continue;
        judge(sample, tags, delay.throttleMs);
        delays.delete(clientKey(tags));
      }
      for (const { tags, throttleMs } of delays.values()) {
        const sample = sampleOf(quotaType, tags, null);
        samples.push(sample);
        judge(sample, tags, throttleMs);
      }
    }
    return samples.length > mostSeries ? groupQuietClients(samples, delayed, mostSeries) : samples;
  };
}
