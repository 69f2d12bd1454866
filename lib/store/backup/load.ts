import { InputError } from '@/lib/model/input-error';
import { appliedMigrations, applyMigrations, lockMigrations, type Migration } from '../migrate';
import { ensurePartition } from '../series/table-partitions';
import type { Sql, SqlPool } from '../sql';
import { backedUpTables } from './backed-up-tables';
import { readBackup, type Header } from './backup-file';

const refusal = (code: string, problem: string) =>
  new InputError(code, `${problem} Nothing was changed.`);

/** Those that the database had when the backup was made. */
export function migrationsOf({ migrations }: Header, known: Migration[]): Migration[] {
  const unknown = migrations.find((name) => !known.some((migration) => migration.name === name));
  if (!unknown) return known.filter(({ name }) => migrations.includes(name));
  throw refusal(
    'backup-too-new',
    `The backup was made by a newer Brakelight: it has the migration ${unknown}, which this release does not know. Upgrade Brakelight.`,
  );
}

/** Leaves the tables locked, so that a collector that starts now waits for the restore. */
async function requireEmpty(sql: Sql, applied: Migration[]): Promise<void> {
  for (const table of await backedUpTables(sql, applied)) {
    const hasRows = () => sql.run(`SELECT FROM "${table}" LIMIT 1`);
    // Asked before locking too, so that a database in use is refused without being held up.
    if (!(await hasRows())) await sql.run(`LOCK TABLE "${table}" IN EXCLUSIVE MODE`);
    if (!(await hasRows())) continue;
    throw refusal(
      'database-not-empty',
      `The database is not empty: it has rows in ${table}. Restore into a new database or a new --data-dir. DATABASE_URL, if set, wins over --data-dir.`,
    );
  }
}

async function advanceSequences(sql: Sql, table: string): Promise<void> {
  const columns = await sql.rows<{ name: string; sequence: string | null }>(
    `SELECT attname AS name, pg_get_serial_sequence($1::text, attname) AS sequence
     FROM pg_attribute WHERE attrelid = $1::text::regclass AND attnum > 0 AND NOT attisdropped`,
    [table],
  );
  for (const { name, sequence } of columns) {
    if (sequence) await sql.run(`SELECT setval($1, max("${name}")) FROM "${table}"`, [sequence]);
  }
}

/**
 * In one transaction: makes the tables as they were at the backup, fills them, and applies the
 * migrations that came later. Gives the number of rows.
 */
export async function load(pool: SqlPool, known: Migration[], path: string): Promise<number> {
  const { header, batches } = await readBackup(path);
  const earlier = migrationsOf(header, known);
  return pool.transaction(async (sql) => {
    await sql.run('SET LOCAL idle_in_transaction_session_timeout = 0');
    await lockMigrations(sql);
    const applied = await appliedMigrations(sql, known);
    await requireEmpty(sql, applied);
    if (applied.some((migration) => !earlier.includes(migration))) {
      throw refusal(
        'database-migrated',
        'The backup is from an older release, so it needs a database that this release has not yet opened.',
      );
    }
    await applyMigrations(sql, earlier);
    const inThisTransaction: SqlPool = { ...sql, transaction: (work) => work(sql) };
    for (const [tier, from] of header.partitions)
      await ensurePartition(inThisTransaction, tier, from);

    const tables = await backedUpTables(sql, earlier);
    let rows = 0;
    for await (const { table, json } of batches) {
      if (!tables.includes(table)) {
        throw refusal('bad-backup', `${path} is damaged: Brakelight has no table ${table}.`);
      }
      rows += await sql.run(
        `INSERT INTO "${table}" SELECT * FROM json_populate_recordset(NULL::"${table}", $1)`,
        [json],
      );
    }
    for (const table of tables) {
      await advanceSequences(sql, table);
      await sql.run(`ANALYZE "${table}"`);
    }
    await applyMigrations(sql, known);
    return rows;
  });
}
