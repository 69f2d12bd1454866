import { uniq } from 'es-toolkit';
import { groupBy } from '@/lib/analysis/group-by';
import { planBatching, type BatchingPlan } from '@/lib/analysis/topics/batching';
import { planGrowth, type GrowthPlan } from '@/lib/analysis/topics/growth';
import {
  plannedPartitions,
  producerSettings,
  type PlanInput,
} from '@/lib/analysis/topics/plan-input';
import { produceLoadOf, shareOut, type TopicSummary } from '@/lib/analysis/topics/topic-summary';
import { answer } from '@/lib/answer/answer';
import { isAdvisory } from '@/lib/causes/causes';
import type { PartitionState } from '@/lib/model/admin-snapshot';
import { InputError } from '@/lib/model/input-error';
import type { ReportedFinding } from '@/lib/model/triage';
import { formatNames } from '@/lib/model/units';
import { checkName } from './names';
import { presentOf, type ClusterScope } from './scope';
import { loadTopicSummaries } from './topic-summaries';

export interface PartitionLoad extends Pick<
  PartitionState,
  'partition' | 'leader' | 'possibleLeaders' | 'replicas' | 'isr' | 'adding'
> {
  /** The topic's rate, shared out by how far each partition's offset grew. */
  recordsPerSec: number | null;
  /** Of the topic's records. */
  share: number | null;
  /** Records times the mean size of a record on the partition's leader: an estimate. */
  bytesPerSec: number | null;
  sizeBytes: number | null;
}

function bytesPerRecordOn(topic: TopicSummary, leader: number | null): number | null {
  const meter = topic.brokers.find(({ brokerId }) => brokerId === leader);
  return meter?.bytesInPerSec && meter.messagesInPerSec
    ? meter.bytesInPerSec / meter.messagesInPerSec
    : topic.bytesPerRecord;
}

export async function loadTopic(
  scope: ClusterScope,
  name: string,
): Promise<{ topic: TopicSummary; partitions: PartitionLoad[]; deletedAt: number | null }> {
  const { store, cluster, range } = scope;
  const [{ topics }, remaining, deleted, sizes] = await Promise.all([
    loadTopicSummaries(scope, name),
    store.partitionsAt(cluster.id, range.to, { topic: name }),
    store.partitionsDeleted(cluster.id, range, { topic: name }),
    store.partitionSizes(cluster.id, name, range.to),
  ]);
  const [topic] = topics;
  if (!topic) {
    const similar = (await checkName(scope, 'topic', name))?.similar ?? [];
    const hint = similar.length > 0 ? ` Similar names: ${formatNames(similar)}.` : '';
    throw new InputError(
      'unknown-topic',
      `No topic named “${name.slice(0, 250)}” was seen in this range.${hint}`,
    );
  }
  const listed = remaining.length > 0 ? remaining : deleted;
  const states = topic.partitions === null ? [] : listed;
  const deletedAt = remaining.length > 0 ? null : (deleted[0]?.until ?? null);
  // Meters and offsets are read at different times, and would not add up where traffic began or ended.
  const rates = shareOut(topic.recordsPerSec, topic.rangeRates ?? []);
  const total = rates.includes(null) ? null : topic.recordsPerSec;
  const bytes = shareOut(
    topic.bytesInPerSec || null,
    rates.map((rate, partition) => {
      const recordBytes = bytesPerRecordOn(topic, states[partition]?.leader ?? null);
      return rate && (recordBytes === null ? null : rate * recordBytes);
    }),
  );
  const partitions = states.map(({ partition, leader, possibleLeaders, replicas, isr, adding }) => {
    const recordsPerSec = rates[partition] ?? null;
    return {
      partition,
      leader,
      possibleLeaders,
      replicas,
      isr,
      adding,
      recordsPerSec,
      share: recordsPerSec !== null && total ? recordsPerSec / total : null,
      bytesPerSec: bytes[partition] ?? null,
      sizeBytes: sizes[partition] ?? null,
    };
  });
  return { topic, partitions, deletedAt };
}

/** Its commands are run now, so it starts from the topic as it is now, whatever the range. */
export async function loadGrowthPlan(
  { store, cluster, range }: ClusterScope,
  topic: TopicSummary,
  input: PlanInput,
): Promise<GrowthPlan> {
  const { name } = topic;
  const { length: before } = await store.partitions(cluster.id, { topic: name });
  if (before === 0) {
    throw new InputError(
      'partitions-unknown',
      `The admin API does not list ${name}, so its partitions are not known.`,
    );
  }
  const [configs, lags, groups] = await Promise.all([
    store.configs(cluster.id, 'topic', name),
    store.groupLag(cluster.id, range, { topic: name }),
    store.groups(cluster.id),
  ]);
  const assigned = groups.filter(({ members }) =>
    members.some(({ assignment }) => assignment.some((each) => each.topic === name)),
  );
  return planGrowth({
    topic: name,
    before,
    after: plannedPartitions(input, before),
    bootstrap: cluster.bootstrap?.[0] ?? null,
    groupIds: uniq([...lags, ...assigned].map(({ groupId }) => groupId)).sort(),
    compacted: configs.get(name)?.['cleanup.policy']?.includes('compact') ?? false,
  });
}

export function batchingPlanFor(topic: TopicSummary, input: PlanInput): BatchingPlan {
  const load = produceLoadOf(topic);
  if (!load)
    throw new InputError(
      'no-traffic',
      `No writes to ${topic.name} were measured in this range, so there is nothing to estimate from.`,
    );
  return planBatching(load, producerSettings(input));
}

/** The latest of each, those that still hold first. */
export async function loadTopicAdvisories(
  { store, cluster, range, now }: ClusterScope,
  topic?: string,
): Promise<ReportedFinding[]> {
  const stored = await store.storedRange(cluster.id, range, now ?? presentOf(cluster));
  const ofTopics = stored.findings.filter(
    ({ kind, subject }) =>
      isAdvisory(kind) && subject.topic !== undefined && subject.topic === (topic ?? subject.topic),
  );
  // One topic at a time, as an answer folds many advisories of one kind into one.
  return [...groupBy(ofTopics, ({ subject }) => subject.topic).values()]
    .flatMap((findings) => answer({ ...stored, findings, question: {}, audience: null }).findings)
    .sort((a, b) => Number(b.ongoing) - Number(a.ongoing) || a.since - b.since);
}

export const loadTopicSeries = ({ store, cluster, range }: ClusterScope, topic: string) =>
  store.topicSeries(cluster.id, range, { topic });
