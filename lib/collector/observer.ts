import { withServingBrokers } from '@/lib/analysis/groups/serving-brokers';
import type { Limits } from '@/lib/model/cluster-settings';
import type { ClusterState, Observation } from '@/lib/model/observation';
import { valueOrNull } from '@/lib/model/outcome';
import type { PollBatch } from '@/lib/model/poll-batch';
import type { RawPoll } from '@/lib/model/raw-poll';
import type { IsrEvent, Mark, NodeSample } from '@/lib/model/samples';
import type { PageMemory } from '@/lib/model/scrape';
import { createClusterTracker, emptyCluster, type ClusterStep } from './cluster/cluster-tracker';
import { createIsrEvents } from './cluster/isr-events';
import * as marks from './cluster/marks';
import { createRestartInputs } from './cluster/restart-inputs';
import { createAbsences } from './nodes/absences';
import { createNodesTracker } from './nodes/nodes-tracker';
import { createDiskTracker, createVolumeTracker } from './offsets/disk-tracker';
import { failedLogDirs } from './offsets/failed-log-dirs';
import { createOffsetsTracker } from './offsets/offsets-tracker';

export interface Observed {
  observation: Observation;
  writes: Omit<PollBatch, 'judgement' | 'setup'>;
}

function isUp(
  { nodeId, role, status, absence }: NodeSample,
  { cluster, gaps }: ClusterStep,
): boolean | null {
  if (absence?.sure) return false;
  if (role === 'controller' || gaps.metadata) return status === 'read' || null;
  return cluster.brokers.some(({ id, awaySince }) => id === nodeId && awaySince === null);
}

function clusterMarks(at: number, step: ClusterStep, isrEvents: IsrEvent[]): Mark[] {
  const { earlier, cluster } = step;
  if (step.gaps.metadata === 'unconfigured') return [];
  return [
    ...marks.membershipMarks(at, earlier.brokers, cluster.brokers),
    ...marks.leaderMarks(at, isrEvents),
    ...marks.reassignmentMarks(at, earlier.reassignments, cluster.reassignments, isrEvents),
    ...marks.growthMarks(step.partitions.growth),
    ...marks.quotaMarks(step.quotaChanges),
    ...marks.configMarks(step.configChanges),
  ];
}

/** Turns each poll into rates and changes: for the rules to see, and for the store to keep. */
export function createObserver(
  limits: Limits,
  remembered: ClusterState = emptyCluster(),
  pages: PageMemory[] = [],
): (poll: RawPoll) => Observed {
  const trackCluster = createClusterTracker(remembered);
  const trackNodes = createNodesTracker(limits, pages);
  const withAbsences = createAbsences();
  const findIsrEvents = createIsrEvents(remembered);
  const offsetsTracker = createOffsetsTracker(remembered.groups);
  const disks = createDiskTracker();
  const trackVolumes = createVolumeTracker();
  let replicas: Pick<Observation, 'failedLogDirs' | 'replicationThrottles'> = {};
  let withheld: Observation['withheld'];
  let eligibleLeaders: Observation['eligibleLeaders'];
  let quorum: Observation['quorum'];
  const trackRestartInputs = createRestartInputs();

  return (poll) => {
    const { scheduledAt: at, intervalMs, slowAdmin: slow } = poll;
    const step = trackCluster(poll);
    const { earlier, gaps, partitions } = step;
    const round =
      slow && offsetsTracker.read(poll, withServingBrokers(slow, step.cluster), step.cluster);
    withheld = slow?.withheld ?? withheld;
    if (poll.admin) eligibleLeaders = valueOrNull(poll.admin.eligibleLeaders) ?? undefined;
    if (!poll.adminPending) quorum = poll.admin?.quorum;
    const offsets = round?.offsets ?? null;
    const partitionSizes = slow ? disks.read(slow.logDirs, step.cluster.partitions) : [];
    if (slow) {
      replicas = {
        failedLogDirs: failedLogDirs(slow.logDirs, step.cluster.partitions),
        replicationThrottles: new Map(
          slow.replicationThrottles?.map((each) => [
            each.brokerId,
            valueOrNull(each.outcome) ?? [],
          ]),
        ),
      };
    }
    const cluster = { ...step.cluster, groups: offsetsTracker.groups() };

    const { nodes: scraped, marks: nodeMarks } = trackNodes(poll, cluster);
    const nodes =
      gaps.metadata === 'unconfigured' ? withAbsences(scraped, at, intervalMs) : scraped;
    for (const node of nodes) {
      node.up = isUp(node, step);
      if (node.up && !gaps.metadata) Object.assign(node.signals, disks.diskOf(node.nodeId));
    }
    const restarted = nodes.filter((node) => node.restarted).map(({ nodeId }) => nodeId);
    const isrEvents = findIsrEvents(at, partitions.moves, cluster, restarted);

    const shared = { at, intervalMs, nodes, isrEvents };
    const brokersChanged =
      (cluster.brokers.length > 0 || earlier.brokers.length > 0) &&
      cluster.brokers !== earlier.brokers;
    return {
      observation: {
        ...shared,
        cluster,
        gaps,
        prometheusProblem: poll.prometheus?.problem?.message,
        withheld,
        logDirs: slow?.logDirs,
        ...replicas,
        eligibleLeaders,
        quorum,
        quotaChanges: step.quotaChanges,
        topicGrowth: partitions.growth,
        partitionRates: offsets?.seconds ? offsets.partitionRates : null,
        groupLag: offsets?.groupLag ?? null,
        logs: round?.logs ?? null,
        groupsAnswered: round?.groupRound?.answered,
      },
      writes: {
        ...shared,
        kafkaClusterId: cluster.kafkaClusterId,
        kafkaVersion: cluster.kafkaVersion,
        admin:
          gaps.metadata === 'unconfigured'
            ? null
            : { failure: gaps.metadata, quotasRead: !gaps.quotas },
        brokers: brokersChanged ? cluster.brokers : null,
        changedPartitions: partitions.changed,
        deletedTopics: partitions.deletedTopics,
        quotaChanges: step.quotaChanges,
        configChanges: step.configChanges,
        marks: [...nodeMarks, ...clusterMarks(at, step, isrEvents)],
        offsets,
        partitionSizes,
        restartInputs: trackRestartInputs(poll),
        volumeRound: slow ? trackVolumes(at, intervalMs, slow.logDirs) : undefined,
        groups: round?.groups ?? null,
        groupRound: round?.groupRound ?? null,
      },
    };
  };
}
