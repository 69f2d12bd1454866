import { groupBy, partition, uniq } from 'es-toolkit';
import { MBEANS } from '@/lib/model/mbeans';
import type { MBeanAttribute, TagName } from '@/lib/model/signal-row';
import type { Gap } from './gaps';
import { CLIENT_METRICS, METRICS, partsOf } from './metrics';

const raw = String.raw;

const QUOTA_TYPES = 'Produce|Fetch|Request|ControllerMutation';
const QUOTA_ATTRIBUTES = 'byte-rate|request-time|mutation-rate|throttle-time';
const CLIENT_TAGS = '(?:, user=([^,>]+))?(?:, client-id=((?s:.+)))?';
const SOCKET_TAGS = '(?:, ip=([^,>]+))?(?:, listener=([^,>]+))?(?:, networkProcessor=([^,>]+))?';
const socketAttributes = (kind: MBeanAttribute['kind']) =>
  uniq(
    METRICS.filter(
      (metric) => partsOf(metric).type === 'socket-server-metrics' && MBEANS[metric].kind === kind,
    ).map((metric) => MBEANS[metric].attribute),
  ).join('|');
const [SOCKET_GAUGES, SOCKET_COUNTERS] = [socketAttributes('gauge'), socketAttributes('counter')];
export const TWO_TAGS = raw`(?:, (\w+)=([^,>]+))?(?:, (\w+)=([^,>]+))?`;

export function rule(
  pattern: string,
  name: string,
  labels: Record<string, string> = {},
  type?: string,
) {
  const pairs = Object.entries(labels).map(([label, value]) => `'${label}': '${value}'`);
  return [
    `- pattern: '^${pattern}:'`,
    `  name: ${name}`,
    ...(type ? [`  type: ${type}`] : []),
    ...(pairs.length > 0 ? [`  labels: { ${pairs.join(', ')} }`] : []),
    '  cache: true',
  ].join('\n');
}

export const QUOTA_RULE = rule(
  raw`kafka\.server<type=(${QUOTA_TYPES})${CLIENT_TAGS}><>(${QUOTA_ATTRIBUTES}|queue-size)`,
  'brakelight_$1_$4',
  { user: '$2', client_id: '$3' },
);

/** JVMs differ in the order of these two keys. */
export const GC_RULE = rule(
  raw`java\.lang<(?:name=([^,>]+), )?type=GarbageCollector(?:, name=([^,>]+))?><>CollectionTime`,
  'brakelight_garbagecollector_collectiontime',
  { name: '$1$2' },
);

/** The keys of the tags that Kafka may leave out. A client id or a path may hold a comma. */
const TAG_PATTERNS: Partial<Record<TagName, string>> = {
  topic: '(?:, topic=([^,>]+))?',
  version: '(?:, version=([^,>]+))?',
  user: '(?:, user=([^,>]+))?',
  clientId: '(?:, client-id=((?s:.+)))?',
  logDirectory: ', logDirectory=(.+)',
};

export const labelOf = (tag: TagName): string => (tag === 'clientId' ? 'client_id' : tag);

/** The parts of a pattern. Each but `domain` and `tags` is a group, and may list alternatives. */
interface Pattern {
  domain: string;
  type: string;
  name: string;
  request: string;
  attribute: string;
  /** Each label, and the text that captures its value. */
  tags: [string, string][];
}

function patternOf({ metric, phase = '', request = '', only }: Gap): Pattern {
  const { domain, type, name = '', fixedTags, attribute } = partsOf(metric);
  const own = phase || only === 'total' ? [] : MBEANS[metric].tags;
  const tags: Pattern['tags'] = [
    ...Object.entries(fixedTags).map(([key, value]): [string, string] => [
      key,
      `, ${key}=(${value})`,
    ]),
    ...own.map((tag): [string, string] => [
      labelOf(tag),
      (!only && TAG_PATTERNS[tag]) || `, ${tag}=([^,>]+)`,
    ]),
  ];
  return { domain, type, name: name.replace('*', phase), request, attribute, tags };
}

/** Joins the patterns that differ only in one part, so that they still match the same and no more. */
function joinedBy(patterns: Pattern[], part: 'request' | 'attribute' | 'name' | 'type'): Pattern[] {
  const alike = groupBy(patterns, (one) => JSON.stringify({ ...one, [part]: Boolean(one[part]) }));
  return Object.values(alike).flatMap((group) =>
    group
      .slice(0, 1)
      .map((one) => ({ ...one, [part]: uniq(group.map((each) => each[part])).join('|') })),
  );
}

function ruleOf({ domain, type, name, request, attribute, tags }: Pattern): string {
  const labelled = request ? [['request', `, request=(${request})`]] : tags;
  const keys = `type=(${type})${name && `, name=(${name})`}${labelled.map(([, text]) => text).join('')}`;
  const firstTag = name ? 3 : 2;
  const next = firstTag + labelled.length;
  const isHeap = type === 'Memory';
  const path = isHeap
    ? `<(HeapMemoryUsage)>(${attribute.replaceAll('HeapMemoryUsage.', '')})`
    : `<>(${attribute})`;
  return rule(
    `${domain.replaceAll('.', raw`\.`)}<${keys}>${path}`,
    [
      'brakelight_$1',
      ...(name ? ['$2'] : []),
      `$${next}`,
      ...(isHeap ? [`$${next + 1}`] : []),
    ].join('_'),
    Object.fromEntries(
      labelled.map(([label = ''], index) => [label, `$${firstTag + index}`] as const),
    ),
  );
}

/**
 * Rules that export these beans under the names of our own file. They match nothing else, because
 * the first rule to match an attribute takes it from all others.
 */
export function rulesFor(gaps: Gap[]): string[] {
  const [ofGc, others] = partition(gaps, ({ metric }) => metric === 'gcMillis');
  const patterns = (['request', 'attribute', 'name', 'type'] as const).reduce(
    joinedBy,
    others.map(patternOf),
  );
  return [...patterns.map(ruleOf), ...(ofGc.length > 0 ? [GC_RULE] : [])];
}

export const isFoldedByKraftExample = ({ metric }: Gap): boolean =>
  CLIENT_METRICS.includes(metric) || partsOf(metric).type === 'socket-server-metrics';

const labelledSocket = (attribute: string, name: string, type: string) =>
  rule(
    raw`kafka\.server<type=(socket-server-metrics${SOCKET_TAGS})><>(${attribute})`,
    name,
    { ip: '$2', listener: '$3', networkProcessor: '$4', brakelight: 'labelled' },
    type,
  );

/** That file's catch-all rule has these attributes already, so ours repeat its names and types. */
export const KRAFT_LABELLING_RULES = [
  rule(
    raw`kafka\.server<type=((?:${QUOTA_TYPES})(?=,)${CLIENT_TAGS})><>(${QUOTA_ATTRIBUTES})`,
    'kafka_server_$1_$4',
    { user: '$2', client_id: '$3', brakelight: 'labelled' },
    'GAUGE',
  ),
  labelledSocket(SOCKET_GAUGES, 'kafka_server_$1_$5', 'GAUGE'),
  labelledSocket(SOCKET_COUNTERS, 'kafka_server_$1_$5', 'COUNTER'),
].join('\n');
