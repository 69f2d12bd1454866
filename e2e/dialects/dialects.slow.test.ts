import { afterAll, beforeAll, expect, test } from 'vitest';
import { METRICS } from '@/lib/jmx-exporter-client/metrics';
import { failureOf, readerOf, scrapeOf } from '@/lib/jmx-exporter-client/testing/reading';
import { startLab } from '../lab/lab';
import { waitFor } from '../lab/wait';
import { checkAddedRules, pageOf, stepsFor } from './added-rules';
import { readWitnessed } from './agreement';
import { ourRules, pasteFixes } from './rule-files';
import { ONE_BROKER, startSteadyLoad } from './steady-load';

/** Gives gauges and counts the names that Confluent's file gives them, and drops all else. */
const HOME_MADE_RULES = String.raw`lowercaseOutputName: true
rules:
  - pattern: '^kafka\.(\w+)<type=(\w+), name=(\w+)(?:, (\w+)=([^,>]+))?(?:, (\w+)=([^,>]+))?><>(?:Count|Value):'
    name: kafka_$1_$2_$3
    labels: { '$4': '$5', '$6': '$7' }
`;

let lab, broker, reader;

beforeAll(async () => {
  lab = await startLab({
    ...ONE_BROKER,
    jvmArguments: (node) =>
      [`port=${node.port('rmi')}`, 'host=127.0.0.1', 'authenticate=false', 'ssl=false'].map(
        (setting) => `-Dcom.sun.management.jmxremote.${setting}`,
      ),
  });
  broker = lab.broker(1);
  reader = readerOf(broker.metricsUrl);
  await startSteadyLoad(lab);
  await waitFor('a log flush', () =>
    broker.jolokia.number('kafka.log:type=LogFlushStats,name=LogFlushRateAndTimeMs', 'Count'),
  );
});

afterAll(async () => {
  await reader?.close();
  await lab?.stop();
});

async function expectEveryMetric(source, dialect) {
  const { scrape } = await readWitnessed(source, broker.jolokia, { countersOnly: true });
  expect(scrape).toMatchObject({ dialect, dropped: [] });
  // A replication throttle has no bean until it is used.
  const due = METRICS.filter((metric) => !metric.endsWith('ThrottledRate'));
  expect(new Set(scrape.readings.map(({ metric }) => metric))).toEqual(new Set(due));
}

test('our rule file gives every metric, whole and filtered', async () => {
  await expectEveryMetric(reader, 'brakelight');
  await expectEveryMetric(reader, 'brakelight');
});

test('Jolokia gives every metric', async () => {
  const jolokia = readerOf(broker.jolokiaUrl);
  await expectEveryMetric(jolokia, 'jolokia').finally(() => jolokia.close());
});

test('a change of rules is noticed on the next read', async () => {
  await broker.setRules(ourRules());
  await scrapeOf(reader);
  await broker.setRules('{}');
  await expectEveryMetric(reader, 'no-rules');
});

test('the printed rules complete a home-made file and keep its series', async () => {
  await broker.setRules(HOME_MADE_RULES);
  const scrape = await scrapeOf(reader);
  expect(scrape.dialect).toBe('confluent');
  expect([...scrape.dropped, ...scrape.unproven]).toContain('produceThrottleTime');
  const before = await pageOf(broker.metricsUrl);
  await broker.setRules(pasteFixes(HOME_MADE_RULES, stepsFor(before)));
  expect(checkAddedRules(before, await pageOf(broker.metricsUrl))).toEqual([]);
});

test("the broker's other ports are named for what they are", async () => {
  const at = (name) => `http://127.0.0.1:${broker.port(name)}/metrics`;
  const codeOf = async (url) => (await failureOf(url, { limits: { requestTimeoutMs: 4000 } })).code;
  expect(await codeOf(at('rmi'))).toBe('rmi-port');
  expect((await failureOf(at('CLIENT'))).message).toContain('is a Kafka listener');
  expect(await codeOf(at('exporter').replace('/metrics', '/'))).toBe('html-page');
  expect(await codeOf(at('exporter').replace('http', 'https'))).toBe('plaintext-expected');
  await broker.setRules('startDelaySeconds: 3600');
  expect((await failureOf(broker.metricsUrl)).message).toContain('startDelaySeconds');
});
