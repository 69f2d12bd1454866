import { uniq } from 'es-toolkit';
import { CLIENT_METRICS } from '@/lib/jmx-exporter-client/metrics';
import { type Metric, sourceOf } from '@/lib/model/mbeans';
import type { PrometheusHealth } from '@/lib/model/prometheus-health';
import type { FeatureReport } from '@/lib/model/setup-report';
import { formatCount, formatList } from '@/lib/model/units';
import { isOfQuota, keepFix } from '@/lib/prometheus/keep-rule';
import type { AnsweredScrape } from './evidence';

const NAME = 'Series kept by Prometheus';
const MOST_NAMED = 6;

const works = (detail: string): FeatureReport[] => [
  { name: NAME, status: 'works', detail, fixes: [] },
];

/** Says what relabelling takes from Brakelight. `hasGaps`: some feature lacks its series. */
export function relabellingFeature(
  health: PrometheusHealth | undefined,
  brokers: AnsweredScrape[],
  hasGaps: boolean,
): FeatureReport[] {
  const found = health?.problem === null ? health.relabelling : undefined;
  if (!found) return [];
  const { droppedSeries, droppedLabels, siftedLabels } = found;
  const droppedNames = droppedSeries === 0 ? [] : (found.droppedNames ?? []);
  const sifted = droppedSeries === 0 ? [] : siftedLabels;
  const sentences = [
    droppedNames.length > 0 &&
      `Relabelling drops ${formatCount(droppedNames.length, 'metric')} that Brakelight reads: ${formatList(droppedNames, 40)}.`,
    droppedLabels.length > 0 &&
      `Relabelling removes the label ${formatList(droppedLabels)}, so series that differ only in it fall together, and are not read.`,
    sifted.length > 0 &&
      `Relabelling drops series by their ${formatList(sifted)}, and Brakelight cannot see those.`,
  ].filter((sentence) => sentence !== false);
  if (sentences.length > 0) {
    const labels = `Take ${formatList(droppedLabels)} out of the labeldrop rule of the brokers' scrape job, or add it to its labelkeep rule.`;
    const fixes = [
      ...(droppedNames.length + sifted.length > 0 ? [keepFix(found)] : []),
      ...(droppedLabels.length > 0 ? [{ text: labels }] : []),
    ];
    const isRequired = hasGaps || droppedLabels.length > 0 || droppedNames.some(isOfQuota);
    return [
      {
        name: NAME,
        status: isRequired ? 'missing' : 'optional',
        detail: sentences.join(' '),
        fixes,
      },
    ];
  }
  if (droppedSeries === 0) return works('Relabelling drops none of the series.');
  if (found.droppedNames) return works('Relabelling drops no metric that Brakelight reads.');

  // Neither side can be ruled out: the exporter's rules, or Prometheus's.
  const hasClients = brokers.some(({ readings }) =>
    CLIENT_METRICS.some((metric) => readings.has(metric)),
  );
  if (!hasGaps && (hasClients || !droppedSeries || brokers.length === 0)) return [];
  const ofClients: Metric[] = hasClients ? [] : ['produceThrottleTime', 'fetchThrottleTime'];
  const missing = uniq([...ofClients, ...brokers.flatMap(({ dropped }) => dropped)]);
  const drops = droppedSeries
    ? `Of a broker's scrape, ${formatCount(droppedSeries, 'series is', 'series are')} not stored, as when relabelling drops them. This server does not say which.`
    : 'This server does not say whether relabelling drops series.';
  const named = formatList(uniq(missing.map((metric) => sourceOf(metric))), MOST_NAMED);
  const detail = missing.length > 0 ? `${drops} It may be why these are missing: ${named}.` : drops;
  return [
    { name: NAME, status: hasGaps ? 'missing' : 'optional', detail, fixes: [keepFix(found)] },
  ];
}
