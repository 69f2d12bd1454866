import { sum } from 'es-toolkit';
import { z } from 'zod';
import type { Severity } from '@/lib/model/finding';
import type { NodeSample } from '@/lib/model/samples';
import { formatCount } from '@/lib/model/units';
import { named } from '@/lib/text/named';
import { ARE, IS, say } from '@/lib/text/words';
import type { Condition, Judge, Judged, Link, Poll, Told, Trouble } from '../cause';
import { figureLine, sourceOf } from './evidence';
import { createFollowerGuess } from './lagging-follower';
import { overlapping } from './links';

/** The key of trouble that only the brokers' counts show, with no broker to blame. */
export const COUNTED = 'counted';

const isCounted = ({ kind, key }: Trouble) => key === `${kind}:${COUNTED}`;

/** Counts and metadata can show one trouble twice, and the finding that says more then leads. */
export const itsOwnCount: Link = (cause, effect) =>
  !isCounted(cause) && isCounted(effect) && overlapping(cause, effect);

export interface PartitionGauge {
  signal: 'underReplicatedPartitions' | 'underMinIsrPartitions' | 'offlinePartitions';
  severity: (poll: Poll) => Severity;
  /** Completes "3 partitions are …". */
  state: string;
  advice: string;
}

export const counted = z.object({
  from: z.literal('counts'),
  count: z.number(),
  /** Null for a count of the whole cluster. */
  leaders: z.array(z.number()).nullable(),
  /** The broker that is probably missing from them. */
  suspect: z.number().optional(),
  /** No controller counts them: they are what a lost broker led and nobody took over. */
  inferred: z.literal(true).optional(),
});
type Counted = z.infer<typeof counted>;

function countOn({ signals, absence }: NodeSample, { signal }: PartitionGauge, poll: Poll): number {
  if (absence) return signal === 'offlinePartitions' ? absence.leaderless : 0;
  const count = signals[signal] ?? 0;
  // Up to Kafka 3.6 this also counts partitions that have all their replicas, but fewer than min ISR.
  const mayBeSettings = signal === 'underMinIsrPartitions' && poll.gaps.metadata === 'unconfigured';
  return mayBeSettings ? Math.min(count, signals.underReplicatedPartitions ?? count) : count;
}

function countedTrouble(gauge: PartitionGauge, poll: Poll): Condition<Counted>[] {
  const { signal, severity } = gauge;
  const nodes = poll.nodes.filter(
    (node) => (node.up !== false || node.absence) && countOn(node, gauge, poll),
  );
  if (nodes.length === 0) return [];
  const counts = nodes.map((node) => countOn(node, gauge, poll));
  // Every controller counts the whole cluster's offline partitions; a leader counts only its own.
  const clusterWide = signal === 'offlinePartitions';
  const count = clusterWide ? Math.max(...counts) : sum(counts);
  const holders = poll.nodes.filter(
    ({ role, up, absence }) => role === 'broker' && (up !== false || absence),
  );
  const ids = (clusterWide ? holders : nodes).map(({ nodeId }) => nodeId);
  const inferred = nodes.every(({ absence }) => absence) || undefined;
  return [
    {
      key: COUNTED,
      severity: severity(poll),
      subject: {},
      reach: { brokers: ids, topics: null },
      intensity: count,
      // Beside metadata that shows nothing, a count may only be a moment older or newer.
      ...(poll.replication && { confirmed: 'once-sustained' }),
      facts: { from: 'counts', count, leaders: clusterWide ? null : ids, inferred },
    },
  ];
}

const isCount = (facts: { from: string }): facts is Counted => facts.from === 'counts';

/** Where the admin API is not asked, this puts a judge's counts down to the broker that is probably missing. */
export function withSuspect<Facts extends { from: string }>(
  judge: Judge<Facts>,
  suspectOf: (poll: Poll) => number | undefined = createFollowerGuess(),
): Judge<Facts> {
  return (poll, open) => {
    const judged = judge(poll, open);
    const suspect = poll.gaps.metadata === 'unconfigured' ? suspectOf(poll) : undefined;
    if (!judged || suspect === undefined) return judged;
    const blame = (one: Condition<Facts>) => ({
      ...one,
      subject: { broker: suspect },
      // Of polls with the same count, one that names the broker tells more.
      intensity: (one.intensity ?? 0) + 0.5,
      facts: { ...one.facts, suspect },
    });
    return {
      ...judged,
      conditions: judged.conditions.map((one) => (isCount(one.facts) ? blame(one) : one)),
    };
  };
}

export const countFigure = ({ state }: PartitionGauge, { count, inferred }: Counted): string =>
  `${formatCount(count, 'partition')} ${inferred ? 'probably ' : ''}${state}`;

export const suspectAction = ({ suspect }: Counted) =>
  suspect === undefined
    ? undefined
    : say`Check that ${named.broker(suspect)} runs and keeps up. Restart no other broker.`;

export const tellCount = (
  { signal, state, advice }: PartitionGauge,
  { count, leaders, suspect, inferred }: Counted,
): Told => ({
  summary: say`${formatCount(count, 'partition')}${leaders ? say` led by ${named.brokers(leaders)}` : ''} ${count === 1 ? IS : ARE} ${inferred ? 'probably ' : ''}${state}${suspect === undefined ? '' : say`, ${inferred ? '' : 'probably '}because of ${named.broker(suspect)}`}.`,
  evidence: figureLine('Partitions', count, 'count', {
    threshold: 'any',
    source: inferred ? `${sourceOf('leaderCount')}, summed before and after` : sourceOf(signal),
  }),
  advice: [
    { text: advice },
    ...(suspect === undefined || !leaders
      ? []
      : [
          {
            text: say`The counts do not name the follower, but they point at ${named.broker(suspect)}. Check that it runs, and its disk, GC and network link. The leaders’ logs name it for certain: search for “Shrinking ISR”.`,
          },
        ]),
    {
      text: 'Only the count is known. Brakelight sees which partitions and replicas only while it watches through a bootstrap address that answers, with the right to describe every topic and its settings.',
    },
  ],
});

/** The brokers whose count is missing. Any one controller counts all offline partitions. */
function uncounted({ signal }: PartitionGauge, { nodes, brokers }: Poll): number[] {
  const anyCount = nodes.some(({ signals }) => signals[signal] !== null);
  if (signal === 'offlinePartitions' && anyCount) return [];
  return brokers.filter(({ now }) => now.signals[signal] === null).map(({ id }) => id);
}

function blindSpotOf({ state, signal }: PartitionGauge, missing: number[], poll: Poll) {
  const some = missing.length < poll.brokers.length;
  const noCount = !poll.nodes.some(({ status }) => status === 'read')
    ? 'neither were any metrics'
    : signal === 'offlinePartitions'
      ? 'no controller’s metrics count them'
      : 'no exporter counts them';
  const why = poll.replication
    ? 'some are short of replicas, and their min.insync.replicas could not be read'
    : say`the admin API was not read, and ${some ? say`there is no count from ${named.brokers(missing)}` : noCount}`;
  const summary = say`Cannot tell whether partitions are ${state}: ${why}.`;
  return { summary, brokers: [], essential: poll.replication !== null };
}

/**
 * Prefers what the metadata shows. The brokers' own counts stand in where it cannot be read, or
 * where an authorizer hides the topics in trouble.
 */
export function withGaugeFallback<Facts>(
  gauge: PartitionGauge,
  poll: Poll,
  fromMetadata: Condition<Facts>[] | null,
): Judged<Facts | Counted> {
  const conditions = fromMetadata?.length ? fromMetadata : countedTrouble(gauge, poll);
  const missing = uncounted(gauge, poll);
  const hasCounts = ({ reach }: Trouble) => !reach.brokers.some((id) => missing.includes(id));
  const checked: Judged<Facts | Counted> = { conditions, checked: 'cluster', blindSpots: [] };
  if (fromMetadata) {
    const hidesTopics = poll.withheld !== undefined && poll.withheld.topics !== 0;
    return { ...checked, wasChecked: (one) => !hidesTopics || !isCounted(one) || hasCounts(one) };
  }
  const { metadata } = poll.gaps;
  // Without a controller's count, only a lost broker can have shown offline partitions.
  const areAllBack =
    gauge.signal === 'offlinePartitions' &&
    metadata === 'unconfigured' &&
    poll.nodes.length > 0 &&
    poll.nodes.every(({ role, status }) => role === 'broker' && status === 'read');
  const metadataLost = metadata !== null && metadata !== 'unconfigured';
  if (!metadataLost && missing.length === 0 && poll.brokers.length > 0) return checked;
  return {
    conditions,
    checked: [],
    blindSpots: metadataLost ? [] : [blindSpotOf(gauge, missing, poll)],
    // Counts cannot end what the metadata began, as they leave out leaderless partitions, unless
    // the bootstrap address is gone for good.
    wasChecked: (one) =>
      (isCounted(one) ? hasCounts(one) || areAllBack : metadata === 'unconfigured') || undefined,
  };
}
