import { z } from 'zod';
import { partitionName } from '@/lib/model/admin-snapshot';
import { formatCount, formatList } from '@/lib/model/units';
import { named } from '@/lib/text/named';
import { ARE, IS, say, verb } from '@/lib/text/words';
import {
  defineCause,
  WARNING,
  type Condition,
  type Judge,
  type Link,
  type Poll,
  type Told,
} from './cause';
import { figureLine, sourceOf } from './shared/evidence';
import { sameBroker, sameOrUnattributed } from './shared/links';
import { brokerBlindSpots, failedDirCount } from './shared/log-dirs';
import { EVICTED_WITHIN_MS, partitionSet, reachOf, setOf } from './shared/replicas';

declare module '@/lib/model/finding' {
  interface CauseThresholds {
    'disk-failed': never;
  }
}

const SOURCE = 'DescribeLogDirs request';

const schema = z.object({
  broker: z.number(),
  count: z.number(),
  /** Empty where only the broker's count is known. */
  paths: z.array(z.string()),
  /** The replicas that it has lost with them. */
  replicas: partitionSet.nullable(),
});
type Facts = z.infer<typeof schema>;

function conditionOf(broker: number, count: number, poll: Poll): Condition<Facts> {
  const { paths = [], lost = [] } = poll.failedLogDirs?.get(broker) ?? {};
  const isListed = paths.length === count;
  const names = new Set(isListed ? lost.map(partitionName) : []);
  const partitions = poll.cluster.partitions.filter((each) => names.has(partitionName(each)));
  const { brokers, topics } = reachOf(partitions);
  return {
    key: String(broker),
    severity: partitions.some(({ leader }) => leader === null) ? 'critical' : 'warning',
    subject: { broker },
    reach: {
      brokers: [broker, ...brokers.filter((id) => id !== broker)],
      topics: names.size > 0 ? topics : null,
    },
    // A poll that knows the path is worth more.
    intensity: count + Number(isListed),
    facts: {
      broker,
      count,
      paths: isListed ? paths : [],
      replicas: isListed ? setOf(partitions) : null,
    },
  };
}

const judge: Judge<Facts> = (poll) => {
  const counts = poll.brokers.map(({ id }) => ({ id, count: failedDirCount(poll, id) }));
  const checked = counts.filter(({ count }) => count !== null).map(({ id }) => id);
  const unknown = poll.brokers.filter(
    ({ id, now }) => now.status === 'read' && !checked.includes(id),
  );
  return {
    conditions: counts.flatMap(({ id, count }) => (count ? conditionOf(id, count, poll) : [])),
    checked,
    blindSpots: brokerBlindSpots(
      'a log directory has failed',
      unknown.map(({ id }) => [id, 'Neither the exporter nor the admin API has told.']),
    ),
    // Stopping the broker mends nothing. Only one that has left the cluster for good ends it.
    wasChecked: ({ subject: { broker = NaN } }) =>
      checked.includes(broker) ||
      (poll.nodes.length > 0 && poll.nodes.every(({ nodeId }) => nodeId !== broker)),
  };
};

function words({ broker: id, count, paths, replicas }: Facts): Told {
  const broker = named.broker(id);
  const which =
    paths.length > 0
      ? `Log ${count === 1 ? 'directory' : 'directories'} ${formatList(paths)}`
      : count === 1
        ? 'A log directory'
        : `${count} log directories`;
  const loss = replicas?.count
    ? say`, so ${formatCount(replicas.count, 'replica')} there ${replicas.count === 1 ? IS : ARE} offline`
    : '';
  const unnamed = {
    text: say`The path is not known: it comes with the admin API’s next round, given a bootstrap address and Describe on the cluster. The log of ${broker} has it too: search for “Stopping serving replicas in dir”.`,
  };
  return {
    summary: say`${which} of ${broker} ${verb(count === 1 ? 'has' : 'have', 'had')} failed${loss}.`,
    evidence: [
      ...(paths.length > 0
        ? paths.map((path) => ({ label: path, observed: 'KAFKA_STORAGE_ERROR', source: SOURCE }))
        : figureLine('Offline log directories', count, 'count', {
            threshold: 'any',
            source: sourceOf('offlineLogDirs'),
          })),
      ...(replicas?.count
        ? [
            {
              label: 'Offline replicas',
              observed: named.partitions(replicas.first, replicas.count),
              source: SOURCE,
            },
          ]
        : []),
    ],
    advice: [
      ...(paths.length > 0 ? [] : [unnamed]),
      {
        text: say`Find the I/O error in the log of ${broker} and in the kernel’s: the volume may be broken, full or read-only. Kafka does not try a failed directory again, so restart the broker once it is mended.`,
      },
      {
        text: 'Replicas on a new, empty disk are copied again from their leaders. Keep the old disk while any partition is offline, as it may hold the only copy. Restart no other broker meanwhile.',
      },
    ],
  };
}

/** An offline partition reaches the brokers that hold it. */
const holdsIt: Link = (cause, effect) =>
  sameOrUnattributed(cause, effect) &&
  effect.reach.brokers.some((id) => id === cause.subject.broker);

export const diskFailed = defineCause({
  ...WARNING,
  kind: 'disk-failed',
  title: 'Disk failed',
  confirmed: 'as-info',
  explains: {
    'partition-offline': holdsIt,
    'under-min-isr': sameOrUnattributed,
    'under-replicated': sameOrUnattributed,
    'slow-replication': sameOrUnattributed,
    'request-errors': sameBroker,
  },
  // Without the broker's own count, it shows only with the next round.
  showsLateByMs: EVICTED_WITHIN_MS,
  thresholds: {},
  charts: { signals: ['offlineLogDirs', 'underReplicatedPartitions'], isr: true },
  facts: { version: 1, schema },
  judge: () => judge,
  words,
  passed: { words: say`No log directory ${verb('has', 'had')} failed`, beliedBy: [] },
  forTeam: () => ({
    seen: 'Requests for the partitions on that disk may have failed until another broker led them.',
    change: null,
  }),
  action: 'Mend the volume, then restart this broker and no other.',
  brief: ({ count, replicas }) => ({
    figure: `${formatCount(count, 'log directory', 'log directories')} failed${replicas?.count ? `, ${formatCount(replicas.count, 'replica')} offline` : ''}`,
  }),
});
