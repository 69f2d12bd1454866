// A busy broker's page under Confluent's rules and exporter 1.0.1: 30,600 series, 2.5 MB.
import { REQUEST_PHASES } from '@/lib/model/requests';
import {
  around,
  CLIENTS_PER_BROKER,
  clientWeight,
  counted,
  PRODUCE_QUOTA,
  REPLICAS_PER_BROKER,
  STARTED_AT,
  times,
  topicCount,
  topicName,
  TOPICS_PER_BROKER,
  type FleetShape,
} from './shape';

export interface Family {
  name: string;
  attribute: string;
  /** Its HELP and TYPE lines, if they are not the usual ones. */
  comments?: string;
  /** Each series' labels and value. */
  samples(broker: number): [labels: string, value: number][];
}

const family = (name: string, attribute: string, samples: Family['samples']): Family => ({
  name,
  attribute,
  samples,
});
const gauge = (name: string, value: () => number, labels = '') =>
  family(name, 'Value', () => [[labels, value()]]);
const meter = (name: string, perSec: number) =>
  family(name, 'Count', (broker) => [['', counted(perSec, broker)]]);

const BUSY_REQUESTS = ['Produce', 'FetchConsumer', 'FetchFollower', 'Fetch', 'Metadata'];
const REQUESTS = [...BUSY_REQUESTS, ...times(76, (index) => `SeldomSentType${index}`)];
const QUANTILES = ['0.50', '0.75', '0.95', '0.98', '0.99', '0.999'];
const TOPIC_METERS = { bytesinpersec: 5e4, messagesinpersec: 200, totalproducerequestspersec: 2 };
const CHURN_LIFE_MS = 50_000;

const histogram = (name: string, usual: number) =>
  family(`kafka_network_requestmetrics_${name}`, '50thPercentile', (broker) =>
    REQUESTS.flatMap((request, index): [string, number][] => {
      const isBusy = index < BUSY_REQUESTS.length;
      return [
        ...QUANTILES.map((quantile, rank): [string, number] => [
          `{quantile="${quantile}",request="${request}"}`,
          isBusy ? around(usual * (rank + 1)) : 0,
        ]),
        [`{request="${request}"}`, isBusy ? counted(400, broker) : 0],
      ];
    }),
  );

function clientFamilies({ churning, ownClients }: FleetShape): Family[] {
  const idOf = (index: number, broker: number) =>
    churning && index % 3 === 1
      ? `job-${broker}-${index}-${Math.floor(Date.now() / CHURN_LIFE_MS + index / CLIENTS_PER_BROKER)}`
      : `service-${ownClients ? (broker - 1) * CLIENTS_PER_BROKER + index : index}`;
  const sensor = (
    name: string,
    attribute: string,
    value: (isThrottled: boolean, index: number) => number,
  ) =>
    family(`kafka_server_${name}`, attribute, (broker) =>
      times(CLIENTS_PER_BROKER, (index) => [
        `{client_id="${idOf(index, broker)}"}`,
        value(index % 99 === 0 && index > 0, index),
      ]),
    );
  return [
    sensor('produce_byte_rate', 'byte-rate', (held, index) =>
      around(held ? PRODUCE_QUOTA : 25_000 * clientWeight(index)),
    ),
    sensor('produce_throttle_time', 'throttle-time', (held) => (held ? around(250) : NaN)),
    sensor('request_request_time', 'request-time', () => around(0.5)),
    sensor('request_throttle_time', 'throttle-time', () => NaN),
  ];
}

function topicFamilies({ brokers }: FleetShape): Family[] {
  const topics = Math.max(TOPICS_PER_BROKER, topicCount(brokers));
  return Object.entries(TOPIC_METERS).map(([name, perSec]) =>
    family(`kafka_server_brokertopicmetrics_${name}`, 'Count', (broker) => [
      ['', counted(perSec * TOPICS_PER_BROKER, broker)],
      ...times(TOPICS_PER_BROKER, (index): [string, number] => [
        `{topic="${topicName((index + Math.floor(broker / 30) * TOPICS_PER_BROKER) % topics)}"}`,
        counted(perSec, broker + index),
      ]),
    ]),
  );
}

const perRequest = (name: string, labels: (request: string) => string) =>
  family(`kafka_network_requestmetrics_${name}`, 'Count', (broker) =>
    BUSY_REQUESTS.map((request) => [labels(request), counted(400, broker)]),
  );

/** What triage needs. */
export const neededFamilies = (shape: FleetShape): Family[] => [
  gauge('jmx_config_reload_success_total', () => 1),
  gauge('jmx_exporter_build_info', () => 1, '{name="jmx_prometheus_javaagent",version="1.0.1"}'),
  gauge('jmx_scrape_error', () => 0),
  gauge('jvm_gc_collection_seconds_sum', () => counted(5, 0) / 1000, '{gc="G1 Young Generation"}'),
  gauge('jvm_memory_max_bytes', () => 6e9, '{area="heap"}'),
  gauge('jvm_memory_used_bytes', () => Math.round(around(2e9)), '{area="heap"}'),
  gauge('process_cpu_seconds_total', () => counted(150, 0) / 100),
  family('process_start_time_seconds', 'Value', (broker) => [['', STARTED_AT / 1000 - broker]]),
  family('kafka_log_logflushstats_logflushrateandtimems', 'Count', () => [
    ['', 0],
    ...QUANTILES.map((quantile): [string, number] => [`{quantile="${quantile}"}`, 0]),
  ]),
  gauge('kafka_network_requestchannel_requestqueuesize', () => 0),
  ...REQUEST_PHASES.map((phase) =>
    histogram(`${phase.toLowerCase()}timems`, { Total: 2, Throttle: 0 }[phase as string] ?? 0.4),
  ),
  perRequest('errorspersec', (request) => `{error="NONE",request="${request}"}`),
  perRequest('requestspersec', (request) => `{request="${request}",version="11"}`),
  gauge('kafka_network_socketserver_networkprocessoravgidlepercent', () => around(0.75)),
  ...topicFamilies(shape),
  ...['bytesout', 'replicationbytesin', 'replicationbytesout'].map((name) =>
    meter(`kafka_server_brokertopicmetrics_${name}persec`, 2e7),
  ),
  ...['numdelayedoperations', 'purgatorysize'].map((name) =>
    gauge(
      `kafka_server_delayedoperationpurgatory_${name}`,
      () => 2,
      '{delayedoperation="Produce"}',
    ),
  ),
  meter('kafka_server_kafkarequesthandlerpool_requesthandleravgidlepercent', 0.75e9),
  ...clientFamilies(shape),
  gauge('kafka_server_replicafetchermanager_minfetchrate', () => 9, '{clientid="Replica"}'),
  meter('kafka_server_replicamanager_isrexpandspersec', 0),
  meter('kafka_server_replicamanager_isrshrinkspersec', 0),
  ...Object.entries({
    leadercount: Math.round(REPLICAS_PER_BROKER / 3),
    partitioncount: REPLICAS_PER_BROKER,
    produceridcount: CLIENTS_PER_BROKER,
    underminisrpartitioncount: 0,
    underreplicatedpartitions: 0,
  }).map(([name, value]) => gauge(`kafka_server_replicamanager_${name}`, () => value)),
  family('kafka_server_socketservermetrics_io_wait_time_ns', 'io-wait-time-ns-total', (broker) =>
    times(3, (thread) => [
      `{listener="CLIENT",network_processor="${thread}"}`,
      counted(0.75e9, broker),
    ]),
  ),
];

const perPartition = (name: string, value: (index: number) => number) =>
  family(name, 'Value', () =>
    times(REPLICAS_PER_BROKER, (index) => [
      `{partition="${Math.floor(index / TOPICS_PER_BROKER)}",topic="${topicName(index % TOPICS_PER_BROKER)}"}`,
      value(index),
    ]),
  );

/** The other four fifths of the page. */
export const unneededFamilies = (): Family[] => [
  ...Object.entries({
    atminisr: 0,
    insyncreplicascount: 3,
    laststableoffsetlag: 0,
    replicascount: 3,
    underminisr: 0,
    underreplicated: 0,
  }).map(([name, value]) => perPartition(`kafka_cluster_partition_${name}`, () => value)),
  ...Object.entries({ logstartoffset: 0, numlogsegments: 4, retentionsizeinpercent: 0 }).map(
    ([name, value]) => perPartition(`kafka_log_log_${name}`, () => value),
  ),
  perPartition('kafka_log_log_logendoffset', (index) => counted(20, index)),
  perPartition('kafka_log_log_size', (index) => counted(5000, index)),
  histogram('requestbytes', 4000),
  ...Object.entries(TOPIC_METERS).flatMap(([name, perSec]) =>
    ['One', 'Five', 'Fifteen'].map((minutes) =>
      family(
        `kafka_server_brokertopicmetrics_${name}_${minutes.toLowerCase()}minuterate`,
        `${minutes}MinuteRate`,
        () => times(TOPICS_PER_BROKER, (i) => [`{topic="${topicName(i)}"}`, around(perSec)]),
      ),
    ),
  ),
  ...times(190, (index) =>
    family(`kafka_server_othermetrics_gauge${index}`, 'Value', () =>
      times(2, (thread) => [`{thread="${thread}"}`, index % 4 ? 0 : around(index)]),
    ),
  ),
];
