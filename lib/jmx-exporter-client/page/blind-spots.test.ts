import { expect, test } from 'vitest';
import { CLIENT_METRICS } from '../metrics';
import { droppedOf, fixture, parsePage, without } from '../testing/fixtures';
import { valueOf } from '../testing/reading';

const CLIENT_SERIES =
  /^\w+(?<!exempt)_(byte_rate|request_time|mutation_rate|(?<!accept_)throttle_time)\b/;
const withoutClients = (name) => without(fixture(`${name}.1.0.1.txt`), CLIENT_SERIES);
const calm = (page) => page.replace(/^(\w+throttletimems\{.*\}) .*/gm, '$1 0.0');
const confluent = () => fixture('confluent.1.0.1.txt');
const IDLE = 'kafka_server_kafkarequesthandlerpool_requesthandleravgidlepercent';

test.each([
  'brakelight',
  'no-rules',
  'confluent.extended',
  'strimzi.extended',
  'bitnami.extended',
  'example-kraft.extended',
])('%s proves its quota rule while no client has a sensor', (name) => {
  const page = parsePage(withoutClients(name));
  expect([droppedOf(page), page.unproven]).toEqual([[], []]);
});

test.each(['confluent', 'example-2_0_0'])('%s without client series is unproven', (name) => {
  const { dropped, unproven } = parsePage(calm(withoutClients(name)));
  expect(unproven).toContain('produceThrottleTime');
  expect(dropped).not.toContain('produceThrottleTime');
});

test('a catch-all rule that would fold a client into a name shows that there is none', () => {
  const { dropped, unproven } = parsePage(calm(withoutClients('example-kraft')));
  expect([...dropped, ...unproven].filter((metric) => CLIENT_METRICS.includes(metric))).toEqual([]);
  expect(parsePage(fixture('example-kraft.1.0.1.txt')).dropped).toContain('produceThrottleTime');
});

test('some clients prove no rule for the others, but a catch-all rule does', () => {
  const pages = [confluent(), fixture('no-rules.1.0.1.txt'), fixture('brakelight.1.0.1.txt')];
  expect(pages.map((page) => parsePage(page).mayLackClients)).toEqual([true, undefined, undefined]);
});

test('delayed requests with no client series show that the quota rules were cut', () => {
  const page = calm(withoutClients('confluent')).replace(
    /(throttletimems\{quantile="0.99",request="Produce"\}) .*/,
    '$1 80.0',
  );
  expect(parsePage(page).dropped).toContain('produceThrottleTime');
});

test('beans that every serving broker has are dropped if they are missing', () => {
  const page = without(calm(withoutClients('confluent')), /isrshrinks|errorspersec/);
  expect(parsePage(page).dropped).toEqual(expect.arrayContaining(['isrShrinks', 'requestErrors']));
});

test('counts of requests are dropped if they are missing and the times cannot be read', () => {
  const page = parsePage('kafka_network_requestmetrics_totaltimems{request="Produce"} 12');
  expect(page.dropped).toEqual(expect.arrayContaining(['requests', 'requestErrors']));
});

test("active clients without throttle times are dropped; an idle one's sensor may have expired", () => {
  const page = without(confluent(), /^kafka_server_produce_throttle_time/);
  expect(parsePage(page).dropped).toContain('produceThrottleTime');
  const idle = calm(page).replace(/^(kafka_server_produce_byte_rate.*) \S+$/gm, '$1 0.0');
  expect(parsePage(idle).dropped).not.toContain('produceThrottleTime');
});

test('a quota type left out of the bean list is dropped', () => {
  const page = parsePage(without(fixture('no-rules.1.0.1.txt'), /^kafka_server_Fetch_/));
  expect(droppedOf(page)).toEqual(['fetchByteRate', 'fetchThrottleTime', 'fetchMuted']);
});

test("the Strimzi operator's allow list proves nothing about clients", () => {
  const page = without(
    fixture('strimzi-reporter.txt'),
    /^kafka_server_(produce|fetch|controllermutation|request(?!_queue))_/,
  );
  expect(parsePage(calm(page)).unproven).toEqual(CLIENT_METRICS);
});

test('beans that older brokers lack are not dropped', () => {
  const newer = /(broker|controller)requesthandler|produceridcount|io_wait|kafkacontroller/;
  expect(droppedOf(parsePage(without(fixture('brakelight.1.0.1.txt'), newer)))).toEqual([]);
});

test("a controller is not faulted for lacking a broker's beans", () => {
  const brokers = /brokertopic|replica|purgatory|logflush/;
  expect(droppedOf(parsePage(without(withoutClients('brakelight'), brokers)))).toEqual([]);
});

test('a stock name on another attribute is never read as the stock one', () => {
  const rate = confluent().replace(/(# HELP \w+_bytesinpersec .*)=Count/, '$1=MeanRate');
  expect(parsePage(rate).readings.filter(({ metric }) => metric === 'bytesIn')).toEqual([]);
  expect(parsePage(`${IDLE} 0.93`).dropped).toContain('handlerIdleNanos');
});

test('series that lost the label that tells them apart are not taken for the total', () => {
  const page = confluent().replace(/^(\w+_bytesinpersec)\{topic=/gm, '$1{subject=');
  expect(parsePage(page).readings.filter(({ metric }) => metric === 'bytesIn')).toEqual([
    { metric: 'bytesIn', tags: {}, value: valueOf(parsePage(confluent()), 'bytesIn') },
  ]);
});

test('a replication throttle that was never used is not missing once its rule is pasted', () => {
  const witness =
    'brakelight_socket_server_metrics_connection_accept_throttle_time{listener="CLIENT"} NaN\n';
  expect(parsePage(confluent()).dropped).toContain('followerThrottledRate');
  expect(parsePage(confluent() + witness).dropped).not.toContain('followerThrottledRate');
});

test.each([
  ['strimzi', 'kafka_server_brokermetadatametrics_last_applied_record_lag_ms'],
  ['example-kraft', 'kafka_server_broker_metadata_metrics_last_applied_record_lag_ms'],
])('%s gives the age of the metadata under its own name', (dialect, name) => {
  const page = `${without(fixture(`${dialect}.1.0.1.txt`), /last_applied/)}${name} 458.0\n`;
  expect(valueOf(parsePage(page), 'metadataLagMs')).toBe(458);
});
