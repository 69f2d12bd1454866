import { partition, uniq } from 'es-toolkit';
import { clientShapeOf, type ExporterRules } from '@/lib/model/exporter-rules';
import { MBEANS, type Metric } from '@/lib/model/mbeans';
import type { Scrape } from '@/lib/model/scrape';
import type { SetupFix } from '@/lib/model/setup-report';
import { formatList } from '@/lib/model/units';
import { gapsOf, type Gap } from './gaps';
import { applyRules, isNamedBy, isScraped } from './mapping/apply-rules';
import type { BeanAttribute } from './mapping/bean-text';
import { BEANS } from './mapping/beans';
import { probesOf } from './mapping/probes';
import { METRICS, MUTED_METRICS, objectNamesOf, partsOf, QUOTA_SENSORS } from './metrics';
import { openTelemetryRules } from './opentelemetry-rules';
import { isFoldedByKraftExample, KRAFT_LABELLING_RULES, QUOTA_RULE, rulesFor } from './rule-text';

export type PageToMend = Pick<
  Scrape,
  'dialect' | 'readings' | 'doubts' | 'unproven' | 'unseenClients' | 'ruleFileMismatch'
>;

const INCLUDE_KEYS = ['includeObjectNames', 'whitelistObjectNames'];
const EXCLUDE_KEYS = ['excludeObjectNames', 'blacklistObjectNames'];

const yamlList = (names: string[]) =>
  uniq(names)
    .map((name) => `- '${name}'`)
    .join('\n');

const beansOf = (gaps: Gap[]) => uniq(gaps.flatMap(({ metric }) => objectNamesOf(metric)));

function forReporter(gaps: Gap[]): SetupFix[] {
  const [ofJvm, ofKafka] = partition(gaps, ({ metric }) => partsOf(metric).domain === 'java.lang');
  const names = ofKafka.map(({ metric, phase = '' }) => {
    const { domain, type, name, attribute } = partsOf(metric);
    const stem = [domain, type, name?.replace('*', phase) ?? attribute].join('_');
    return `${stem
      .replace(/\W+/g, '_')
      .toLowerCase()
      .replace(/_total$/, '')}.*`;
  });
  const allow = {
    text:
      "Add these to the reporter's allow list: metricsConfig.values.allowList in the Kafka " +
      'resource, or prometheus.metrics.reporter.allowlist. A list that you set replaces the default one.',
    snippet: yamlList(names),
  };
  const jvm = {
    text: 'The reporter lacks some JVM figures. Jolokia or the JMX exporter has them.',
  };
  return [...(names.length > 0 ? [allow] : []), ...(ofJvm.length > 0 ? [jvm] : [])];
}

const forOpenTelemetry = (metrics: Metric[]): SetupFix => ({
  text:
    "OpenTelemetry's own definitions lack these. Save this as a file, and add its path to otel.jmx.config " +
    'of the Java agent or the JMX scraper. That takes a restart. The older jmx-metrics jar reads no such ' +
    "file: replace it with the scraper, or run the JMX exporter with Brakelight's docker/jmx-exporter.yml.",
  snippet: openTelemetryRules(metrics.flatMap((metric) => gapsOf(metric, { readings: [] }))),
});

/** What the new rules do to series that are there already. */
function effectOn({ doubts = [] }: PageToMend, gaps: Gap[]): string {
  const taken = doubts.filter(({ metric }) => gaps.some((gap) => gap.metric === metric));
  const names = uniq(taken.flatMap((doubt) => doubt.names));
  const such = names.length > 0 ? `, such as ${formatList(names.slice(0, 2))},` : ',';
  return `They match only what cannot be read now. Where your file exports one of those attributes already${such} that series gets a new name; all others stay as they are.`;
}

function newRules(page: PageToMend, gaps: Gap[], condition = ''): SetupFix[] {
  // The file may export these well, once a client has them. The muted connections prove their rule.
  const { unproven = [] } = page;
  const isOfBrokers = unproven.some((metric) => partsOf(metric).type !== 'ControllerMutation');
  const inDoubt =
    page.dialect === 'example-kraft' ? [] : [...unproven, ...(isOfBrokers ? MUTED_METRICS : [])];
  const [last, first] = partition(gaps, ({ metric }) => inDoubt.includes(metric));
  const put = condition ? `${condition}, put` : 'Put';
  const forClients = {
    text: `${put} this last under \`rules:\` in the exporter's file, indented like the rules there. It changes none of your series, and adds those of clients if they are dropped.`,
    snippet: QUOTA_RULE,
  };
  return [
    ...(first.length > 0 ? [firstRules(page, first, put)] : []),
    ...(last.length > 0 ? [forClients] : []),
  ];
}

function firstRules(page: PageToMend, gaps: Gap[], put: string): SetupFix {
  // That file's series for clients and listeners can keep their names, and gain labels.
  const [folded, others] = partition(
    gaps,
    (gap) => page.dialect === 'example-kraft' && isFoldedByKraftExample(gap),
  );
  const rules = [...(folded.length > 0 ? [KRAFT_LABELLING_RULES] : []), ...rulesFor(others)];
  return {
    text: `${put} these first under \`rules:\` in the exporter's file, indented like the rules there. The exporter reloads the file by itself. ${effectOn(page, others)}`,
    snippet: rules.join('\n'),
  };
}

function forUnknownFile(page: PageToMend, gaps: Gap[]): SetupFix[] {
  // A file without rules exports everything, and its first rule would end that.
  const condition = page.dialect === 'no-rules' ? 'Only if the file has rules already' : '';
  return [
    ...newRules(page, gaps, condition),
    {
      text: `If the file has ${INCLUDE_KEYS.join(' or ')}, add these to that list. If it has ${EXCLUDE_KEYS.join(' or ')}, that list must not match them.`,
      snippet: yamlList(beansOf(gaps)),
    },
  ];
}

const forOurNames = (gaps: Gap[]): SetupFix => ({
  text: `If the exporter runs Brakelight's rule file, replace that with a fresh copy of docker/jmx-exporter.yml. If you added its rules to a file of your own, the ${INCLUDE_KEYS.join(' or ')} there must cover these.`,
  snippet: yamlList(beansOf(gaps)),
});

/** Stand-ins for the attributes that a gap leaves unread. */
function samplesOf({ metric, phase, request, only }: Gap): BeanAttribute[] {
  const beans = BEANS.filter(
    (bean) =>
      bean.phase === phase &&
      [...bean.reads.values()].flat().some((read) => read.metric === metric),
  );
  return beans.flatMap(probesOf).filter(({ attribute, keys }) => {
    const tags = new Map(keys);
    const isPart = request
      ? tags.get('request') === request
      : !only || tags.has('topic') === (only === 'topics');
    const isOwn = MBEANS[metric].tags.includes('ip') === tags.has('ip');
    return (
      attribute === MBEANS[metric].attribute &&
      isPart &&
      isOwn &&
      ![...tags.values()].includes('Other')
    );
  });
}

/** Metrics of which some shapes of client match no rule. One put last takes those, and renames no other. */
function unmatchedClients({ unseenClients = [], doubts = [] }: PageToMend, file: ExporterRules) {
  const unlisted = { ...file, include: null, exclude: null };
  return QUOTA_SENSORS.flatMap(({ quotaType, usage, throttle }) => {
    const shapes = unseenClients.filter((each) => each.quotaType === quotaType);
    const isUnseen = ({ keys }: BeanAttribute) => {
      const tags = new Map(keys);
      const own = clientShapeOf({ user: tags.get('user'), clientId: tags.get('client-id') });
      return shapes.some(({ shape }) => shape === own);
    };
    const isTaken = (metric: Metric) =>
      doubts.some((doubt) => doubt.metric === metric) ||
      samplesOf({ metric }).some((sample) => isUnseen(sample) && applyRules(unlisted, sample));
    return shapes.length === 0 || isTaken(usage) || isTaken(throttle) ? [] : [usage, throttle];
  });
}

function forKnownFile(page: PageToMend, gaps: Gap[], file: ExporterRules): SetupFix[] {
  const { include, exclude, includeAttributes, excludeAttributes } = file;
  const samples = gaps.flatMap(samplesOf);
  const isIncluded = (sample: BeanAttribute) =>
    include?.patterns.some((one) => isNamedBy(one, sample)) ?? true;
  const left = beansOf(gaps.filter((gap) => !samplesOf(gap).every(isIncluded)));
  const barring =
    exclude?.patterns.filter((one) => samples.some((sample) => isNamedBy(one, sample))) ?? [];
  const byAttributes = { ...file, include: null, exclude: null };
  const withheld = samples.filter((sample) => !isScraped(byAttributes, sample));
  const listed = Object.keys({ ...includeAttributes, ...excludeAttributes }).flatMap((name) =>
    withheld
      .filter((sample) => isNamedBy(name, sample))
      .map(({ attribute }) => `${name} ${attribute}`),
  );
  const lists: [string, string[]][] = [
    [`Add these to ${include?.key} in the exporter's file.`, left],
    [`Take these out of ${exclude?.key} in the exporter's file.`, barring],
    [
      "Let these attributes through the file's includeObjectNameAttributes and excludeObjectNameAttributes.",
      listed,
    ],
  ];
  const unproven = [...(page.unproven ?? []), ...unmatchedClients(page, file)];
  return [
    ...(file.rules ? newRules({ ...page, unproven }, gaps) : []),
    ...lists.flatMap(([text, names]) =>
      names.length > 0 ? { text, snippet: yamlList(names) } : [],
    ),
  ];
}

/** What to change on the broker's side so that these metrics can be read in full. */
export function rulesToAdd(
  page: PageToMend,
  missing: Metric[],
  rules: ExporterRules | null = null,
): SetupFix[] {
  const gaps = missing.flatMap((metric) => gapsOf(metric, page));
  if (gaps.length === 0) return [];
  switch (page.dialect) {
    case 'strimzi-reporter':
      return forReporter(gaps);
    case 'opentelemetry':
      // Its rules take nothing from each other, and a metric is read from one set of names.
      return [forOpenTelemetry(uniq(gaps.map(({ metric }) => metric)))];
    case 'jolokia':
      return [
        {
          text: "Let Jolokia's access policy read these MBeans, and lift its maxCollectionSize and maxObjects.",
          snippet: yamlList(beansOf(gaps)),
        },
      ];
  }
  const known = rules && !page.ruleFileMismatch ? forKnownFile(page, gaps, rules) : [];
  if (known.length > 0) return known;
  return page.dialect === 'brakelight' ? [forOurNames(gaps)] : forUnknownFile(page, gaps);
}

/** For an exporter of which nothing can be read. */
export const rulesForEverything = (rules: ExporterRules | null = null): SetupFix[] =>
  rulesToAdd({ dialect: 'custom', readings: [] }, METRICS, rules);
