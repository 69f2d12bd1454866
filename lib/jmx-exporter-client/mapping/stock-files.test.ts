import { describe, expect, test } from 'vitest';
import { CLIENT_METRICS, MUTED_METRICS } from '../metrics';
import { CAPTURED, droppedOf, fixture, parsePage, without } from '../testing/fixtures';
import { valueOf } from '../testing/reading';

const IP = ['ipConnectionRate', 'ipThrottleTime', 'listenerAcceptRate'];
const MUTATIONS = ['mutationRate', 'mutationThrottleTime'];
const MEANS = ['requestTimeMean', 'logFlushMean'];
const DROPPED = {
  brakelight: [],
  'no-rules': [],
  confluent: [...MUTATIONS, ...MUTED_METRICS, ...IP, ...MEANS, 'processors'],
  'example-2_0_0': [...MUTED_METRICS, ...IP, 'networkWaitNanos', ...MEANS, 'processors'],
  'example-kraft': [...CLIENT_METRICS, ...IP, 'networkWaitNanos', ...MEANS, 'processors'],
  strimzi: [...CLIENT_METRICS, ...MUTED_METRICS, ...IP, ...MEANS, 'processors'],
  bitnami: [
    ...[...CLIENT_METRICS, ...IP, 'networkWaitNanos', ...MEANS],
    ...['requestTimeP50', 'requestTimeP99', 'logFlushCount', 'logFlushP99'],
  ],
};

const BEYOND_KAFKA_3_9 = [
  { user: 'zoë*', clientId: 'café-日本' },
  { user: '<default>', clientId: '<default>' },
];

function expectOddNames({ readings }, further = BEYOND_KAFKA_3_9) {
  const producers = readings.filter(({ metric }) => metric === 'produceByteRate');
  expect(new Set(producers.map(({ tags }) => tags))).toEqual(
    new Set([
      { user: 'CN=ann,OU=Ops team', clientId: 'a,b=c' },
      { user: "o'neil + co", clientId: 'say "hi" \\ {ok}' },
      { user: '100%', clientId: '50%25 off' },
      ...further,
      { user: 'ANONYMOUS', clientId: 'steady' },
      { user: 'ANONYMOUS', clientId: 'Greedy-app' },
      { user: 'ANONYMOUS' },
    ]),
  );
  const throttleOf = (clientId) =>
    valueOf({ readings }, 'produceThrottleTime', { user: 'ANONYMOUS', clientId });
  expect(throttleOf('Greedy-app')).toBeGreaterThan(0);
  expect(throttleOf('steady')).toBeNull();
}

const metricsOf = ({ readings }) =>
  new Set(readings.map(({ metric }) => metric).filter((metric) => CAPTURED.has(metric)));

describe.each(['0.20.0', '1.0.1'])('exporter %s', (exporterVersion) => {
  test.each(Object.entries(DROPPED))('%s is read but for what it drops', (dialect, dropped) => {
    const page = parsePage(fixture(`${dialect}.${exporterVersion}.txt`));
    expect(page).toMatchObject({ dialect, exporterVersion });
    // A page alone does not show whether clients are dropped or have no quota.
    expect(new Set([...droppedOf(page), ...page.unproven])).toEqual(new Set(dropped));
    expect(metricsOf(page)).toEqual(
      new Set([...CAPTURED].filter((metric) => !dropped.includes(metric))),
    );
    expect(valueOf(page, 'handlerIdleNanos')).toBeGreaterThan(1e9);
    if (!dropped.includes('produceByteRate')) expectOddNames(page);
  });

  const incomplete = Object.keys(DROPPED).filter((dialect) => DROPPED[dialect].length > 0);
  test.each(incomplete)('%s with the printed rules gives everything', (dialect) => {
    const page = parsePage(fixture(`${dialect}.extended.${exporterVersion}.txt`));
    expect(page).toMatchObject({ dialect, unproven: [] });
    expect(droppedOf(page)).toEqual([]);
    expect(metricsOf(page)).toEqual(CAPTURED);
    expectOddNames(page);
  });
});

test("Strimzi's reporter gives means from sums, and names without JMX quoting", () => {
  const text = fixture('strimzi-reporter.txt');
  const page = parsePage(text);
  const total = (part) =>
    Number(RegExp(`totaltimems_${part}\\{request="Produce"\\} (.*)`).exec(text)[1]);
  expect([page.dialect, droppedOf(page)]).toEqual(['strimzi-reporter', ['processors']]);
  expect(valueOf(page, 'requestTimeMean', { request: 'Produce', phase: 'Total' })).toBe(
    total('sum') / total('count'),
  );
  expectOddNames(page, []);
  const quoted = parsePage(`${text}kafka_server_fetch_byte_rate{client_id="\\"q\\"",user=""} 3\n`);
  expect(valueOf(quoted, 'fetchByteRate', { clientId: '"q"' })).toBe(3);
});

const POOL = 'kafka_server_kafkarequesthandlerpool';

test.each([
  ['confluent', `${POOL}_requesthandleravgidlepercent 5e9`, 'handlerIdleNanos'],
  ['confluent', 'kafka_server_fetch_throttle_time{client_id="a"} 5e9', 'fetchThrottleTime'],
  ['example-2_0_0', `${POOL}_requesthandleravgidlepercent_count_total 5e9`, 'handlerIdleNanos'],
  [
    'example-2_0_0',
    'kafka_server_quota_byte_rate{resource="Fetch",clientId="a"} 5e9',
    'fetchByteRate',
  ],
  [
    'example-kraft',
    `kafka_server_produce_client_id_a_throttle_time 9\n${POOL}_requesthandleravgidlepercent_count 5e9`,
    'handlerIdleNanos',
  ],
  ['strimzi', 'kafka_network_socketserver_networkprocessoravgidle_percent 0.5', 'networkIdle'],
  ['bitnami', `${POOL}_total_requesthandleravgidlepercent_count 5e9`, 'handlerIdleNanos'],
  ['strimzi-reporter', `${POOL}_requesthandleravgidlepercent_total 5e9`, 'handlerIdleNanos'],
  ['no-rules', 'kafka_server_Produce_throttle_time{client_id="a"} 5e9', 'produceThrottleTime'],
  ['no-rules', 'kafka_server_replicamanager_count{name="IsrShrinksPerSec"} 5e9', 'isrShrinks'],
  ['brakelight', 'brakelight_produce_queue_size 5e9', 'produceMuted'],
])('a page of a few series of %s is read', (_, page, metric) => {
  expect(parsePage(page).readings).toMatchObject([
    { metric, value: Number(page.split(' ').at(-1)) },
  ]);
});

test('tags that a greedy rule folded into another label are taken out again', () => {
  const tagsOf = (line) => parsePage(`${line} 1`).readings[0].tags;
  expect(tagsOf('kafka_server_quota_byte_rate{resource="Produce, user=ann",clientId="a"}')).toEqual(
    {
      user: 'ann',
      clientId: 'a',
    },
  );
  expect(
    tagsOf('kafka_server_produce_byte_rate{user="ann, client-id=\\"x",client_id="y\\""}'),
  ).toEqual({ user: 'ann', clientId: 'x, client-id=y' });
});

test("a standalone exporter's own JVM is not taken for the broker's", () => {
  const page = fixture('confluent.1.0.1.txt').replace(
    'prometheus_javaagent',
    'prometheus_httpserver',
  );
  expect(parsePage(page).dropped).toEqual(expect.arrayContaining(['gcMillis', 'cpuNanos']));
});

describe('our rules on an older Kafka', () => {
  test('drop nothing, though it has no IP throttling', () => {
    const page = parsePage(fixture('brakelight.kafka-2.6.txt'));
    expect(page).toMatchObject({ dialect: 'brakelight', unproven: [] });
    expect(droppedOf(page)).toEqual([]);
  });

  test('are still found to be cut, there and where the page shows a newer one', () => {
    const droppedWithout = (name, lines) => parsePage(without(fixture(name), lines)).dropped;
    expect(droppedWithout('brakelight.kafka-2.6.txt', /isrshrinks/)).toContain('isrShrinks');
    expect(droppedWithout('brakelight.1.0.1.txt', /ip_connection/)).toContain('ipThrottleTime');
  });
});
