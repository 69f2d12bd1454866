import type { Poll } from '@/lib/causes/cause';
import type { BlindSpot } from '@/lib/model/finding';
import { describeOneMinuteRates } from '@/lib/model/one-minute-rates';
import { named } from '@/lib/text/named';
import { say } from '@/lib/text/words';

/** The checks are made, but on figures that are late and smoothed, which every answer should say. */
export function laggingRates(poll: Poll): BlindSpot[] {
  const lagging = poll.brokers.filter(({ now }) => now.oneMinuteRates);
  if (lagging.length === 0) return [];
  const brokers = lagging.map(({ id }) => id);
  const figures = describeOneMinuteRates(lagging.flatMap(({ now }) => now.oneMinuteRates ?? []));
  const summary = say`The exporter of ${named.brokers(brokers)} gives ${figures}.`;
  return [{ kind: 'one-minute-rates', summary, brokers, essential: false }];
}
