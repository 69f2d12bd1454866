import { describe, expect, test } from 'vitest';
import { parsePage } from '../testing/fixtures';

const METERS = 'kafka_server_brokertopicmetrics';
const TIMES = 'kafka_network_requestmetrics';
const PRODUCE = { request: 'Produce', phase: 'Total' };

const help = (name, bean, type, attribute, domain = 'kafka.server') =>
  `# HELP ${name} Attribute exposed for management ${domain}:name=${bean},type=${type},attribute=${attribute}`;

/** Beside a series that makes it a broker's page. */
function read(...lines: string[]) {
  const page = parsePage(['kafka_server_replicamanager_leadercount 3', ...lines].join('\n'));
  const others = (list = []) => list.filter(({ metric }) => metric !== 'leaderCount');
  return { ...page, readings: others(page.readings), mappings: others(page.mappings) };
}

describe('by name', () => {
  test.each([
    ['acme_Kafka_Server_BrokerTopicMetrics_BytesInPerSec_Count', 'bytesIn', {}],
    ['kafka_server_broker_topic_metrics_bytes_in_total{topic="a"}', 'bytesIn', { topic: 'a' }],
    ['kafka_server_replication_bytes_in_per_sec_count', 'replicationBytesIn', {}],
    [`${METERS}_bytesinpersec{aggregate="Count",env="prod"}`, 'bytesIn', {}],
    [`${METERS}_count{name="BytesInPerSec, topic=a"}`, 'bytesIn', { topic: 'a' }],
    [
      'jmx_kafka_server{type="ReplicaManager",name="PartitionCount",attribute="Value"}',
      'partitionCount',
      {},
    ],
    ['kafka_topic_bytes_in_total{topic="a"}', 'bytesIn', { topic: 'a' }],
    [`${METERS}_bytesin_total{topic="metric"}`, 'bytesIn', { topic: 'metric' }],
    [
      `${TIMES}_totaltimems_percentile{request="Produce",percentile="99"}`,
      'requestTimeP99',
      PRODUCE,
    ],
    [
      'jmx_metric{domain="kafka.server",type="ReplicaManager",name="PartitionCount"}',
      'partitionCount',
      {},
    ],
    ['kafka_server_byte_rate{bean="type=Fetch, client-id=a"}', 'fetchByteRate', { clientId: 'a' }],
    ['kafka_server_under_replicated_partitions', 'underReplicatedPartitions', {}],
    ['kafka_network_request_queue_size', 'requestQueueSize', {}],
    ['kafka_server_purgatory_size{type="Produce"}', 'producePurgatorySize', {}],
    [
      `${TIMES}_totaltimems{request="Produce",quantile="99thPercentile"}`,
      'requestTimeP99',
      PRODUCE,
    ],
    [`${TIMES}_totaltimems{request="Produce",quantile="Mean"}`, 'requestTimeMean', PRODUCE],
    [`${TIMES}_totaltimems_request_produce_p50`, 'requestTimeP50', PRODUCE],
    [
      'kafka_quota_throttle_time{type="Produce",principal="ann",client="a"}',
      'produceThrottleTime',
      { user: 'ann', clientId: 'a' },
    ],
    [
      'kafka_server_fetch_byte_rate{who="user=ann, client-id=a"}',
      'fetchByteRate',
      { user: 'ann', clientId: 'a' },
    ],
    [
      'java_lang_G1_Young_Generation_CollectionTime{type="GarbageCollector"}',
      'gcMillis',
      { collector: 'G1 Young Generation' },
    ],
  ])('%s is read', (series, metric, tags) => {
    const { readings, mappings } = read(`${series} 7`);
    expect(readings).toEqual([{ metric, tags, value: 7 }]);
    expect(mappings).toMatchObject([{ metric, by: 'name' }]);
  });

  test.each([
    'kafka_server_reassignment_bytes_in_per_sec_count',
    `${METERS}_bytesinpersec_fiveminuterate`,
    `${METERS}_bytesinpersec{attribute="MeanRate"}`,
    `${METERS}_bytesinpersec_topic_orders_count`,
    `${TIMES}_totaltimems{request="Produce",quantile="0.999"}`,
    `${TIMES}_totaltimems{request="Metadata",quantile="0.99"}`,
    'kafka_network_request_total_time_seconds{request="Produce",quantile="0.99"}',
    'kafka_consumer_fetch_throttle_time{client_id="a"}',
    'kafka_server_replicafetchermanager_deadthreadcount{clientId="Replica"}',
    'kafka_server_request_queue_size',
    'kafka_server_request_exempt_request_time',
    `job:${METERS}_bytesin_total:sum`,
    'java_lang_memory_non_heap_memory_usage_used',
  ])('%s is not', (series) => {
    const { readings, oneMinuteRates } = read(`${series} 7`);
    expect([readings, oneMinuteRates]).toEqual([[], undefined]);
  });

  test('clients that are traced together keep their own names', () => {
    const tags = ['a', 'byte', 'Fetch'].map((clientId, index) => ({ user: `u${index}`, clientId }));
    const lines = tags.map(
      ({ user, clientId }) =>
        `kafka_server_produce_byte_rate{user="${user}",client_id="${clientId}"} 7`,
    );
    expect(read(...lines).readings).toEqual(
      tags.map((own) => ({ metric: 'produceByteRate', tags: own, value: 7 })),
    );
  });

  test('a one-minute rate is used only where there is no count, and is marked', () => {
    const rate = `${METERS}_bytesinpersec_oneminuterate 2.5`;
    expect(read(rate)).toMatchObject({
      readings: [],
      oneMinuteRates: [{ metric: 'bytesIn', value: 2.5 }],
      mappings: [{ isOneMinuteRate: true }],
    });
    expect(read(rate).dropped).not.toContain('bytesIn');
    expect(read(rate, `${METERS}_bytesin_total 9`).oneMinuteRates).toBeUndefined();
  });
});

describe('by HELP', () => {
  test('any name is read, also with the text of exporters before 0.17', () => {
    for (const line of [
      help('urp', 'UnderReplicatedPartitions', 'ReplicaManager', 'Value'),
      '# HELP urp Exposed (kafka.server<type=ReplicaManager, name=UnderReplicatedPartitions><>Value)',
    ]) {
      expect(read(line, 'urp 2').mappings).toEqual([
        { metric: 'underReplicatedPartitions', names: ['urp'], by: 'help' },
      ]);
    }
  });

  test('it beats a name that misleads', () => {
    const name = `${METERS}_bytesin_total`;
    const of = (bean, attribute) =>
      read(help(name, bean, 'BrokerTopicMetrics', attribute), `${name} 7`);
    expect(of('BytesInPerSec', 'OneMinuteRate')).toMatchObject({
      readings: [],
      oneMinuteRates: [{ metric: 'bytesIn' }],
    });
    expect(of('BytesOutPerSec', 'Count').readings).toMatchObject([{ metric: 'bytesOut' }]);
    expect(of('BytesRejectedPerSec', 'Count').readings).toEqual([]);
  });

  test("it is about the family's first series, not about those of other beans", () => {
    const { readings } = read(
      help('stage_ms', 'LocalTimeMs', 'RequestMetrics', 'Mean', 'kafka.network'),
      'stage_ms{stage="Local",request="Produce"} 1',
      'stage_ms{stage="MessageConversions",request="Produce"} 2',
      'stage_ms{stage="Total",request="Produce"} 3',
    );
    expect(readings.map(({ tags, value }) => [tags.phase, value]).sort()).toEqual([
      ['Local', 1],
      ['Total', 3],
    ]);
  });

  test.each([
    [
      help('rate', 'null', 'Produce', 'byte-rate'),
      ['rate{api="Produce",client_id="a"} 1', 'rate{api="Fetch",client_id="b"} 2'],
      { produceByteRate: 1, fetchByteRate: 2 },
    ],
    [
      help('queue_size', 'ResponseQueueSize', 'RequestChannel', 'Value', 'kafka.network'),
      ['queue_size{queue="Response"} 1', 'queue_size{queue="Request"} 2'],
      { requestQueueSize: 2 },
    ],
  ])('a label tells the beans of one family apart: %s', (line, series, values) => {
    const { readings } = read(line, ...series);
    expect(readings.map(({ metric, value }) => [metric, value])).toEqual(Object.entries(values));
  });

  test('every request is counted, also under a name that could be of their times', () => {
    const name = 'kafka_network_request_per_sec';
    const { readings } = read(
      help(name, 'RequestsPerSec', 'RequestMetrics', 'Count', 'kafka.network'),
      ...['Produce', 'Metadata'].map((request) => `${name}{request="${request}",version="3"} 7`),
    );
    expect(readings.map(({ tags }) => tags.request)).toEqual(['Produce', 'Metadata']);
  });

  test('the label that exporter 1.x adds to series that would be alike gives their tags back', () => {
    const of = (keys) =>
      `${METERS}_bytesinpersec{_objectname="kafka.server<type=BrokerTopicMetrics, name=BytesInPerSec${keys}"}`;
    expect(
      read(`${of('><>Count')} 9`, `${of(', topic=a><>Count')} 4`, `${of('><>MeanRate')} 0.5`)
        .readings,
    ).toEqual([
      { metric: 'bytesIn', tags: {}, value: 9 },
      { metric: 'bytesIn', tags: { topic: 'a' }, value: 4 },
    ]);
  });
});

const THROTTLE = 'kafka_server_produce_throttle_time';
const percentile = (phase) => `${TIMES}_${phase}timems{request="Produce",quantile="0.99"} 1`;

test.each([
  [
    'produceThrottleTime',
    'folded',
    [`${THROTTLE} NaN`, 'kafka_server_produce_client_id_a_throttle_time 9'],
  ],
  [
    'produceThrottleTime',
    'folded',
    ['kafka_server_produce_user_ann_throttle_time{client_id="a"} 9'],
  ],
  ['produceThrottleTime', 'folded', [`${THROTTLE}{client_id="a"} NaN`, `${THROTTLE}{app="b"} 9`]],
  ['produceThrottleTime', 'folded', [`${THROTTLE}{client_id="\\"a"} 9`]],
  ['produceThrottleTime', 'folded', [`${THROTTLE}{client_id="a\\""} 9`]],
  ['produceThrottleTime', 'folded', [`${THROTTLE}{client_id="a\\\\\\"b"} 9`]],
  ['requests', 'folded', [`${TIMES}_requests_total{request="Produce"} 9`]],
  ['bytesIn', 'folded', [`${METERS}_bytesin_total 9`, `${TIMES}_errors_total 9`]],
  ['bytesIn', 'ambiguous', [`${METERS}_bytesinpersec 2.5`]],
  [
    'isrShrinks',
    'ambiguous',
    [`${METERS}_bytesinpersec 2.5`, 'kafka_server_replicamanager_isrshrinkspersec 0'],
  ],
  ['bytesIn', 'implausible', [`${METERS}_bytesin_total 2.5`]],
  ['handlerIdleNanos', 'ambiguous', ['kafka_server_request_handler_avg_idle_percent 93.5']],
  [
    'handlerIdleNanos',
    'implausible',
    [
      'kafka_network_socketserver_networkprocessoravgidlepercent 93',
      'kafka_server_requesthandleravgidlepercent_oneminuterate 0.9',
    ],
  ],
  ['networkIdle', 'implausible', ['kafka_network_socketserver_networkprocessoravgidlepercent 93']],
  ['requestTimeCount', 'ambiguous', [`${TIMES}_totaltimems{request="Produce"} 12`]],
  [
    'requestTimeCount',
    'ambiguous',
    ['total', 'throttle'].flatMap((phase, index) => [
      percentile(phase),
      `${TIMES}_${phase}timems{request="Produce"} ${index ? 0 : 700}`,
    ]),
  ],
  [
    'requestTimeP99',
    'ambiguous',
    [
      help('latency_seconds', 'TotalTimeMs', 'RequestMetrics', '99thPercentile', 'kafka.network'),
      'latency_seconds{request="Produce"} 0.02',
    ],
  ],
])('%s is a blind spot, as %s: %j', (metric, reason, lines) => {
  const { readings, dropped, doubts } = read(...lines);
  expect(readings.filter((each) => each.metric === metric)).toEqual([]);
  expect(dropped).toContain(metric);
  expect(doubts).toContainEqual(expect.objectContaining({ metric, reason }));
});
