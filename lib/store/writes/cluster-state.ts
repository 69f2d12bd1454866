import type { PartitionState } from '@/lib/model/admin-snapshot';
import type { PollBatch } from '@/lib/model/poll-batch';
import { entityKey } from '@/lib/model/quota';
import type { Sql } from '../sql';
import { hashId, toStoredText, toStoredTextOrNull } from '../stored-forms';
import { putRows } from './put-rows';

async function forgetTopics(sql: Sql, clusterId: number, topics: string[]) {
  if (topics.length === 0) return;
  await sql.run(
    `WITH partitions AS (DELETE FROM partitions WHERE cluster_id = $1 AND topic = ANY($2)),
       sizes AS (DELETE FROM partition_sizes WHERE cluster_id = $1 AND topic = ANY($2))
     DELETE FROM configs WHERE cluster_id = $1 AND resource = 'topic' AND name = ANY($2)`,
    [clusterId, topics.map(toStoredText)],
  );
}

async function forgetOtherBrokers(sql: Sql, clusterId: number, brokers: PollBatch['brokers']) {
  if (!brokers) return;
  await sql.run(
    "DELETE FROM configs WHERE cluster_id = $1 AND resource = 'broker' AND name <> ALL($2)",
    [clusterId, brokers.map(({ id }) => String(id))],
  );
}

const partitionRow = (state: PartitionState) => ({
  topic: toStoredText(state.topic),
  partition: state.partition,
  document: JSON.stringify(state),
});

export async function writeCurrentState(
  sql: Sql,
  clusterId: number,
  batch: PollBatch,
): Promise<void> {
  await forgetTopics(sql, clusterId, batch.deletedTopics);
  await forgetOtherBrokers(sql, clusterId, batch.brokers);
  const partitions = batch.changedPartitions.map((state) => ({
    ...partitionRow(state),
    leader: state.leader,
  }));
  await putRows(sql, 'partitions', clusterId, partitions, ['topic', 'partition']);

  const sizes = batch.partitionSizes.map(({ topic, sizeBytes }) => ({
    topic: toStoredText(topic),
    document: JSON.stringify(sizeBytes),
  }));
  await putRows(sql, 'partition_sizes', clusterId, sizes, ['topic']);

  const configs = batch.configChanges.map(({ resource, name, key, after }) => ({
    resource,
    name: toStoredText(name),
    key: toStoredText(key),
    value: toStoredTextOrNull(after),
  }));
  await putRows(sql, 'configs', clusterId, configs, ['resource', 'name', 'key']);

  const documents = (['brokers', 'groups', 'setup'] as const)
    .filter((name) => batch[name] !== null)
    .map((name) => ({ name, document: JSON.stringify(batch[name]) }));
  await putRows(sql, 'cluster_documents', clusterId, documents, ['name']);
}

export async function writeChanges(sql: Sql, clusterId: number, batch: PollBatch): Promise<void> {
  const timed = (record: { at: number }) => ({ at: record.at, document: JSON.stringify(record) });

  const partitions = batch.changedPartitions.map((state) => ({
    ...partitionRow(state),
    at: batch.at,
  }));
  await putRows(sql, 'partition_changes', clusterId, partitions, ['topic', 'partition', 'at']);

  const events = batch.isrEvents.map((event) => ({
    ...timed(event),
    topic: toStoredText(event.topic),
    partition: event.partition,
    kind: event.kind,
  }));
  await putRows(sql, 'isr_events', clusterId, events);

  const quotas = batch.quotaChanges.map((change) => ({
    ...timed(change),
    quota_id: hashId(entityKey(change.entity) + change.key),
  }));
  await putRows(sql, 'quota_changes', clusterId, quotas, ['quota_id', 'at']);

  await putRows(sql, 'marks', clusterId, batch.marks.map(timed));
}
