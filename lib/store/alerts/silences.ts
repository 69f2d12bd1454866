import type { Author, Silence } from '@/lib/model/silence';
import type { Sql } from '../sql';
import { toStoredText, type DocumentRow } from '../stored-forms';

/** Those that last beyond `time`, the first to end first. */
export async function silences(sql: Sql, clusterId: number, time: number): Promise<Silence[]> {
  const rows = await sql.rows<DocumentRow & { until: number }>(
    'SELECT until, document FROM silences WHERE cluster_id = $1 AND until > $2 ORDER BY until, id',
    [clusterId, Math.floor(time)],
  );
  return rows.map(({ until, document }) => ({ ...(JSON.parse(document) as Silence), until }));
}

export async function addSilence(sql: Sql, clusterId: number, silence: Silence): Promise<void> {
  const { until, ...document } = silence;
  await sql.run('INSERT INTO silences (cluster_id, id, until, document) VALUES ($1, $2, $3, $4)', [
    clusterId,
    silence.id,
    Math.round(until),
    JSON.stringify(document),
  ]);
}

export async function silence(sql: Sql, clusterId: number, id: string): Promise<Silence | null> {
  const [row] = await sql.rows<DocumentRow & { until: number }>(
    'SELECT until, document FROM silences WHERE cluster_id = $1 AND id = $2',
    [clusterId, toStoredText(id)],
  );
  return row ? { ...(JSON.parse(row.document) as Silence), until: row.until } : null;
}

/** False if there is no such silence. Ending one that is over changes nothing. */
export async function endSilence(
  sql: Sql,
  clusterId: number,
  id: string,
  now: number,
  ended?: Author,
): Promise<boolean> {
  const found = await silence(sql, clusterId, id);
  if (!found) return false;
  await sql.run(
    'UPDATE silences SET until = $3, document = $4 WHERE cluster_id = $1 AND id = $2 AND until > $3',
    [clusterId, toStoredText(id), now, JSON.stringify({ ...found, until: undefined, ended })],
  );
  return true;
}
