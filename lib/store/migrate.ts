import { hash, randomUUID } from 'node:crypto';
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { InputError } from '@/lib/model/input-error';
import type { Sql, SqlPool } from './sql';

/** The lock that `prisma migrate` takes, so that the two exclude each other as well. */
const MIGRATION_LOCK = 72707369;

const CREATE_LEDGER = `
  CREATE TABLE IF NOT EXISTS _prisma_migrations (
    id varchar(36) PRIMARY KEY,
    checksum varchar(64) NOT NULL,
    finished_at timestamptz,
    migration_name varchar(255) NOT NULL,
    logs text,
    rolled_back_at timestamptz,
    started_at timestamptz NOT NULL DEFAULT now(),
    applied_steps_count integer NOT NULL DEFAULT 0
  )`;

export interface Migration {
  name: string;
  script: string;
}

export async function readMigrations(dir: string): Promise<Migration[]> {
  const entries = await readdir(dir, { withFileTypes: true });
  const names = entries.filter((entry) => entry.isDirectory()).map((entry) => entry.name);
  return Promise.all(
    names.sort().map(async (name) => ({
      name,
      script: await readFile(join(dir, name, 'migration.sql'), 'utf8'),
    })),
  );
}

/** Those of `known` that the database has. Refuses a database that has others. */
export async function appliedMigrations(sql: Sql, known: Migration[]): Promise<Migration[]> {
  if (!(await sql.run("SELECT WHERE to_regclass('_prisma_migrations') IS NOT NULL"))) return [];
  const rows = await sql.rows<{ name: string }>(
    `SELECT migration_name AS name FROM _prisma_migrations
     WHERE finished_at IS NOT NULL AND rolled_back_at IS NULL`,
  );
  const unknown = rows.find((row) => !known.some(({ name }) => name === row.name));
  if (unknown) {
    throw new InputError(
      'database-too-new',
      `The database belongs to a newer Brakelight or to another program: it has the migration ${unknown.name}, which this release does not know. Nothing was changed. Upgrade Brakelight, or give it another database.`,
    );
  }
  return known.filter(({ name }) => rows.some((row) => row.name === name));
}

/** Keeps other migrators waiting until the transaction ends. */
export async function lockMigrations(sql: Sql): Promise<void> {
  await sql.run('SET LOCAL statement_timeout = 0');
  await sql.run('SELECT pg_advisory_xact_lock($1)', [MIGRATION_LOCK]);
}

/** Applies those that are missing, and gives their names. */
export async function applyMigrations(sql: Sql, migrations: Migration[]): Promise<string[]> {
  const applied = await appliedMigrations(sql, migrations);
  if (applied.length === 0) await sql.run(CREATE_LEDGER);
  const missing = migrations.filter((migration) => !applied.includes(migration));
  for (const { name, script } of missing) {
    await sql.run(script);
    await sql.run(
      `INSERT INTO _prisma_migrations (id, checksum, migration_name, finished_at, applied_steps_count)
       VALUES ($1, $2, $3, now(), 1)`,
      [randomUUID(), hash('sha256', script), name],
    );
  }
  return missing.map(({ name }) => name);
}

/** Applies Prisma's migration files in one transaction, and gives the names of those applied. */
export async function migrate(pool: SqlPool, migrationsDir: string): Promise<string[]> {
  const migrations = await readMigrations(migrationsDir);
  return pool.transaction(async (sql) => {
    await lockMigrations(sql);
    return applyMigrations(sql, migrations);
  });
}
