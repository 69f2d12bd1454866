import type { Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { InputError } from '@/lib/model/input-error';
import { appliedMigrations, type Migration } from '../migrate';
import { listPartitions } from '../series/table-partitions';
import { ALL_TIERS } from '../series/tiers';
import type { Sql, SqlPool } from '../sql';
import { backedUpTables } from './backed-up-tables';
import { batchLine, endLine, FORMAT, headerLine } from './backup-file';

/** Rows differ in size a thousandfold, so each batch is sized by the one before. */
const BATCH = { characters: 2 ** 20, firstRows: 20, mostRows: 500 };
/** Samples are hex digits of floats, on which a higher level costs much and gains little. */
const GZIP_LEVEL = 3;

async function* batchesOf(sql: Sql, table: string) {
  await sql.run(
    `DECLARE backup NO SCROLL CURSOR FOR SELECT to_json(t)::text AS row FROM "${table}" t`,
  );
  for (let wanted = BATCH.firstRows; ;) {
    const rows = await sql.rows<{ row: string }>(`FETCH ${wanted} FROM backup`);
    if (rows.length === 0) break;
    const line = batchLine(
      table,
      rows.map(({ row }) => row),
    );
    yield { line, count: rows.length };
    wanted = Math.min(BATCH.mostRows, Math.ceil((rows.length * BATCH.characters) / line.length));
  }
  await sql.run('CLOSE backup');
}

/** Writes the database as it is at one moment, while collectors go on. Gives the number of rows. */
export async function dump(
  pool: SqlPool,
  known: Migration[],
  output: Writable,
  signal?: AbortSignal,
): Promise<number> {
  const applied = await appliedMigrations(pool, known);
  if (applied.length === 0) {
    throw new InputError('nothing-to-back-up', 'Brakelight has never used this database.');
  }
  const tables = await backedUpTables(pool, applied);
  let rows = 0;

  async function* lines(sql: Sql) {
    const partitions = [];
    for (const tier of ALL_TIERS) partitions.push(...(await listPartitions(sql, tier)));
    yield headerLine({
      format: FORMAT,
      madeAt: new Date().toISOString(),
      migrations: applied.map(({ name }) => name),
      partitions: partitions.map(({ tier, from }) => [tier, from]),
    });
    for (const table of tables) {
      for await (const { line, count } of batchesOf(sql, table)) {
        rows += count;
        yield line;
      }
    }
    yield endLine(rows);
  }

  await pool.transaction(async (sql) => {
    // Locking takes no snapshot, and keeps expiry from dropping a partition that the snapshot has.
    await sql.run(`
      SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY;
      SET LOCAL idle_in_transaction_session_timeout = 0;
      SET LOCAL extra_float_digits = 1;
      LOCK TABLE "${tables.join('", "')}" IN ACCESS SHARE MODE`);
    if ((await appliedMigrations(sql, known)).length !== applied.length) {
      throw new Error('The database was migrated just now. Try again.');
    }
    await pipeline(lines(sql), createGzip({ level: GZIP_LEVEL }), output, { signal });
  });
  return rows;
}
