import type { Migration } from '../migrate';
import type { Sql } from '../sql';
import { PROCESS_TABLES } from '../tables';

/**
 * Every table that these migrations made, oldest first. It needs no list, so it is right for a new
 * table and for an older release's database, and it leaves another program's tables alone.
 */
export async function backedUpTables(sql: Sql, applied: Migration[]): Promise<string[]> {
  const named = applied.flatMap(({ script }) =>
    [...script.matchAll(/(?:TABLE(?: IF NOT EXISTS)?|RENAME TO)\s+"?(\w+)/gi)].map(
      ([, name]) => name,
    ),
  );
  const rows = await sql.rows<{ name: string }>(
    `SELECT relname AS name FROM pg_class
     WHERE relname = ANY($1) AND relkind IN ('r', 'p') AND NOT relispartition AND pg_table_is_visible(oid)
     ORDER BY oid`,
    [named],
  );
  return rows.map(({ name }) => name).filter((name) => !PROCESS_TABLES.includes(name));
}
