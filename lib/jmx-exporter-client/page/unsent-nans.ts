import type { Column } from '@/lib/model/readings';
import type { Tags } from '@/lib/model/scrape';
import { DELAYS } from '../metrics';
import type { PageReadings } from './page-readings';

const keyOf = ({ user, clientId, listener }: Tags) => JSON.stringify([user, clientId, listener]);

/** The delays, and NaN for each bean that has only its other figure. */
export function withNans(delays: Column | undefined, besides: Column): Column {
  const { tags = [], values = [] } = delays ?? {};
  const sent = new Set(tags.map(keyOf));
  const unsent =
    sent.size > 0 ? besides.tags.filter((each) => !sent.has(keyOf(each))) : besides.tags;
  const all = new Float64Array(tags.length + unsent.length).fill(NaN);
  all.set(values);
  return { tags: tags.concat(unsent), values: all };
}

/**
 * Kafka gives NaN for "no delay", and OpenTelemetry sends no NaN. The rules that we print for it
 * export both figures of such a bean, so where only the other one came, this puts the NaN back.
 */
export function restoreUnsentNans({ columns, used }: PageReadings): void {
  for (const { delay, beside } of DELAYS) {
    const [parts, besides] = [used.get(beside), columns.get(beside)];
    if (!besides || !parts?.[0]?.family.name.startsWith('brakelight')) continue;
    columns.set(delay, withNans(columns.get(delay), besides));
    if (!used.has(delay)) used.set(delay, parts);
  }
}
