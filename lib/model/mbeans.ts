export const REQUEST_TYPES = ['Produce', 'FetchConsumer', 'FetchFollower'] as const;
export type RequestType = (typeof REQUEST_TYPES)[number];

/** Each is a histogram named `<phase>TimeMs`. Total is the sum of the others, without Throttle. */
export const REQUEST_PHASES = [
  'Total',
  'RequestQueue',
  'Local',
  'Remote',
  'ResponseQueue',
  'ResponseSend',
  'Throttle',
] as const;
export type RequestPhase = (typeof REQUEST_PHASES)[number];

export type TagName =
  | 'user'
  | 'clientId'
  | 'topic'
  | 'request'
  | 'phase'
  | 'version'
  | 'error'
  | 'listener'
  | 'networkProcessor'
  | 'ip'
  | 'collector';

interface MBeanAttribute {
  objectName: string;
  attribute: string;
  /** What tells its series apart. Kafka leaves an empty tag out. */
  tags: readonly TagName[];
}

const bean = (objectName: string, attribute: string, ...tags: TagName[]): MBeanAttribute => ({
  objectName,
  attribute,
  tags,
});
const client = (type: string, attribute: string) =>
  bean(`kafka.server:type=${type}`, attribute, 'user', 'clientId');
const muted = (type: string) => bean(`kafka.server:type=${type}`, 'queue-size');
const handlerPool = (name: string) =>
  bean(`kafka.server:type=KafkaRequestHandlerPool,name=${name}`, 'Count');
const requestTime = (attribute: string) =>
  bean('kafka.network:type=RequestMetrics,name=*TimeMs', attribute, 'request', 'phase');
const topicMeter = (name: string, ...tags: TagName[]) =>
  bean(`kafka.server:type=BrokerTopicMetrics,name=${name}`, 'Count', ...tags);
const replicaManager = (name: string, attribute: string) =>
  bean(`kafka.server:type=ReplicaManager,name=${name}`, attribute);
const socket = (attribute: string, ...tags: TagName[]) =>
  bean('kafka.server:type=socket-server-metrics', attribute, ...tags);
const logFlush = (attribute: string) =>
  bean('kafka.log:type=LogFlushStats,name=LogFlushRateAndTimeMs', attribute);

/** Every MBean attribute that Brakelight reads. Readers deliver values in the MBean's own unit. */
export const MBEANS = {
  produceByteRate: client('Produce', 'byte-rate'),
  produceThrottleTime: client('Produce', 'throttle-time'),
  fetchByteRate: client('Fetch', 'byte-rate'),
  fetchThrottleTime: client('Fetch', 'throttle-time'),
  requestThreadPercent: client('Request', 'request-time'),
  requestThrottleTime: client('Request', 'throttle-time'),
  mutationRate: client('ControllerMutation', 'mutation-rate'),
  mutationThrottleTime: client('ControllerMutation', 'throttle-time'),
  produceMuted: muted('Produce'),
  fetchMuted: muted('Fetch'),
  requestMuted: muted('Request'),
  ipConnectionRate: socket('connection-accept-rate', 'ip'),
  ipThrottleTime: socket('ip-connection-accept-throttle-time', 'listener'),

  handlerIdleNanos: handlerPool('RequestHandlerAvgIdlePercent'),
  brokerHandlerIdleNanos: handlerPool('BrokerRequestHandlerAvgIdlePercent'),
  controllerHandlerIdleNanos: handlerPool('ControllerRequestHandlerAvgIdlePercent'),
  networkIdle: bean('kafka.network:type=SocketServer,name=NetworkProcessorAvgIdlePercent', 'Value'),
  networkWaitNanos: socket('io-wait-time-ns-total', 'listener', 'networkProcessor'),
  requestQueueSize: bean('kafka.network:type=RequestChannel,name=RequestQueueSize', 'Value'),

  requestTimeCount: requestTime('Count'),
  requestTimeMean: requestTime('Mean'),
  requestTimeP50: requestTime('50thPercentile'),
  requestTimeP99: requestTime('99thPercentile'),
  requests: bean(
    'kafka.network:type=RequestMetrics,name=RequestsPerSec',
    'Count',
    'request',
    'version',
  ),
  requestErrors: bean(
    'kafka.network:type=RequestMetrics,name=ErrorsPerSec',
    'Count',
    'request',
    'error',
  ),
  producePurgatorySize: bean(
    'kafka.server:type=DelayedOperationPurgatory,name=PurgatorySize,delayedOperation=Produce',
    'Value',
  ),
  produceDelayed: bean(
    'kafka.server:type=DelayedOperationPurgatory,name=NumDelayedOperations,delayedOperation=Produce',
    'Value',
  ),

  bytesIn: topicMeter('BytesInPerSec', 'topic'),
  bytesOut: topicMeter('BytesOutPerSec', 'topic'),
  messagesIn: topicMeter('MessagesInPerSec', 'topic'),
  produceBatches: topicMeter('TotalProduceRequestsPerSec', 'topic'),
  replicationBytesIn: topicMeter('ReplicationBytesInPerSec'),
  replicationBytesOut: topicMeter('ReplicationBytesOutPerSec'),

  isrShrinks: replicaManager('IsrShrinksPerSec', 'Count'),
  isrExpands: replicaManager('IsrExpandsPerSec', 'Count'),
  underReplicatedPartitions: replicaManager('UnderReplicatedPartitions', 'Value'),
  underMinIsrPartitions: replicaManager('UnderMinIsrPartitionCount', 'Value'),
  partitionCount: replicaManager('PartitionCount', 'Value'),
  leaderCount: replicaManager('LeaderCount', 'Value'),
  producerIdCount: replicaManager('ProducerIdCount', 'Value'),
  replicaMinFetchRate: bean(
    'kafka.server:type=ReplicaFetcherManager,name=MinFetchRate,clientId=Replica',
    'Value',
  ),
  offlinePartitions: bean(
    'kafka.controller:type=KafkaController,name=OfflinePartitionsCount',
    'Value',
  ),
  activeController: bean(
    'kafka.controller:type=KafkaController,name=ActiveControllerCount',
    'Value',
  ),

  logFlushCount: logFlush('Count'),
  logFlushMean: logFlush('Mean'),
  logFlushP99: logFlush('99thPercentile'),

  gcMillis: bean('java.lang:type=GarbageCollector', 'CollectionTime', 'collector'),
  heapUsedBytes: bean('java.lang:type=Memory', 'HeapMemoryUsage.used'),
  heapMaxBytes: bean('java.lang:type=Memory', 'HeapMemoryUsage.max'),
  cpuNanos: bean('java.lang:type=OperatingSystem', 'ProcessCpuTime'),
  processors: bean('java.lang:type=OperatingSystem', 'AvailableProcessors'),
  startTimeMillis: bean('java.lang:type=Runtime', 'StartTime'),
} as const;

export type Metric = keyof typeof MBEANS;
