import type { ClusterRecord } from '@/lib/model/history';
import type { Sql } from '../sql';
import { fromStoredText, fromStoredTextOrNull, toStoredText } from '../stored-forms';
import type { ClusterTable } from '../tables';

type Settings = Pick<ClusterRecord, 'bootstrap' | 'diagnosis'>;
type ClusterRow = Omit<ClusterRecord, keyof Settings> & { document: string };

const COLUMNS = `id, name, demo, document, kafka_cluster_id AS "kafkaClusterId", kafka_version AS "kafkaVersion",
  first_poll_at AS "firstPollAt", last_poll_at AS "lastPollAt", interval_ms AS "intervalMs", halted,
  retired_at AS "retiredAt", offsets_read_at AS "offsetsReadAt"`;
const IN_ORDER = 'FROM clusters ORDER BY demo, name';

const recordOf = ({ document, ...row }: ClusterRow): ClusterRecord => ({
  ...row,
  ...(JSON.parse(document) as Settings),
  name: fromStoredText(row.name),
  kafkaClusterId: fromStoredTextOrNull(row.kafkaClusterId),
  kafkaVersion: fromStoredTextOrNull(row.kafkaVersion),
  halted: fromStoredTextOrNull(row.halted),
});

/** By name, with the demo last. */
export const clusters = async (sql: Sql): Promise<ClusterRecord[]> =>
  (await sql.rows<ClusterRow>(`SELECT ${COLUMNS} ${IN_ORDER}`)).map(recordOf);

/** A poll updates its cluster's row. A backfill, a fold, expiry and people each change one of these. */
const WRITTEN_BETWEEN_POLLS: ClusterTable[] = [
  'cluster_documents',
  'pending_folds',
  'tier_horizons',
  'notes',
  'silences',
];

/** `xmin` is the transaction that last wrote a row, in whichever process. */
const REVISION = `concat_ws(' ', xmin, ${WRITTEN_BETWEEN_POLLS.map(
  (table) =>
    `(SELECT concat(count(*), '/', sum(xmin::text::bigint)) FROM ${table} WHERE cluster_id = clusters.id)`,
).join(', ')})`;

/** As `clusters`, each with a text that changes whenever its history does. */
export async function clusterRevisions(
  sql: Sql,
): Promise<{ cluster: ClusterRecord; revision: string }[]> {
  const rows = await sql.rows<ClusterRow & { revision: string }>(
    `SELECT ${COLUMNS}, ${REVISION} AS revision ${IN_ORDER}`,
  );
  return rows.map(({ revision, ...row }) => ({ cluster: recordOf(row), revision }));
}

async function clusterBy(sql: Sql, column: 'name' | 'id', value: string | number) {
  const text = `SELECT ${COLUMNS} FROM clusters WHERE ${column} = $1`;
  const [row] = await sql.rows<ClusterRow>(text, [value]);
  return row ? recordOf(row) : null;
}

export const clusterNamed = (sql: Sql, name: string): Promise<ClusterRecord | null> =>
  clusterBy(sql, 'name', toStoredText(name));

export const clusterWithId = (sql: Sql, id: number): Promise<ClusterRecord | null> =>
  clusterBy(sql, 'id', id);
