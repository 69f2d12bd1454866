import type { ClusterRecord } from '@/lib/model/history';
import type { Cluster, PrismaClient } from '../generated/client';
import type { Sql } from '../sql';
import { fromStoredText, fromStoredTextOrNull, toStoredText } from '../stored-forms';

const timeOf = (time: bigint | number | null) => (time === null ? null : Number(time));

const recordOf = (row: Cluster): ClusterRecord => ({
  id: row.id,
  name: fromStoredText(row.name),
  demo: row.demo,
  ...(JSON.parse(row.document) as Pick<ClusterRecord, 'bootstrap' | 'diagnosis'>),
  kafkaClusterId: fromStoredTextOrNull(row.kafkaClusterId),
  kafkaVersion: fromStoredTextOrNull(row.kafkaVersion),
  firstPollAt: timeOf(row.firstPollAt),
  lastPollAt: timeOf(row.lastPollAt),
  offsetsReadAt: timeOf(row.offsetsReadAt),
  intervalMs: row.intervalMs,
  halted: fromStoredTextOrNull(row.halted),
  retiredAt: timeOf(row.retiredAt),
});

/** By name, with the demo last. */
export async function clusters(prisma: PrismaClient): Promise<ClusterRecord[]> {
  return (await prisma.cluster.findMany({ orderBy: [{ demo: 'asc' }, { name: 'asc' }] })).map(
    recordOf,
  );
}

/** Not through Prisma, so that a collector need not load its query compiler. */
async function clusterBy(sql: Sql, column: 'name' | 'id', value: string | number) {
  const [row] = await sql.rows<Cluster>(
    `SELECT id, name, demo, document, kafka_cluster_id AS "kafkaClusterId", kafka_version AS "kafkaVersion",
       first_poll_at AS "firstPollAt", last_poll_at AS "lastPollAt", interval_ms AS "intervalMs", halted,
       retired_at AS "retiredAt", offsets_read_at AS "offsetsReadAt"
     FROM clusters WHERE ${column} = $1`,
    [value],
  );
  return row ? recordOf(row) : null;
}

export const clusterNamed = (sql: Sql, name: string): Promise<ClusterRecord | null> =>
  clusterBy(sql, 'name', toStoredText(name));

export const clusterWithId = (sql: Sql, id: number): Promise<ClusterRecord | null> =>
  clusterBy(sql, 'id', id);
