import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { parseExporterRules } from '@/lib/config/exporter-rules/exporter-rules';
import { createPageChecks } from '@/lib/scraping/page-checks';
import { fixture, parsePage } from '../testing/fixtures';

const METER = 'kafka.server<type=BrokerTopicMetrics, name=BytesInPerSec';
const LEADERS = { pattern: 'name=LeaderCount><>Value', name: 'leaders' };

function read(rules: object[], page: string, settings = {}) {
  const file = parseExporterRules(stringify({ ...settings, rules: [...rules, LEADERS] }), 'r.yml');
  const found = parsePage(`leaders 3\n${page}`, Infinity, file);
  return { ...found, readings: found.readings.filter(({ metric }) => metric !== 'leaderCount') };
}

const quota = (keys, labels) => ({
  pattern: `type=Produce${keys}><>throttle-time`,
  name: 'delay',
  labels,
});
const BY_CLIENT = quota(', client-id=(.+)', { app: '$1' });
const EVERY_CLIENT = quota('(?:, user=([^,]+))?(?:, client-id=(.+))?', { who: '$1', app: '$2' });

test.each(['0.20.0', '1.0.1'])('our own file explains what exporter %s made of it', (version) => {
  const file = parseExporterRules(readFileSync('docker/jmx-exporter.yml', 'utf8'), 'ours');
  // Beans that were added to the file after this page was captured.
  file.exclude = {
    key: 'excludeObjectNames',
    patterns: [
      'kafka.log:type=LogManager,*',
      'kafka.network:type=Acceptor,*',
      'kafka.server:type=socket-server-metrics,listener=ZQLISTENER,networkProcessor=*',
    ],
  };
  const page = fixture(`brakelight.${version}.txt`);
  const ruled = parsePage(page, Infinity, file);
  expect(ruled.ruleFileMismatch).toBeUndefined();
  expect(ruled.readings).toEqual(parsePage(page).readings);
});

test.each([
  ['a name of any kind', { pattern: `${METER}><>Count`, name: 'in' }, 'in 8', {}, 8],
  [
    '1.x adds _total',
    { pattern: `${METER}><>Count`, name: 'in', type: 'COUNTER' },
    'in_total 8',
    {},
    8,
  ],
  ['1.x removes _total', { pattern: `${METER}><>Count`, name: 'in_total' }, 'in 8', {}, 8],
  ['a factor', { pattern: `${METER}><>Count`, name: 'kb', valueFactor: 0.001 }, 'kb 0.5', {}, 500],
  [
    'a value from the text',
    { pattern: `${METER}><>Count: (.+)`, name: 'in', value: '$1' },
    'in 8',
    {},
    8,
  ],
  [
    'snake case',
    { pattern: `${METER}><>(count)`, name: 'in_$1', attrNameSnakeCase: true },
    'in_count 8',
    {},
    8,
  ],
  ['group 1 and then a 0', { pattern: `${METER}><>(Count)`, name: '$10' }, 'Count0 8', {}, 8],
  [
    'a tag within a label',
    { pattern: `${METER}, topic=(?<t>.+)><>Count`, name: 'in', labels: { of: 't:${t}' } },
    'in{of="t:a.b"} 8',
    { topic: 'a.b' },
    8,
  ],
  [
    'a rule for some topics',
    {
      pattern: `${METER}, topic=(pay.*)><>Count`,
      name: 'kafka_server_bytes_in',
      labels: { topic: '$1' },
    },
    'kafka_server_bytes_in{topic="pay"} 8',
    { topic: 'pay' },
    8,
  ],
])('%s', (_, rule, page, tags, value) => {
  const { readings, mappings } = read([rule], page);
  expect(readings).toEqual([{ metric: 'bytesIn', tags, value }]);
  expect(mappings).toContainEqual(expect.objectContaining({ metric: 'bytesIn', by: 'rule-file' }));
});

test('the first rule wins, and the lists of beans come before all', () => {
  const [rate, count] = ['OneMinuteRate', 'Count'].map((attribute) => ({
    pattern: `${METER}><>${attribute}`,
    name: 'in',
  }));
  expect(read([{ ...count, name: 'other' }, count, rate], 'in 8').oneMinuteRates).toMatchObject([
    { value: 8 },
  ]);
  for (const settings of [
    { whitelistObjectNames: ['kafka.server:type=Replica*,*'] },
    { excludeObjectNames: ['kafka.*:name=BytesInPerSec,*'] },
    {
      excludeObjectNameAttributes: {
        'kafka.server:name=BytesInPerSec,type=BrokerTopicMetrics': ['Count'],
      },
    },
  ]) {
    expect(read([count], 'in 8', settings)).toMatchObject({
      readings: [],
      dropped: expect.arrayContaining(['bytesIn']),
    });
  }
});

test.each([
  ['topics and the total', { pattern: `${METER}.*><>Count`, name: 'in' }, 'in 8', 'bytesIn'],
  ['two attributes', { pattern: `${METER}><>(Count|MeanRate)`, name: 'in' }, 'in 8', 'bytesIn'],
  ['two beans', { pattern: 'name=Bytes(In|Out)PerSec><>Count', name: 'io' }, 'io 8', 'bytesIn'],
  [
    'two users',
    quota('.*client-id=(.+)', { client_id: '$1' }),
    'delay{client_id="a"} 8',
    'produceThrottleTime',
  ],
  [
    'two clients',
    quota(', client-id=(\\w+).*', { client_id: '$1' }),
    'delay{client_id="a"} 8',
    'produceThrottleTime',
  ],
])('a rule that gives %s one series is a blind spot', (_, rule, page, metric) => {
  expect(read([rule], page)).toMatchObject({
    readings: [],
    doubts: expect.arrayContaining([expect.objectContaining({ metric })]),
  });
});

test('the file says whether no client means no quota', () => {
  const spotUnder = (rules) => {
    const { dropped, unproven } = read(rules, '');
    return [dropped, unproven].map((list) => list.includes('produceThrottleTime'));
  };
  expect([[], [BY_CLIENT], [EVERY_CLIENT]].map(spotUnder)).toEqual([
    [true, false],
    [false, true],
    [false, false],
  ]);
});

test('clients that have no rule are a blind spot unless Kafka says that their kind has no quota', () => {
  const outcome = { ok: true, value: read([BY_CLIENT], 'delay{app="a"} NaN') };
  const poll = {
    scheduledAt: 0,
    intervalMs: 1000,
    scrapes: [{ nodeId: 1, role: 'broker', url: '', outcome }],
  };
  const isBlind = (entity) =>
    createPageChecks()
      .check(poll, {
        partitions: null,
        quotas: entity && [{ entity, key: 'producer_byte_rate', value: 1 }],
      })[0]
      .outcome.value.dropped.includes('produceThrottleTime');
  expect([{ clientId: null }, { user: 'ann' }, null].map(isBlind)).toEqual([false, true, true]);
});

test.each([
  [
    'kafka_server_brokertopicmetrics_bytesout_total 8',
    'none of its rules gives kafka_server_brokertopicmetrics_bytesout_total',
  ],
  [
    '# HELP in x kafka.server:name=BytesInPerSec,type=BrokerTopicMetrics,attribute=Count\nin{_objectname="kafka.server<type=BrokerTopicMetrics, name=BytesOutPerSec><>Count"} 8',
    'none of its rules gives in',
  ],
  [
    '# HELP in x kafka.server:name=BytesOutPerSec,type=BrokerTopicMetrics,attribute=Count\nin 8',
    'in holds another attribute',
  ],
])('a file that is not what the exporter runs is named, and not used: %j', (page, why) => {
  const found = read([{ pattern: `${METER}><>Count`, name: 'in' }], page);
  expect(found.ruleFileMismatch).toContain(why);
  expect(found.readings).toEqual([{ metric: 'bytesOut', tags: {}, value: 8 }]);
});
