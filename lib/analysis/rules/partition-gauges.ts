import type { FindingKind, Severity } from '@/lib/model/finding';
import { formatBrokers, formatCount, formatNumber } from '@/lib/model/units';
import type { RuleContext, RuleResult, Sighting } from './rule';
import { inBothTenses, sourceOf } from './wording';

export interface PartitionGauge {
  kind: FindingKind;
  signal: 'underReplicatedPartitions' | 'underMinIsrPartitions' | 'offlinePartitions';
  severity: Severity;
  /** Completes "3 partitions are …". */
  state: string;
  advice: string;
}

function sightingOf(gauge: PartitionGauge, context: RuleContext): Sighting[] {
  const { kind, signal, severity, state, advice } = gauge;
  const nodes = context.nodes.filter(({ up, signals }) => up !== false && signals[signal]);
  if (nodes.length === 0) return [];
  const counts = nodes.map(({ signals }) => signals[signal] ?? 0);
  // Every controller counts the whole cluster's offline partitions; a leader counts only its own.
  const clusterWide = signal === 'offlinePartitions';
  const count = clusterWide ? Math.max(...counts) : counts.reduce((a, b) => a + b);
  const ids = (clusterWide ? context.brokers.map(({ now }) => now) : nodes).map((n) => n.nodeId);
  return [
    {
      kind,
      key: `${kind}:counted`,
      severity,
      subject: {},
      reach: { brokers: ids, topics: null },
      intensity: count,
      ...inBothTenses(
        (t) =>
          `${formatCount(count, 'partition')}${clusterWide ? '' : ` led by ${formatBrokers(ids)}`} ${count === 1 ? t('is', 'was') : t('are', 'were')} ${state}.`,
      ),
      evidence: [
        {
          label: 'Partitions',
          observed: formatNumber(count),
          threshold: 'any',
          source: sourceOf(signal),
        },
      ],
      advice: [
        { text: advice },
        {
          text: 'Only the count is known. To see which partitions and replicas, give Brakelight a bootstrap address and the right to describe every topic and its settings.',
        },
      ],
    },
  ];
}

/**
 * Prefers what the metadata shows. The brokers' own counts stand in where it cannot be read, or
 * where an authorizer hides the topics in trouble.
 */
export function withGaugeFallback(
  gauge: PartitionGauge,
  context: RuleContext,
  fromMetadata: Sighting[] | null,
): RuleResult {
  const { kind, signal, state } = gauge;
  const conditions = fromMetadata?.length ? fromMetadata : sightingOf(gauge, context);
  const isCounted = ({ signals }: RuleContext['nodes'][number]) => signals[signal] !== null;
  const counted =
    signal === 'offlinePartitions'
      ? context.nodes.some(isCounted)
      : context.brokers.length > 0 && context.brokers.every(({ now }) => isCounted(now));
  // Counts cannot end a finding that the metadata began: they leave out leaderless partitions.
  const metadataLost = context.gaps.metadata !== null && context.gaps.metadata !== 'unconfigured';
  if (metadataLost) return { conditions: [], made: [], blindSpots: [] };
  if (fromMetadata || counted) return { conditions, made: [{ kind, brokers: [] }], blindSpots: [] };

  const why = context.replication
    ? 'some are short of replicas, and their min.insync.replicas could not be read'
    : 'there is no bootstrap address, and no exporter counts them';
  const summary = `Cannot tell whether partitions are ${state}: ${why}.`;
  const essential = context.replication !== null;
  return { conditions, made: [], blindSpots: [{ kind, summary, brokers: [], essential }] };
}
