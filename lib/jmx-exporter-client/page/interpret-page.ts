import { MBEANS } from '@/lib/model/mbeans';
import type { Scrape } from '@/lib/model/scrape';
import { STATUS_NAMES } from '../mapping/fixed-names';
import { CHECKING_METRICS, QUOTA_SENSORS } from '../metrics';
import { NOTHING_TO_READ, ScrapeError } from '../scrape-error';
import { blindSpotsOf } from './blind-spots';
import { dialectOf } from './dialect';
import { readingsOf } from './page-readings';
import type { Page } from './page-scanner';
import type { ReadingPlan } from './reading-plan';
import { restoreUnsentNans } from './unsent-nans';

export type Findings = Omit<Scrape, 'bytes' | 'omittedClientSeries'>;

export function statusOf(page: Page, name: string) {
  for (const [family, { values, series }] of page) {
    if (family.name === name) return { value: values[0], labels: series[0]?.labels };
  }
  return undefined;
}

export function interpretPage(page: Page, plan: ReadingPlan): Findings {
  if (statusOf(page, STATUS_NAMES.error)?.value) {
    throw new ScrapeError(
      'no-kafka-metrics',
      "reports jmx_scrape_error: it could not read the broker's MBeans. Its log says why.",
    );
  }
  const build = statusOf(page, STATUS_NAMES.build)?.labels;
  const ofKafka = plan.metrics.filter(({ metric }) =>
    MBEANS[metric].objectName.startsWith('kafka.'),
  );
  if (ofKafka.length === 0) {
    const cause = plan.rules
      ? `it does not run ${plan.rules.file.path}`
      : 'its rules drop or rename them all';
    throw new ScrapeError(
      'no-kafka-metrics',
      (build ?? statusOf(page, STATUS_NAMES.error))
        ? `${NOTHING_TO_READ}: the broker is still starting, this JVM is not a broker, or ${cause}.`
        : "shows no Kafka broker's metrics. Check that this is the port of the broker's JMX exporter.",
    );
  }
  const found = readingsOf(page, plan);
  const read = ofKafka
    .flatMap(({ choices }) => choices[0]?.parts ?? [])
    .map(({ family }) => family);
  const dialect = dialectOf([...page.keys()], read);
  const unseenClients = QUOTA_SENSORS.filter(({ throttle }) =>
    plan.rules?.namesOf.has(throttle),
  ).flatMap(
    ({ quotaType, throttle }) =>
      plan.rules?.unseenClients(throttle).map((shape) => ({ quotaType, shape })) ?? [],
  );
  if (dialect === 'opentelemetry') restoreUnsentNans(found);
  return {
    dialect,
    exporterVersion: build?.get('version')?.slice(0, 40) ?? null,
    readings: found.readings,
    ...(found.oneMinuteRates.length > 0 && { oneMinuteRates: found.oneMinuteRates }),
    mappings: found.mappings,
    doubts: found.doubts.filter(({ metric }) => !CHECKING_METRICS.includes(metric)),
    ...(unseenClients.length > 0 && { unseenClients }),
    ...(plan.mismatch && { ruleFileMismatch: plan.mismatch }),
    ...blindSpotsOf(found, {
      rules: plan.rules,
      hasOurQuotaRule: statusOf(page, STATUS_NAMES.quotaRule) !== undefined,
      isWhole: plan.isWhole,
      dialect,
    }),
  };
}
