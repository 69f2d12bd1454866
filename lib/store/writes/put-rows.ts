import type { Sql } from '../sql';
import type { ClusterTable } from '../tables';

type Value = string | number | null;

/** Times that came from arithmetic may have a fraction, which a bigint refuses. */
const whole = (value: Value) => (typeof value === 'number' ? Math.round(value) : value);

/**
 * Inserts rows in one statement; their property names are the columns. With `key`, a row replaces
 * the stored one, and an earlier one in `rows`, that has the same values in those columns.
 */
export async function putRows<Row extends Record<string, Value>>(
  sql: Sql,
  table: ClusterTable,
  clusterId: number,
  rows: readonly Row[],
  key?: readonly (keyof Row & string)[],
): Promise<void> {
  if (!rows[0]) return;
  const columns = Object.keys(rows[0]);
  const distinct = key
    ? [...new Map(rows.map((row) => [JSON.stringify(key.map((k) => row[k])), row])).values()]
    : rows;
  const replace = columns.filter((c) => !key?.includes(c)).map((c) => `${c} = excluded.${c}`);
  await sql.run(
    `INSERT INTO ${table} (cluster_id, ${columns.join()})
     SELECT $1, ${columns.join()} FROM json_populate_recordset(NULL::${table}, $2)
     ${key ? `ON CONFLICT (cluster_id, ${key.join()}) DO UPDATE SET ${replace.join()}` : ''}`,
    [clusterId, JSON.stringify(distinct, (_, value: Value) => whole(value))],
    `put-${table}`,
  );
}
