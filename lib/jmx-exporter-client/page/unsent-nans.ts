import type { Metric } from '@/lib/model/mbeans';
import { DELAYS } from '../metrics';
import type { PageReadings } from './page-readings';

/**
 * Kafka gives NaN for "no delay", and OpenTelemetry sends no NaN. The rules that we print for it
 * export both figures of such a bean, so where only the other one came, this puts the NaN back.
 */
export function restoreUnsentNans({ readings, used }: PageReadings): void {
  for (const { delay, beside } of DELAYS) {
    const parts = used.get(beside);
    if (!parts?.[0]?.family.name.startsWith('brakelight')) continue;
    const tagsOf = (wanted: Metric) =>
      readings.filter(({ metric }) => metric === wanted).map(({ tags }) => tags);
    const sent = new Set(tagsOf(delay).map((tags) => JSON.stringify(tags)));
    for (const tags of tagsOf(beside)) {
      if (!sent.has(JSON.stringify(tags))) readings.push({ metric: delay, tags, value: null });
    }
    if (!used.has(delay)) used.set(delay, parts);
  }
}
