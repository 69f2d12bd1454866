import { groupBy } from '@/lib/analysis/group-by';
import type { PrometheusSettings } from '@/lib/model/cluster-settings';
import { formatSelector } from '@/lib/model/label-matcher';
import { MINUTE_MS, type TimeRange } from '@/lib/model/time-range';
import { formatList } from '@/lib/model/units';
import type { Session } from './api';
import { severalClusters } from './cluster-choices';
import { byClusterLabels } from './clusters';
import { findAnchors, findTargets, hasBrokersSeries } from './find-targets';
import { keepFix } from './keep-rule';
import { processesOf } from './processes';
import { PrometheusError } from './prometheus-error';
import { GONE_AFTER_MS } from './rounds';
import type { Server } from './server';

/** What it scrapes now says nothing of an earlier time. */
const RECENT_MS = 10 * MINUTE_MS;

/** Why a survey of the range found no broker. `wasFound`: the cluster was, at another time. */
export async function whyNoBrokers(
  session: Session,
  server: Server,
  settings: PrometheusSettings,
  range: TimeRange,
  { wasFound, hasTargets }: { wasFound: boolean; hasTargets: boolean },
): Promise<PrometheusError> {
  const { selector } = settings;
  const at = `Prometheus at ${settings.url}`;
  const around = { from: range.from - GONE_AFTER_MS, to: range.to };
  const why = (message: string, text: string) =>
    new PrometheusError('no-kafka-metrics', message, [{ text }]);
  if (wasFound) {
    const text =
      'See whether it still scrapes them. If their labels have changed, restart Brakelight.';
    return why(`${at} has no samples of this cluster's brokers for the last hour.`, text);
  }
  const unselected =
    selector.length > 0
      ? await findAnchors(session, await server.names(session, around, []), [], around)
      : [];
  if (!hasTargets && unselected.length > 0) {
    const found = await findTargets(session, unselected, around, []);
    const processes = processesOf(found.filter(hasBrokersSeries), () => false);
    const clusters = byClusterLabels(processes).flatMap((each) => [
      ...groupBy(each, ({ labels }) => labels.job).values(),
    ]);
    const { fixes } = severalClusters(clusters, { settings: { ...settings, selector: [] } });
    return new PrometheusError(
      'no-kafka-metrics',
      `${at} has Kafka's metrics, but none that match ${formatSelector(selector)}.`,
      clusters.length > 1 ? fixes : [{ text: 'Leave out --selector, or correct it.' }],
    );
  }
  const scraped = server.scrapedNames().filter((name) => /kafka|brakelight/i.test(name));
  const isNow = range.to > Date.now() - RECENT_MS;
  if (isNow && unselected.length === 0 && !hasTargets && scraped.length > 0) {
    const message = `${at} scrapes Kafka's metrics and stores none of a broker's, as when relabelling drops them: ${formatList(scraped)}.`;
    return new PrometheusError('no-kafka-metrics', message, [
      keepFix({ droppedNames: null, storedNames: [] }),
    ]);
  }
  return why(
    `${at} has no metrics of a Kafka broker${selector.length > 0 ? ` that match ${formatSelector(selector)}` : ''} ${isNow ? 'from the last hour' : 'at that time, or in the hour before'}.`,
    "Have it scrape each broker's JMX exporter, check the tenant if it has several, and see that no relabelling drops the exporter's series.",
  );
}
