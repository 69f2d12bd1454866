import { isDeepStrictEqual } from 'node:util';
import type { AdminSnapshot, SlowAdminSnapshot } from '@/lib/model/admin-snapshot';
import type { AdminGap, ClusterState, Observation } from '@/lib/model/observation';
import { valueOrNull, type Failure, type Outcome } from '@/lib/model/outcome';
import type { QuotaChange } from '@/lib/model/quota';
import type { RawPoll } from '@/lib/model/raw-poll';
import type { ConfigChange } from '@/lib/model/samples';
import { mergeConfigs, withoutConfigs } from './config-changes';
import { nextBrokers, replicaHolders } from './known-brokers';
import {
  NO_PARTITION_CHANGES,
  partitionChanges,
  partitionsByTopic,
  withAdditions,
  type PartitionChanges,
} from './partition-changes';
import { quotaChanges } from './quota-changes';

type Gaps = Observation['gaps'];

const NOT_YET: Failure = { code: 'other', message: 'Kafka has not answered yet.' };

export const emptyCluster = (): ClusterState => ({
  kafkaClusterId: null,
  kafkaVersion: null,
  brokers: [],
  partitions: [],
  reassignments: [],
  quotas: null,
  brokerConfigs: new Map(),
  topicConfigs: new Map(),
  groups: [],
});

const everyGap = (gap: AdminGap): Gaps => ({
  metadata: gap,
  quotas: gap,
  reassignments: gap,
  brokerConfigs: gap,
  topicConfigs: gap,
});

const gapOf = (outcome: Outcome<unknown> | undefined) =>
  outcome && !outcome.ok ? outcome.failure : null;

export interface ClusterStep {
  earlier: ClusterState;
  /** Each part that did not change is the same object as in `earlier`. */
  cluster: ClusterState;
  gaps: Gaps;
  partitions: PartitionChanges;
  quotaChanges: QuotaChange[];
  configChanges: ConfigChange[];
}

/** Keeps the last that the admin API said of each thing, and reports what changed. */
export function createClusterTracker(remembered: ClusterState): (poll: RawPoll) => ClusterStep {
  let cluster = remembered;
  let gaps = everyGap(NOT_YET);
  let lastRead = remembered.partitions;
  let holders = replicaHolders(remembered.partitions);

  function applyAdmin(at: number, admin: AdminSnapshot, step: ClusterStep) {
    const next = step.cluster;
    step.gaps.metadata = gapOf(admin.metadata);
    step.gaps.quotas = gapOf(admin.quotas);
    step.gaps.reassignments = gapOf(admin.reassignments);

    const metadata = valueOrNull(admin.metadata);
    if (metadata) {
      step.partitions = partitionChanges(at, lastRead, metadata.partitions);
      lastRead = metadata.partitions;
      const { changed, deletedTopics } = step.partitions;
      if (changed.length || deletedTopics.length) {
        next.partitions = metadata.partitions;
        next.topicConfigs = withoutConfigs(next.topicConfigs, deletedTopics);
        holders = replicaHolders(next.partitions);
      }
      next.kafkaClusterId = metadata.clusterId ?? next.kafkaClusterId;
      next.kafkaVersion = metadata.kafkaVersion;
      next.brokers = nextBrokers(at, next.brokers, metadata, holders);
      const isGone = (id: number) => !next.brokers.some((broker) => broker.id === id);
      next.brokerConfigs = withoutConfigs(
        next.brokerConfigs,
        [...next.brokerConfigs.keys()].filter(isGone),
      );
    }
    if (admin.quotas.ok) {
      step.quotaChanges = quotaChanges(at, next.quotas, admin.quotas.value);
      if (step.quotaChanges.length || !next.quotas) next.quotas = admin.quotas.value;
    }
    const reassignments = valueOrNull(admin.reassignments);
    if (reassignments && !isDeepStrictEqual(reassignments, next.reassignments)) {
      next.reassignments = reassignments;
    }
    step.partitions = withAdditions(step.partitions, next.reassignments);
  }

  function applyConfigs(at: number, slow: SlowAdminSnapshot, step: ClusterStep) {
    const next = step.cluster;
    const brokers = mergeConfigs(
      at,
      'broker',
      next.brokerConfigs,
      slow.brokerConfigs.flatMap(({ brokerId, outcome }) =>
        outcome.ok ? [[brokerId, outcome.value]] : [],
      ),
    );
    // The round may have begun before a topic was deleted.
    const existing = partitionsByTopic(next.partitions);
    const topics = mergeConfigs(
      at,
      'topic',
      next.topicConfigs,
      (valueOrNull(slow.topicConfigs) ?? []).flatMap(({ topic, settings }) =>
        existing.has(topic) ? [[topic, settings]] : [],
      ),
    );
    next.brokerConfigs = brokers.configs;
    next.topicConfigs = topics.configs;
    step.configChanges = [...brokers.changes, ...topics.changes];
    const anyRead = slow.brokerConfigs.some(({ outcome }) => outcome.ok);
    step.gaps.brokerConfigs = anyRead ? null : (gapOf(slow.brokerConfigs[0]?.outcome) ?? NOT_YET);
    step.gaps.topicConfigs = gapOf(slow.topicConfigs);
  }

  return ({ scheduledAt: at, admin, adminPending, slowAdmin }) => {
    const step: ClusterStep = {
      earlier: cluster,
      cluster: { ...cluster },
      gaps: { ...gaps },
      partitions: NO_PARTITION_CHANGES,
      quotaChanges: [],
      configChanges: [],
    };
    if (admin) applyAdmin(at, admin, step);
    else if (!adminPending) {
      // What was learnt while there was a bootstrap address can no longer be kept true.
      step.cluster = { ...emptyCluster(), kafkaClusterId: cluster.kafkaClusterId };
      step.gaps = everyGap('unconfigured');
    }
    if (slowAdmin) applyConfigs(at, slowAdmin, step);
    ({ cluster, gaps } = step);
    return step;
  };
}
