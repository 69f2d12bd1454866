import { MBEANS } from '@/lib/model/mbeans';
import { type Indexed, Readings, sameSeries } from '@/lib/model/readings';
import type { Scrape } from '@/lib/model/scrape';
import { STATUS_NAMES } from '../mapping/fixed-names';
import { CHECKING_METRICS, QUOTA_SENSORS } from '../metrics';
import { NOTHING_TO_READ, ScrapeError } from '../scrape-error';
import { activityOf, type BlindSpots, blindSpotsOf, type Known } from './blind-spots';
import { dialectOf } from './dialect';
import { type PageReadings, readingsOf } from './page-readings';
import type { Page } from './page-scanner';
import type { ReadingPlan } from './reading-plan';
import { restoreUnsentNans } from './unsent-nans';

export type Findings = Omit<Scrape, 'bytes' | 'omittedClientSeries'>;

export function statusOf(page: Page, name: string) {
  for (const family of page.keys()) {
    const samples = family.isStatus && family.name === name && page.get(family);
    if (samples) return { value: samples.values[0], labels: samples.series[0]?.labels };
  }
  return undefined;
}

/** What follows from a page's series, whatever their values. */
function describe(page: Page, plan: ReadingPlan) {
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
  const known = {
    rules: plan.rules,
    hasOurQuotaRule: statusOf(page, STATUS_NAMES.quotaRule) !== undefined,
    isWhole: plan.isWhole,
    dialect,
  };
  return {
    facts: {
      dialect,
      exporterVersion: build?.get('version')?.slice(0, 40) ?? null,
      ...(unseenClients.length > 0 && { unseenClients }),
      ...(plan.mismatch && { ruleFileMismatch: plan.mismatch }),
    },
    blindSpots: rememberBlindSpots(known),
  };
}

/** Under one plan they change only with what could be read, and with whether it moves. */
function rememberBlindSpots(known: Known) {
  let last: { grounds: unknown[]; spots: BlindSpots } | undefined;
  return (found: PageReadings): BlindSpots => {
    const activity = activityOf(found);
    const grounds = [...found.mappings, ...activity.moving, ...activity.delayed];
    if (!last || !sameSeries(last.grounds, grounds))
      last = { grounds, spots: blindSpotsOf(found, activity, known) };
    return last.spots;
  };
}

const descriptions = new WeakMap<ReadingPlan, ReturnType<typeof describe>>();

export function interpretPage(page: Page, plan: ReadingPlan): Indexed<Findings> {
  if (statusOf(page, STATUS_NAMES.error)?.value) {
    throw new ScrapeError(
      'no-kafka-metrics',
      "reports jmx_scrape_error: it could not read the broker's MBeans. Its log says why.",
    );
  }
  const description = descriptions.get(plan) ?? describe(page, plan);
  descriptions.set(plan, description);
  const found = readingsOf(page, plan);
  if (description.facts.dialect === 'opentelemetry') restoreUnsentNans(found);
  const { oneMinuteRates } = found;
  return {
    ...description.facts,
    readings: new Readings(found.columns),
    ...(oneMinuteRates.size > 0 && { oneMinuteRates: new Readings(oneMinuteRates).list() }),
    mappings: found.mappings,
    doubts: found.doubts.filter(({ metric }) => !CHECKING_METRICS.includes(metric)),
    ...description.blindSpots(found),
  };
}
