import { describe, expect, test } from 'vitest';
import {
  admin,
  deadAdmin,
  deadScrape,
  fromBroker,
  pollAt,
  reading,
  scrape,
  slowRound,
} from '@/lib/collector/testing/polls';
import { clusterFromFlags } from '@/lib/config/testing/cluster-from-flags';
import { failed } from '@/lib/model/outcome';
import { CLIENTS_FEATURE } from '@/lib/model/setup-report';
import { setupSteps, setupSummary } from '@/lib/model/setup-steps';
import { isComplete } from '@/lib/model/setup-steps';
import { plainly } from '@/lib/text/testing/plainly';
import { aclFix } from './acl-fix';
import { formatSetupReport } from './report-text';
import { setupReport as setupReportInWords } from './setup-report';

const setupReport = plainly(setupReportInWords);

const FLAGS = { bootstrap: 'broker-1:9092', metrics: 'http://{host}:7071/metrics' };
const BASICS = 'handlerIdleNanos networkIdle bytesIn bytesOut isrShrinks isrExpands ipThrottleTime'
  .split(' ')
  .map((metric) => reading(metric, 0));
const PRODUCE = ['produceByteRate', 'produceThrottleTime'];
const ALL_QUOTAS = ['producer_byte_rate', 'consumer_byte_rate', 'request_percentage'].map(
  (key) => ({
    entity: { clientId: null },
    key,
    value: 1,
  }),
);

function reportOn(parts = {}, flags = FLAGS) {
  const usual = { admin: admin({ live: [1] }), slowAdmin: slowRound(), scrapes: [scrape(BASICS)] };
  return setupReport(clusterFromFlags(flags), pollAt(0, { ...usual, ...parts }), null);
}
const feature = (report, name) => report.features.find((each) => each.name === name);
const required = (report) => setupSteps(report).filter((step) => step.required);

describe('why there are no clients', () => {
  const clients = (parts, flags) => feature(reportOn(parts, flags), CLIENTS_FEATURE);
  const withQuotas = admin({ live: [1], quotas: ALL_QUOTAS });

  test('no quota: nothing is missing, and a default is offered for each kind', () => {
    expect(isComplete(reportOn())).toBe(true);
    expect(clients().detail).toMatch('No produce, fetch or request quota');
    expect(clients().fixes[0].snippet.split('\n')).toHaveLength(3);
  });

  test('a kind that has a quota keeps it', () => {
    const { fixes } = clients({ admin: admin({ live: [1], quotas: ALL_QUOTAS.slice(0, 1) }) });
    expect(fixes[0].snippet).toContain('consumer_byte_rate');
    expect(fixes[0].snippet).not.toContain('producer_byte_rate');
  });

  test('quotas that cannot be read might be replaced, which it says', () => {
    const { detail, fixes } = clients({ admin: null }, { metrics: '1=broker-1:7071' });
    expect(detail).toContain('cannot be read');
    expect(fixes[0].text).toContain('would replace it');
  });

  test('rules that drop them are a gap', () => {
    const scrapes = [scrape(BASICS, { dialect: 'strimzi', dropped: PRODUCE })];
    const { status, fixes } = clients({ admin: withQuotas, scrapes });
    expect(status).toBe('missing');
    expect(fixes[0].snippet).toContain('throttle-time');
  });

  test('rules that may have been cut are suspected once there is a quota', () => {
    const scrapes = [scrape(BASICS, { dialect: 'confluent', unproven: PRODUCE })];
    expect(clients({ admin: withQuotas, scrapes }).detail).toContain('rules leave it out');
    expect(clients({ scrapes }).detail).not.toContain('rules leave it out');
  });

  test('a user quota hides client ids', () => {
    const scrapes = [scrape([...BASICS, reading('produceByteRate', 1, { user: 'ann' })])];
    expect(clients({ admin: withQuotas, scrapes }).detail).toMatch(/1 client\. Under a user quota/);
  });

  test('clients that were left out are counted', () => {
    const readings = [...BASICS, reading('produceByteRate', 1, { clientId: 'a' })];
    const scrapes = [scrape(readings, { omittedClientSeries: 1200 })];
    expect(clients({ scrapes }).detail).toContain('on broker 1, which leaves out 1,200 quiet');
  });

  test('under a quota plugin, no default quota is offered', () => {
    const brokerConfigs = fromBroker({ 'client.quota.callback.class': 'x.Plugin' });
    const { detail, fixes } = clients({ slowAdmin: slowRound({ brokerConfigs }) });
    expect(detail).toContain('x.Plugin');
    expect(fixes).toEqual([]);
  });
});

test('a source that is down leaves its features unchecked, and the others alone', () => {
  const kafkaDown = reportOn({ admin: deadAdmin() });
  expect(feature(kafkaDown, 'Disk use').status).toBe('unchecked');
  expect(feature(kafkaDown, 'Thread saturation').status).toBe('works');
  expect(setupSummary(kafkaDown)).toBe('1 source cannot be read. 8 features could not be checked.');

  const exporterDown = reportOn({ scrapes: [deadScrape()] });
  expect(feature(exporterDown, 'Disk use').status).toBe('works');
  expect(feature(exporterDown, 'Thread saturation').status).toBe('unchecked');
  expect(isComplete(exporterDown)).toBe(false);
});

test('a list of partitions does not count as whole before the costly calls', () => {
  const report = reportOn({ slowAdmin: null });
  expect(feature(report, 'Partitions and ISR members').status).toBe('unchecked');
});

test('one paste closes all gaps of a dialect, and an extra alone fails nothing', () => {
  const dropping = (...dropped) =>
    reportOn({
      admin: admin({ live: [1], quotas: ALL_QUOTAS }),
      scrapes: [scrape(BASICS, { dialect: 'bitnami', dropped })],
    });
  expect(required(dropping(...PRODUCE, 'requestTimeP99'))).toMatchObject([
    { mends: [CLIENTS_FEATURE, 'Request times'], text: expect.stringContaining('under `rules:`') },
    {
      mends: [CLIENTS_FEATURE, 'Request times'],
      text: expect.stringContaining('includeObjectNames'),
    },
  ]);
  expect(isComplete(dropping('requestTimeMean'))).toBe(true);
});

test('rules that drop the series of IP quotas get the rule to add', () => {
  const dropped = ['ipConnectionRate', 'ipThrottleTime'];
  const report = reportOn({ scrapes: [scrape(BASICS, { dialect: 'confluent', dropped })] });
  expect(feature(report, 'IP quotas')).toMatchObject({
    status: 'optional',
    fixes: [{ snippet: expect.stringContaining('ip-connection-accept-throttle-time') }, {}],
  });
  expect(feature(reportOn(), 'IP quotas').status).toBe('works');
});

test('what an older Kafka lacks is not blamed on the rules', () => {
  const ipQuotas = (kafkaVersion) =>
    feature(
      reportOn({
        admin: admin({ live: [1], kafkaVersion }),
        scrapes: [scrape(BASICS.slice(0, -1))],
      }),
      'IP quotas',
    );
  expect(ipQuotas('2.7+')).toMatchObject({
    detail: expect.stringContaining('from 2.8'),
    fixes: [],
  });
  expect(ipQuotas('2.8+').detail).toContain('Not exported by broker 1');
});

test('a broker without our listener is named, with what to do', () => {
  const { sources } = reportOn({ admin: admin({ live: [1], withoutListener: [2] }) });
  expect(sources).toContainEqual(
    expect.objectContaining({
      name: 'Broker 2 listener',
      reached: false,
      fixes: [expect.anything(), expect.anything()],
    }),
  );
});

test('a metric that every broker has is missing when the page lacks it', () => {
  const report = reportOn({ scrapes: [scrape(BASICS.slice(1), { dialect: 'no-rules' })] });
  const step = {
    mends: ['Thread saturation'],
    snippet: expect.stringContaining('KafkaRequestHandlerPool'),
  };
  expect(required(report)).toMatchObject([step, step]);
});

describe('a page of rules that are not ours', () => {
  const reportOf = (readings, more, parts = {}) =>
    reportOn({ scrapes: [scrape(readings, { dialect: 'custom', ...more })], ...parts });

  test('one-minute rates work, are said to lag, and get the rule for their counter', () => {
    const report = reportOf(BASICS.slice(1), { oneMinuteRates: [reading('handlerIdleNanos', 1)] });
    expect(isComplete(report)).toBe(true);
    expect(feature(report, 'Thread saturation').detail).toContain('they lag');
    expect(feature(report, 'Prompt rates').fixes[0].snippet).toContain('IdlePercent)><>(Count)');
  });

  test('the times of one phase alone are not all request times', () => {
    const total = reading('requestTimeP99', 1, { request: 'Produce', phase: 'Total' });
    expect(feature(reportOf([...BASICS, total], {}), 'Request times')).toMatchObject({
      status: 'missing',
      detail: expect.stringContaining('Exported only in part by broker 1'),
    });
  });

  test('traffic without topics is an extra that is off', () => {
    const report = reportOf([...BASICS, reading('messagesIn', 5)], {});
    expect(isComplete(report)).toBe(true);
    expect(feature(report, 'Traffic by topic').fixes[0].snippet).toContain('topic=');
  });

  test('without the quotas, clients that may be dropped are missing', () => {
    const report = reportOf(BASICS, { unproven: PRODUCE }, { admin: null });
    expect(feature(report, CLIENTS_FEATURE)).toMatchObject({
      status: 'missing',
      detail: expect.stringContaining('throttling cannot be ruled out'),
    });
  });

  test('a mapping is printed only if it lags or cannot be read, and then with the reason', () => {
    const report = reportOf(BASICS, {
      mappings: [
        { metric: 'isrShrinks', names: ['shrinks'], by: 'help', isOneMinuteRate: true },
        { metric: 'leaderCount', names: ['led_here'], by: 'name' },
      ],
      doubts: [{ metric: 'produceByteRate', names: ['produce_a'], reason: 'folded' }],
    });
    const text = formatSetupReport('prod', report);
    expect(text).toContain(
      'shrinks = kafka.server:type=ReplicaManager,name=IsrShrinksPerSec OneMinuteRate. By the HELP line. It is a one-minute rate, which lags.',
    );
    expect(text).toContain('2 mappings: 1 by the HELP line and 1 by the name.');
    expect(text).not.toContain('led_here');
    expect(text).toContain('produce_a = kafka.server:type=Produce byte-rate. Not read: a client');
  });
});

test.each(['broker', 'controller'])(
  'rules that drop the mutation quota on a %s are named',
  (role) => {
    const page = scrape(
      [...BASICS, reading('offlinePartitions', 0)],
      { dialect: 'confluent', dropped: ['mutationThrottleTime'] },
      2,
    );
    const report = reportOn({ scrapes: [scrape(BASICS), { ...page, role }] });
    expect(feature(report, 'Controller metrics')).toMatchObject({
      status: 'optional',
      detail: expect.stringContaining(`by ${role} 2.`),
      fixes: [{ snippet: expect.stringContaining('ControllerMutation') }, {}],
    });
  },
);

test('names a broker without a metrics address, and two that share one', () => {
  const onOneHost = admin({ live: [1, 2] });
  for (const broker of onOneHost.metadata.value.brokers) broker.host = 'a';
  const unreached = (metrics, ids) =>
    reportOn(
      { admin: onOneHost, scrapes: ids.map((id) => scrape(BASICS, {}, id)) },
      { ...FLAGS, metrics },
    )
      .sources.filter(({ reached }) => !reached)
      .map(({ name }) => name);
  expect(unreached('1=a:7071', [1])).toEqual(['Broker 2 metrics']);
  expect(unreached('{host}:7071', [1, 2])).toHaveLength(2);
  expect(unreached('http://a:7071/metrics?node={id}', [1, 2])).toEqual([]);
});

test('an ACL command quotes the user, and MSK gets an IAM action instead', () => {
  const fix = (sasl) =>
    aclFix('describeTopics', { bootstrap: ['k:9092'], tls: null, sasl }).snippet;
  expect(fix({ mechanism: 'plain', username: "a'; b", password: 'x' })).toContain(
    `'User:a'\\''; b' --operation Describe --topic '*'`,
  );
  expect(fix({ mechanism: 'aws-msk-iam', region: 'r' })).toBe('kafka-cluster:DescribeTopic');
});

test('an ACL command is given for a certificate without a subject', () => {
  const cert = `-----BEGIN CERTIFICATE-----
MIIBMDCB46ADAgECAhRDiQQXthOsVN1O7JLzjjcXKfvIYzAFBgMrZXAwADAeFw0y
NjEyMjYwODQyMDRaFw0yNjEyMjcwODQyMDRaMAAwKjAFBgMrZXADIQB1twZvW9o5
Q9iVQfMxD92vr1odEWXeI5+13OQMBTcq+KNvMG0wHQYDVR0OBBYEFBRT/kChyGYo
U0Rmt4hU0GovT/u3MB8GA1UdIwQYMBaAFBRT/kChyGYoU0Rmt4hU0GovT/u3MA8G
A1UdEwEB/wQFMAMBAf8wGgYDVR0RAQH/BBAwDoYMc3BpZmZlOi8vdC9iMAUGAytl
cANBAPf20B++DSIh4xPPCicLqPtPd7/7ZSQI+mFC8yM7czswDGY7lqqgxHyJAMgT
a3fHO2UCkmsRfIhniueo+gEU6AQ=
-----END CERTIFICATE-----`;
  const kafka = { bootstrap: ['k:9093'], tls: { cert, verify: true }, sasl: null };
  expect(aclFix('describeTopics', kafka).text).toContain('ssl.principal.mapping.rules');
});

test('outside text cannot steer the terminal', () => {
  const scrapes = [{ ...deadScrape(), outcome: failed('other', 'a\x1b[2Jb') }];
  expect(formatSetupReport('prod', reportOn({ scrapes }))).toContain('a\uFFFD[2Jb');
});

test('Strimzi is noticed while no quota tool is set, and a tool changes the form of the default', () => {
  const flags = { ...FLAGS, bootstrap: 'shop-kafka-bootstrap.kafka.svc:9092' };
  expect(feature(reportOn(), 'Quotas as code')).toBeUndefined();
  expect(feature(reportOn({}, flags), 'Quotas as code').fixes[0].snippet).toBe(
    'quotaTool: strimzi',
  );
  const fixFor = (quotaTool) =>
    feature(reportOn({}, { ...flags, quotaTool }), CLIENTS_FEATURE).fixes[0].snippet;
  expect(fixFor('Strimzi')).toMatch(/^kubectl patch kafka shop -n kafka /);
  expect(fixFor('terraform').match(/^resource/gm)).toHaveLength(1);
  expect(() => fixFor('helm')).toThrow('--quota-tool: "helm" is not a quota tool');
});
