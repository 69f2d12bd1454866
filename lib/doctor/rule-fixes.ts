import { uniq } from 'es-toolkit';
import { groupBy } from '@/lib/analysis/group-by';
import { gapsAmong } from '@/lib/jmx-exporter-client/gaps';
import { predates } from '@/lib/jmx-exporter-client/kafka-releases';
import { METRICS } from '@/lib/jmx-exporter-client/metrics';
import { TWINS } from '@/lib/jmx-exporter-client/page/blind-spots';
import { rulesToAdd } from '@/lib/jmx-exporter-client/rules-to-add';
import { MBEANS, type Metric } from '@/lib/model/mbeans';
import type { SetupFix } from '@/lib/model/setup-report';
import type { AnsweredScrape, Evidence } from './evidence';

/** Every broker has these from its start, so no reading means that the exporter leaves it out. */
const CORE_METRICS: Metric[] = [
  'handlerIdleNanos',
  'networkIdle',
  'bytesIn',
  'bytesOut',
  'isrShrinks',
  'isrExpands',
];
const IN_PARTS = METRICS.filter((metric) =>
  MBEANS[metric].tags.some((tag) => tag === 'phase' || tag === 'topic'),
);

/** Which part of a metric a page lacks, if it has the rest. */
function partLacking(metric: Metric, page: AnsweredScrape): 'topics' | 'other' | null {
  const { tags, values } = page.readings.column(metric);
  const rates = page.oneMinuteRates?.filter((one) => one.metric === metric) ?? [];
  const read = tags.concat(rates.map((rate) => rate.tags));
  const [gap] = read.length > 0 ? gapsAmong(metric, read) : [];
  if (gap?.only !== 'topics') return gap ? 'other' : null;
  // A topic has no meter before its first traffic.
  return values.some(Boolean) || rates.some(({ value }) => value) ? 'topics' : null;
}

function shortcomingsOf(page: AnsweredScrape, kafkaVersion: string | null) {
  const lagging = uniq(page.oneMinuteRates?.map(({ metric }) => metric) ?? []);
  const expected: Metric[] = kafkaVersion ? [...CORE_METRICS, 'ipThrottleTime'] : CORE_METRICS;
  const absent = expected.filter(
    (metric) => !lagging.includes(metric) && !page.readings.has(metric),
  );
  // No rule can export what the broker is too old to have.
  const lacked = [...page.dropped, ...absent].filter(
    (metric) => !kafkaVersion || !predates(kafkaVersion, metric),
  );
  const parts = groupBy(IN_PARTS, (metric) => partLacking(metric, page));
  const [partial = [], topicless = []] = [parts.get('other'), parts.get('topics')];
  // A bean that is not there yet will lack these too.
  const twins = TWINS.filter((alike) => alike.some((metric) => lacked.includes(metric)))
    .flat()
    .filter((metric) => !page.readings.has(metric));
  const all = [...lacked, ...twins, ...partial, ...topicless, ...lagging, ...(page.unproven ?? [])];
  return { page, lacked, partial, topicless, lagging, all };
}

export type RulesFor = (metrics: Metric[]) => {
  /** The brokers that lack one of the metrics. */
  brokerIds: number[];
  /** Those that give one for only some requests or phases, or only by topic. */
  partialOn: number[];
  /** Those that give one only as the broker's total. */
  topiclessOn: number[];
  /** Those that give one only as a one-minute rate. */
  laggingOn: number[];
  /** Also for metrics that a page cannot prove. */
  fixes: SetupFix[];
};

/** All shortcomings of one kind of page share their fixes, so that one edit ends them. */
export function ruleFixes({ brokers, rules }: Evidence, kafkaVersion: string | null): RulesFor {
  const found = brokers.map((broker) => shortcomingsOf(broker, kafkaVersion));
  const kinds = [...groupBy(found, ({ page }) => page.dialect).values()].map((alike) => {
    const missing = METRICS.filter((metric) => alike.some(({ all }) => all.includes(metric)));
    const together = {
      ...alike[0].page,
      readings: alike.flatMap(({ page, partial, topicless }) =>
        [...partial, ...topicless].flatMap((metric) => page.readings.of(metric)),
      ),
      doubts: alike.flatMap(({ page }) => page.doubts ?? []),
      unproven: alike.flatMap(({ page }) => page.unproven ?? []),
    };
    return { missing, fixes: rulesToAdd(together, missing, rules) };
  });
  return (metrics) => {
    const hasAny = (own: Metric[]) => metrics.some((metric) => own.includes(metric));
    const where = (how: 'lacked' | 'partial' | 'topicless' | 'lagging') =>
      found.filter((one) => hasAny(one[how])).map(({ page }) => page.nodeId);
    return {
      brokerIds: where('lacked'),
      partialOn: where('partial'),
      topiclessOn: where('topicless'),
      laggingOn: where('lagging'),
      fixes: kinds.flatMap(({ missing, fixes }) => (hasAny(missing) ? fixes : [])),
    };
  };
}
