import type { Settings } from '@/lib/model/admin-snapshot';
import type { Sql } from '../sql';
import { fromStoredText, toStoredTextOrNull } from '../stored-forms';

export async function configs(
  sql: Sql,
  clusterId: number,
  resource: 'broker' | 'topic',
  name?: string,
): Promise<Map<string, Settings>> {
  // Stored text is already JSON-escaped, so it needs only quotes.
  const rows = await sql.rows<{ name: string; members: string }>(
    `SELECT name, string_agg('"' || key || '":' || coalesce('"' || value || '"', 'null'), ',') AS members
     FROM configs WHERE cluster_id = $1 AND resource = $2 AND ($3::text IS NULL OR name = $3)
     GROUP BY name ORDER BY name`,
    [clusterId, resource, toStoredTextOrNull(name ?? null)],
  );
  return new Map(
    rows.map((row) => [fromStoredText(row.name), JSON.parse(`{${row.members}}`) as Settings]),
  );
}
