import { partition, uniq } from 'es-toolkit';
import { MBEANS, type Metric } from '@/lib/model/mbeans';
import { CLIENT_METRICS, METRICS, MUTED_METRICS, objectNamesOf, partsOf } from './metrics';
import { GC_RULE, QUOTA_RULE, rule, TWO_TAGS } from './rule-text';

const raw = String.raw;

const anyOf = (metrics: Metric[], part: (metric: Metric) => string) =>
  uniq(metrics.map(part)).join('|');
const domainsOf = (metrics: Metric[]) =>
  anyOf(metrics, (metric) => partsOf(metric).domain.replaceAll('.', raw`\.`));
const attributesOf = (metrics: Metric[]) => anyOf(metrics, (metric) => partsOf(metric).attribute);

/** The exporter tries each rule on each attribute, so one rule serves all beans of a shape. */
function rules(): string[] {
  const regular = METRICS.filter(
    (metric) => ![...CLIENT_METRICS, ...MUTED_METRICS, 'gcMillis'].includes(metric),
  );
  const [named, unnamed] = partition(regular, (metric) => partsOf(metric).name !== undefined);
  const unnamedAttributes = attributesOf(unnamed).replaceAll('HeapMemoryUsage.', '(?<=Usage>)');
  return [
    "# Meters, gauges and histograms, with up to two tags. Mean x Count gives a histogram's sum.",
    rule(
      raw`kafka\.[\w.]+<type=([\w-]+), name=([\w-]+)${TWO_TAGS}><>(${attributesOf(named)})`,
      'brakelight_$1_$2_$7',
      { $3: '$4', $5: '$6' },
    ),
    '# Quotas. A user is percent-encoded, so it holds no comma; a client id may hold anything.',
    QUOTA_RULE,
    '# Beans without a name, such as those of network threads and the JVM.',
    rule(
      raw`(?:${domainsOf(unnamed)})<type=([\w-]+)${TWO_TAGS}><(HeapMemoryUsage)?>(${unnamedAttributes})`,
      'brakelight_$1_$6_$7',
      { $2: '$3', $4: '$5' },
    ),
    "# JVMs differ in the order of a bean's keys.",
    GC_RULE,
  ];
}

const COSTLY = {
  'java.lang:type=GarbageCollector,name=G1 Young Generation': ['LastGcInfo'],
  'java.lang:type=GarbageCollector,name=G1 Old Generation': ['LastGcInfo'],
  'java.lang:type=GarbageCollector,name=G1 Concurrent GC': ['LastGcInfo'],
  'java.lang:type=OperatingSystem': [
    'CpuLoad',
    'SystemCpuLoad',
    'ProcessCpuLoad',
    'OpenFileDescriptorCount',
  ],
  'java.lang:type=Runtime': ['SystemProperties', 'InputArguments', 'ClassPath', 'LibraryPath'],
};

const unread = (bean: string, attributes: string[]) =>
  attributes.filter((each) =>
    Object.values(MBEANS).every(
      ({ objectName, attribute }) => objectName !== bean || attribute !== each,
    ),
  );

/** The text of docker/jmx-exporter.yml. */
export const ruleFile = (): string => `\
# Brakelight's rules for the Prometheus JMX exporter (0.20 and 1.x), on brokers and controllers:
#
#   KAFKA_OPTS=-javaagent:jmx_prometheus_javaagent.jar=7071:jmx-exporter.yml \\
#     bin/kafka-server-start.sh config/server.properties
#
# A scrape costs the broker about (attributes read) x (rules tried), so both lists are short.
# \`npm run docs\` writes this file from the table of signals.
lowercaseOutputName: true

includeObjectNames:
${uniq(METRICS.flatMap(objectNamesOf))
  .map((name) => `  - '${name}'`)
  .join('\n')}

# These are slow to read, or unfold into hundreds of values. The exporter takes only exact names here.
excludeObjectNameAttributes:
${Object.entries(COSTLY)
  .map(([bean, attributes]) => `  '${bean}': [${unread(bean, attributes).join(', ')}]`)
  .join('\n')}

rules:
${rules().join('\n').replace(/^/gm, '  ')}
`;
