import { range } from 'es-toolkit';
import type { ConsumeOptions, Load } from '@/e2e/lab/clients';
import type { StartFault } from '@/e2e/lab/faults/fault';
import * as faults from '@/e2e/lab/faults/reported';
import type { Lab } from '@/e2e/lab/lab';
import { waitFor } from '@/e2e/lab/wait';
import type { Expectation, Round, Scenario } from '../scenario';

const GROUP = 'uploads';

const reported = (
  name: string,
  fault: StartFault,
  broker: number,
  expected: Expectation,
): Scenario => ({
  name: `report-${name}`,
  dialect: 'brakelight',
  strength: null,
  expected,
  start: (lab) => fault(lab, { broker }),
  holdSeconds: 16,
});

/** A group keeps up with a topic of three partitions, until `act`. */
function inGroup(
  name: string,
  members: Partial<ConsumeOptions>[],
  act: (lab: Lab, topic: string, consumers: Load[]) => unknown,
  cause: Expectation['cause'],
): Scenario {
  const topic = `uploads-${name}`;
  let consumers: Load[] = [];
  return {
    name: `report-${name}`,
    dialect: 'brakelight',
    strength: null,
    traffic: 'none',
    question: { group: GROUP },
    expected: { verdict: 'healthy', cause },
    thresholds: { consumerBehindSeconds: 15, rebalanceStuckSeconds: 15 },
    withinSeconds: 50,
    holdSeconds: 50,
    async prelude({ admin, clients }) {
      await admin.createTopic(topic, { partitions: 3 });
      clients.produce({ topic, clientId: 'uploader', recordsPerSec: 15, partitions: range(3) });
      consumers = members.map((member, index) =>
        clients.consume({ topic, group: GROUP, clientId: `worker-${index}`, ...member }),
      );
      for (const consumer of consumers) {
        await waitFor('the first reads', async () => (await consumer.progress()).records > 0);
      }
    },
    async start(lab) {
      await act(lab, topic, consumers);
      return { showing: () => Promise.resolve(true), stop: () => lab.admin.deleteTopic(topic) };
    },
  };
}

async function addPartitions({ admin, clients }: Lab, topic: string) {
  await admin.growTopic(topic, 5);
  await waitFor('the new partitions', async () => (await admin.endOffsets(topic)).length === 5);
  clients.produce({ topic, clientId: 'uploader', recordsPerSec: 10, partitions: [3, 4] });
}

const unseenPartitions = inGroup('unseen-partitions', [{}], addPartitions, {
  kind: 'partitions-unassigned',
  group: GROUP,
  facts: { partitions: [3, 4] },
});

/** Harmless: its consumer is restarted cleanly, and takes the new partitions. */
const seenPartitions: Scenario = {
  ...inGroup(
    'seen-partitions',
    [{}],
    async (lab, topic, [old]) => {
      await addPartitions(lab, topic);
      await old?.stop();
      lab.clients.consume({ topic, group: GROUP, clientId: 'worker-0' });
    },
    null,
  ),
  expected: {
    verdict: 'healthy',
    cause: null,
    never: ['partitions-unassigned', 'rebalance-stuck'],
  },
  holdSeconds: 40,
};

const hotPartition = inGroup(
  'hot-partition',
  range(3).map(() => ({ recordsPerSec: 40, properties: { 'max.poll.records': 5 } })),
  ({ clients }, topic) =>
    clients.produce({ topic, clientId: 'uploader', recordsPerSec: 200, partitions: [0] }),
  { kind: 'consumer-behind', group: GROUP, facts: { cause: 'hot-partition' } },
);

/** A static member closes without leaving, which to the broker is a crash. */
const deadMember = inGroup(
  'dead-member',
  [{ properties: { 'group.instance.id': 'crashed', 'session.timeout.ms': 300_000 } }],
  async ({ clients }, topic, [crashed]) => {
    await crashed?.stop();
    clients.consume({ topic, group: GROUP, clientId: 'worker-0' });
  },
  { kind: 'rebalance-stuck', group: GROUP, says: ['session.timeout.ms'] },
);

const healthy = (cause: Expectation['cause']): Expectation => ({ verdict: 'healthy', cause });

const QUIET: Expectation = {
  ...healthy(null),
  never: ['unknown-topic', 'frequent-commits', 'compaction-stopped', 'no-coordinator'],
};

/** Faults from public reports, which docs/contributing/scorecard.md credits. The dead member outlasts its scenario. */
export const REPORTED_ROUNDS: Round[] = [
  {
    lab: { mode: 'combined', brokers: 2, properties: faults.REPORTED_PROPERTIES },
    scenarios: [
      {
        ...reported(
          'missing-topic',
          faults.writeToMissingTopic,
          1,
          healthy({ kind: 'unknown-topic' }),
        ),
        cold: true,
      },
      reported('no-coordinator', faults.lackCoordinator, 1, {
        verdict: 'slow',
        cause: { kind: 'no-coordinator', says: ['transaction.state.log.replication.factor=3'] },
      }),
      reported('new-compacted-topic', faults.openCompactedTopic, 2, QUIET),
      reported(
        'compaction-stopped',
        faults.breakCompaction,
        2,
        healthy({ kind: 'compaction-stopped', broker: 2 }),
      ),
      {
        ...reported('lingering-producer', faults.lingerOnEachRecord, 1, QUIET),
        question: { client: 'importer' },
        holdSeconds: 10,
      },
      reported(
        'commit-storm',
        faults.commitEveryRecord,
        1,
        healthy({ kind: 'frequent-commits', says: ['rating'] }),
      ),
      reported('unthrottled-move', faults.moveWithoutThrottle, 2, {
        verdict: 'slow',
        cause: { kind: 'slow-replication', broker: 2, says: ['reassignment'] },
      }),
      reported('acl-scan', faults.scanAcls, 2, {
        verdict: 'slow',
        cause: { kind: 'handler-saturated', broker: 2, says: ['Metadata'] },
      }),
      seenPartitions,
      unseenPartitions,
      hotPartition,
      deadMember,
    ],
  },
];
