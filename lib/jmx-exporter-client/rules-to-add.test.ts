import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { METRICS } from './metrics';
import { parseExporterRules } from '@/lib/config/exporter-rules/exporter-rules';
import { rulesToAdd } from './rules-to-add';
import { fixture, parsePage } from './testing/fixtures';

const fixesOf = (missing, page = {}, file?: string) =>
  rulesToAdd(
    { dialect: 'custom', readings: [], ...page },
    missing,
    file && parseExporterRules(file, 'f'),
  );
const snippetsOf = (...given: Parameters<typeof fixesOf>) =>
  fixesOf(...given).map(({ snippet }) => parse(snippet));

/** The series' name that the first matching rule gives an attribute, as the exporter writes it. */
function nameUnder(rules, attribute: string): string | undefined {
  const text = `${attribute}: 1`;
  const patternOf = ({ pattern }) => RegExp(`${pattern.replaceAll('(?s:', '(?:')}.*`);
  const rule = rules.find((each) => patternOf(each).test(text));
  return rule && text.replace(patternOf(rule), rule.name).replace(/\W+/g, '_');
}

const METER = 'kafka.server<type=BrokerTopicMetrics, name=BytesInPerSec';
const times = (phase: string, attribute: string) =>
  `kafka.network<type=RequestMetrics, name=${phase}TimeMs, request=Produce><>${attribute}`;

test('nothing missing needs no fix', () => {
  expect(fixesOf([])).toEqual([]);
});

test('the rules give a name that is read, and their beans are listed for an include list', () => {
  const [rules, beans] = snippetsOf(['isrShrinks']);
  const name = nameUnder(rules, 'kafka.server<type=ReplicaManager, name=IsrShrinksPerSec><>Count');
  expect(parsePage(`${name?.toLowerCase()} 1`).readings[0].metric).toBe('isrShrinks');
  expect(beans).toEqual(['kafka.server:type=ReplicaManager,name=IsrShrinksPerSec']);
});

test('metrics of one shape share a rule, which matches no other attribute', () => {
  const [rules] = snippetsOf(['isrShrinks', 'isrExpands', 'leaderCount']);
  expect(rules).toHaveLength(2);
  const of = (name) => nameUnder(rules, `kafka.server<type=ReplicaManager, name=${name}`);
  expect(of('IsrExpandsPerSec><>Count')).toBe('brakelight_ReplicaManager_IsrExpandsPerSec_Count');
  expect(of('IsrExpandsPerSec><>OneMinuteRate')).toBeUndefined();
  expect(of('PartitionCount><>Value')).toBeUndefined();
});

test('the part of a metric that is read is left to its own rule', () => {
  const readings = [
    { metric: 'bytesIn', tags: {}, value: 1 },
    { metric: 'requestTimeP99', tags: { request: 'Produce', phase: 'Total' }, value: 1 },
  ];
  const [rules] = snippetsOf(['bytesIn', 'requestTimeP99'], { readings });
  expect(nameUnder(rules, `${METER}><>Count`)).toBeUndefined();
  expect(nameUnder(rules, `${METER}, topic=a><>Count`)).toBeDefined();
  expect(nameUnder(rules, times('Total', '99thPercentile'))).toBeUndefined();
  expect(nameUnder(rules, times('Local', '99thPercentile'))).toBeDefined();
});

test('a series that the new rules take over is named', () => {
  const doubts = [{ metric: 'bytesIn', names: ['in_topic_a'], reason: 'folded' }];
  expect(fixesOf(['bytesIn'], { doubts })[0].text).toContain('such as in_topic_a,');
});

test('the rule for clients that may be exported already goes last', () => {
  const unproven = ['fetchThrottleTime'];
  const [fix] = fixesOf([...unproven, 'fetchMuted'], { unproven });
  expect(fix.text).toContain('last under');
});

test('a known file is told only of the lists that it has, and of what they lack', () => {
  const file = [
    "whitelistObjectNames: ['kafka.server:type=ReplicaManager,name=*', 'kafka.server:type=BrokerTopicMetrics,name=*']",
    "blacklistObjectNames: ['kafka.log:*', 'kafka.server:type=Fetch,client-id=*', 'kafka.server:name=*,topic=*,*']",
    'rules: []',
  ].join('\n');
  const fixes = fixesOf(['isrShrinks', 'bytesIn', 'offlineLogDirs'], {}, file);
  expect(
    fixes.slice(1).map(({ text, snippet }) => [text.split(' in ')[0], parse(snippet)]),
  ).toEqual([
    [
      'Add these to whitelistObjectNames',
      [
        'kafka.server:type=BrokerTopicMetrics,name=BytesInPerSec,*',
        'kafka.log:type=LogManager,name=OfflineLogDirectoryCount',
      ],
    ],
    ['Take these out of blacklistObjectNames', ['kafka.log:*', 'kafka.server:name=*,topic=*,*']],
  ]);
  expect(fixesOf(['isrShrinks'], {}, 'rules: []')).toHaveLength(1);
});

test('a file without rules is given none, as the first would end its default names', () => {
  const file = "includeObjectNames: ['java.lang:*']";
  expect(snippetsOf(['fetchByteRate'], { dialect: 'no-rules' }, file)).toEqual([
    ['kafka.server:type=Fetch,*'],
  ]);
});

test('OpenTelemetry is given a file of its own kind', () => {
  const [{ rules }] = snippetsOf(['handlerIdleNanos'], { dialect: 'opentelemetry' });
  expect(rules).toMatchObject([
    {
      beans: ['kafka.server:type=KafkaRequestHandlerPool,name=RequestHandlerAvgIdlePercent'],
      mapping: { Count: { metric: 'count' } },
    },
  ]);
});

test("the reporter's allow list lets every Kafka metric through", () => {
  const [names] = snippetsOf(
    METRICS.filter((metric) => !/^(gc|heap|cpu|proc|start|uptime)/.test(metric)),
    { dialect: 'strimzi-reporter' },
  );
  const allowed = RegExp(`^(${names.join('|')})|^(jvm|process)_`);
  const page = fixture('strimzi-reporter.txt');
  const lines = page.split('\n').filter((line) => allowed.test(line));
  expect(parsePage(lines.join('\n')).readings).toEqual(parsePage(page).readings);
});

test.each([
  ['matches no rule', 'client-id=(.+)', 'last'],
  ['loses its user', '.*client-id=(.+)', 'first'],
])('the new rule renames series only if it must: a client that %s', (_, keys, place) => {
  const file = `rules: [{ pattern: 'type=Produce, ${keys}><>(.+):', name: $2, labels: { id: $1 } }]`;
  const unseenClients = [{ quotaType: 'produce', shape: 'both' }];
  const [{ text }] = fixesOf(['produceThrottleTime'], { unseenClients }, file);
  expect(text).toContain(`${place} under`);
});
