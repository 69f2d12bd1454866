import type { TopicOptions } from '../admin';
import { defineFault, type Stage } from './fault';
import { above, outOfIsr, produceMs } from './witnesses';

const NAMES = { clientId: 'shipping-service', topic: 'shipments' };

function otherBrokers({ lab, options }: Stage): number[] {
  return lab.brokers.map(({ id }) => id).filter((id) => id !== options.broker);
}

/** Starts `acks=all` writes to partitions that the broker follows, and gives one of their leaders. */
async function startWrites(stage: Stage, topicOptions: TopicOptions = {}) {
  const { lab, options } = stage;
  const others = otherBrokers(stage);
  const assignment =
    topicOptions.assignment ??
    others.map((leader) => [leader, ...others.filter((id) => id !== leader), options.broker]);
  await stage.createTopic({ ...topicOptions, assignment });
  stage.run(
    lab.clients.produce({
      topic: options.topic,
      clientId: options.clientId,
      recordsPerSec: 10 * assignment.length,
      partitions: assignment.map((_, partition) => partition),
    }),
  );
  stage.onStop(async () => {
    lab.followers.release(options.broker);
    await lab.admin.settle();
  });
  return lab.broker(Math.min(...others));
}

/** Replies reach the follower 80 ms (mild) or 250 ms (strong) late. It stays in the ISR. */
export const slowFollower = defineFault(NAMES, async (stage) => {
  const leader = await startWrites(stage);
  stage.lab.followers.delay(stage.options.broker, stage.byStrength(80, 250));
  return above(30, produceMs(leader, 'Remote'));
});

/** Stalls the follower for 8 s, then frees it for 5 s (mild) or 3 s (strong), over and over. */
export const flapFollower = defineFault(NAMES, async (stage) => {
  const { lab, options } = stage;
  await startWrites(stage);
  stage.repeat(async (pause) => {
    lab.followers.limit(options.broker, 0);
    await pause(8000);
    lab.followers.release(options.broker);
    await pause(stage.byStrength(5000, 3000));
  });
  return outOfIsr(lab, options.topic, options.broker);
});

/** Stalls the follower for good, which leaves two copies (mild) or one (strong). */
export const shrinkIsr = defineFault(NAMES, async (stage) => {
  const { lab, options } = stage;
  const twoReplicas = {
    assignment: otherBrokers(stage).map((leader) => [leader, options.broker]),
    config: { 'min.insync.replicas': 1 },
  };
  await startWrites(stage, stage.byStrength<TopicOptions>({}, twoReplicas));
  lab.followers.limit(options.broker, 0);
  return outOfIsr(lab, options.topic, options.broker);
});

/** Stalls the follower of one (mild) or six (strong) partitions that need both their replicas. */
export const fallUnderMinIsr = defineFault(NAMES, async (stage) => {
  const { lab, options } = stage;
  const pairs = otherBrokers(stage).map((leader) => [leader, options.broker]);
  await startWrites(stage, {
    assignment: stage.byStrength(pairs.slice(0, 1), [...pairs, ...pairs, ...pairs]),
    config: { 'min.insync.replicas': 2 },
  });
  lab.followers.limit(options.broker, 0);
  return outOfIsr(lab, options.topic, options.broker);
});

/**
 * The follower gets a reply only every 8 s (mild), or none (strong). It stays in the ISR for
 * `replica.lag.time.max.ms`, so start the lab with `PATIENT_LEADERS`.
 */
export const stallFollowerInIsr = defineFault(NAMES, async (stage) => {
  const { lab, options } = stage;
  await startWrites(stage);
  stage.repeat(async (pause) => {
    lab.followers.limit(options.broker, 0);
    await pause(stage.byStrength(8000, 3_600_000));
    lab.followers.release(options.broker);
    await pause(200);
  });
  let written: number | undefined;
  return async () => {
    const before = written;
    written = (await stage.loads[0]?.progress())?.records;
    return written === before;
  };
});

export const PATIENT_LEADERS = { 'replica.lag.time.max.ms': 60_000 };

/** Harmless: moves a replica of 10 MB (mild) or 30 MB (strong) to the broker, in about 20 s. */
export const reassignPartition = defineFault(
  { clientId: 'review-service', topic: 'reviews' },
  async (stage) => {
    const { admin, clients } = stage.lab;
    const { broker, clientId, topic } = stage.options;
    const others = otherBrokers(stage);
    const bytes = stage.byStrength(10e6, 30e6);
    await stage.createTopic({
      assignment: [others],
      config: {
        'min.insync.replicas': 1,
        'follower.replication.throttled.replicas': `0:${broker}`,
      },
    });
    const properties = { 'batch.size': 200_000 };
    await clients.produce({ topic, clientId, records: bytes / 2000, recordBytes: 2000, properties })
      .done;
    stage.run(clients.produce({ topic, clientId, recordsPerSec: 10 }));
    const throttle = (rate: number | null) =>
      admin.setBrokerConfig(broker, { 'follower.replication.throttled.rate': rate });
    await throttle(bytes / 20);
    stage.onStop(() => throttle(null));
    await admin.reassign(topic, 0, [...others.slice(0, 1), broker]);
    return async () => (await admin.countReassignments()) > 0;
  },
);
