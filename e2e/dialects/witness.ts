import type { Metric } from '@/lib/model/mbeans';
import type { Tags } from '@/lib/model/scrape';
import type { Jolokia } from '../lab/jolokia';
import { TOPIC } from './steady-load';

export interface Witnessed {
  metric: Metric;
  tags: Tags;
  bean: string;
  attribute: string;
  /** How far a reading may lie outside the witness's two: 0 for what only grows. */
  slack: number;
}

const watch = (metric: Metric, bean: string, attribute = 'Count', tags = {}, slack = 0) => ({
  metric,
  tags,
  bean: bean.startsWith('type=') ? `kafka.server:${bean}` : bean,
  attribute,
  slack,
});
const topics = 'type=BrokerTopicMetrics,name=';
const produceTime = 'kafka.network:type=RequestMetrics,name=TotalTimeMs,request=Produce';
const produceTotal = { request: 'Produce', phase: 'Total' };

/** Spelled out here, so that a mistake in the product's table of MBeans is not repeated. */
export const WITNESSED: Witnessed[] = [
  watch('handlerIdleNanos', 'type=KafkaRequestHandlerPool,name=RequestHandlerAvgIdlePercent'),
  watch('bytesIn', `${topics}BytesInPerSec`),
  watch('bytesOut', `${topics}BytesOutPerSec`),
  watch('messagesIn', `${topics}MessagesInPerSec`),
  watch('produceBatches', `${topics}TotalProduceRequestsPerSec`),
  watch('bytesIn', `${topics}BytesInPerSec,topic=${TOPIC}`, 'Count', { topic: TOPIC }),
  watch('isrShrinks', 'type=ReplicaManager,name=IsrShrinksPerSec'),
  watch('partitionCount', 'type=ReplicaManager,name=PartitionCount', 'Value'),
  watch('requestTimeCount', produceTime, 'Count', produceTotal),
  watch('requestTimeMean', produceTime, 'Mean', produceTotal, 0.05),
  watch('logFlushCount', 'kafka.log:type=LogFlushStats,name=LogFlushRateAndTimeMs'),
  watch('gcMillis', 'java.lang:type=GarbageCollector,name=Copy', 'CollectionTime', {
    collector: 'Copy',
  }),
  watch('cpuNanos', 'java.lang:type=OperatingSystem', 'ProcessCpuTime'),
  watch('startTimeMillis', 'java.lang:type=Runtime', 'StartTime'),
  watch(
    'networkIdle',
    'kafka.network:type=SocketServer,name=NetworkProcessorAvgIdlePercent',
    'Value',
    {},
    0.05,
  ),
  watch(
    'produceByteRate',
    'type=Produce,user=ANONYMOUS,client-id=steady',
    'byte-rate',
    { user: 'ANONYMOUS', clientId: 'steady' },
    0.05,
  ),
];

export interface Testimony {
  atMs: number;
  /** In the order of `WITNESSED`. */
  values: (number | null)[];
}

/** The moment of a slow answer is unknown, and that would count as an error in every rate. */
const PROMPT_MS = 150;
const MOST_TRIES = 10;

export async function askWitness(jolokia: Jolokia, triesLeft = MOST_TRIES): Promise<Testimony> {
  const startMs = performance.now();
  const values = await Promise.all(
    WITNESSED.map(({ bean, attribute }) => jolokia.number(bean, attribute)),
  );
  const tookMs = performance.now() - startMs;
  if (tookMs > PROMPT_MS && triesLeft > 1) return askWitness(jolokia, triesLeft - 1);
  return { atMs: startMs + tookMs / 2, values };
}
