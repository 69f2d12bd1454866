import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { clusterFromFlags } from '@/lib/config/testing/cluster-from-flags';
import type { PollBatch } from '@/lib/model/poll-batch';
import { triageOfBatches } from '@/lib/diagnosis/testing/from-batches';
import { settingsFor, whilePolling } from '../kafka/support/reading';
import type { Lab } from '../lab/lab';
import { waitFor } from '../lab/wait';
import { THROTTLED_CLIENT } from './steady-load';

/** Everything but clients, muted connections and mean times. */
const WITHOUT_CLIENTS = String.raw`lowercaseOutputName: true
includeObjectNames:
  - 'kafka.server:type=KafkaRequestHandlerPool,*'
  - 'kafka.server:type=BrokerTopicMetrics,*'
  - 'kafka.server:type=ReplicaManager,*'
  - 'kafka.network:type=RequestMetrics,name=*TimeMs,request=Produce'
  - 'kafka.network:type=RequestMetrics,name=*TimeMs,request=FetchConsumer'
rules:
  - pattern: '^kafka\.(\w+)<type=(\w+), name=(\w+)(?:, (\w+)=([^,>]+))?><>(Count|Value|99thPercentile):'
    name: kafka_$1_$2_$3_$6
    labels: { '$4': '$5' }
`;
const DELAYS = 'kafka.network:type=RequestMetrics,name=ThrottleTimeMs,request=Produce';
const POLLS = 6;

/** One client is throttled while the p99 of delays is zero. Neither way of connecting may call that healthy. */
export async function proveHiddenThrottling(lab: Lab): Promise<string> {
  const broker = lab.broker(1);
  await broker.setRules(WITHOUT_CLIENTS);
  const port = broker.port('CLIENT');
  lab.clients.flood({
    request: 'produce',
    port,
    topic: 'trickle',
    clientId: 'busy',
    sockets: 1,
    requestsPerSec: 300,
  });
  await waitFor(
    'a p99 of zero',
    async () => (await broker.jolokia.number(DELAYS, '99thPercentile')) === 0,
  );
  await sleep(2000);

  const alone = clusterFromFlags({ metrics: `1=${broker.metricsUrl}`, interval: '1s' });
  for (const settings of [settingsFor(lab), alone]) {
    const batches: PollBatch[] = [];
    await whilePolling(settings, async (_, polled) => {
      await waitFor('some polls', async () => polled.length >= POLLS);
      batches.push(...polled);
    });
    const [from = 0, to = 0] = [batches[0]?.at, batches.at(-1)?.at];
    const { verdict, passed, blindSpots } = triageOfBatches(batches, {
      question: {},
      range: { from, to },
    });
    assert.equal(batches.at(-1)?.nodes[0]?.signals.produceThrottleP99Ms, 0);
    assert.notEqual(verdict, 'healthy');
    assert.ok(blindSpots.some(({ kind, essential }) => kind === 'client-throttled' && essential));
    assert.ok(passed.every(({ kind }) => kind !== 'client-throttled'));
  }
  const sensor = `kafka.server:type=Produce,user=ANONYMOUS,client-id=${THROTTLED_CLIENT}`;
  const delayMs = await broker.jolokia.number(sensor, 'throttle-time');
  assert.ok(delayMs);
  return `a client is delayed by ${Math.round(delayMs)} ms at a p99 of 0, and the verdict is not healthy`;
}
