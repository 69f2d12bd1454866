import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { DEFAULT_RETENTION } from '@/lib/model/cluster-settings';
import { LeaseLostError } from '@/lib/model/lease';
import { DAY_MS } from '@/lib/model/time-range';
import { backUp, restore } from '../backup/backup';
import { connect } from '../connect';
import { QUERY_CUT_OFF } from '../sql-state';
import { batch, client, node, T0 } from '../testing/batches';
import { DIAGNOSIS, newCluster } from '../testing/both-databases';
import { findPgbouncer, startPgbouncer } from '../testing/pgbouncer';
import { MIGRATIONS_DIR, openAt, SILENT } from '../testing/places';
import { findPostgresBin, startPostgres } from '../testing/postgres-server';

const RANGE = { from: T0 - DAY_MS, to: T0 + DAY_MS };
const TIMEOUT = "SELECT current_setting('statement_timeout') AS timeout";

describe.skipIf(!findPostgresBin() || !findPgbouncer())('through PgBouncer', () => {
  let server, pooler, direct, one, other;
  beforeAll(async () => {
    server = await startPostgres();
    pooler = await startPgbouncer(server);
    direct = await connect({ url: server.url }, 60_000, SILENT);
    const open = () => openAt({ url: pooler.urlOf('postgres') });
    [one, other] = await Promise.all([open(), open()]);
  });
  afterAll(async () => {
    await Promise.all([one?.close(), other?.close(), direct?.close()]);
    await pooler?.stop();
    await server?.stop();
  });

  it('writes, folds, expires, backs up and restores', async () => {
    const nodes = [node(1, { clients: [client('checkout', 1000, 250)] })];
    const ids = await Promise.all(
      [one, other, one].map(async (database) => {
        const id = await newCluster(database);
        for (let poll = 0; poll < 6; poll++) {
          await database.writer.writePoll(id, batch(T0 + poll * 10_000, { nodes }));
        }
        return id;
      }),
    );
    await one.writer.maintain(DEFAULT_RETENTION, T0 + 10 * DAY_MS);
    expect(await direct.writes.run('SELECT FROM frames WHERE tier = 0')).toBe(0);

    const transfer = { file: join(server.dir, 'backup.gz'), migrationsDir: MIGRATIONS_DIR };
    await backUp({ ...transfer, location: { url: pooler.urlOf('postgres') } });
    await direct.writes.run('CREATE DATABASE restored');
    const location = { url: pooler.urlOf('restored') };
    await restore({ ...transfer, location });
    const { store, close } = await openAt(location);
    onTestFinished(close);
    expect(await store.clusters()).toHaveLength(3);
    for (const id of ids) {
      expect(await store.clientSummaries(id, RANGE)).toMatchObject([
        { brokers: [{ throttledSeconds: 60 }] },
      ]);
    }
  });

  it('cuts off a slow read, from Prisma too, but no migration', async () => {
    const { store, connection, close } = await openAt(
      { url: pooler.urlOf('postgres') },
      { queryTimeoutMs: 500 },
    );
    onTestFinished(close);
    await direct.writes.transaction(async (sql) => {
      await sql.run('LOCK TABLE clusters, partition_sizes');
      const cutOff = { code: QUERY_CUT_OFF };
      await expect(store.cluster('any')).rejects.toMatchObject(cutOff);
      await expect(store.partitionSizes(1, 'any')).rejects.toMatchObject(cutOff);
      const asBytes = connection.reads.sql.bytes('SELECT int4send(id) FROM clusters', []);
      await expect(asBytes).rejects.toMatchObject(cutOff);
    });
    const inTransaction = (pool) => pool.transaction((sql) => sql.rows(TIMEOUT));
    expect(await inTransaction(connection.writes)).toEqual([{ timeout: '1min' }]);
    expect(await connection.withoutDeadline(inTransaction)).toEqual([{ timeout: '0' }]);
  });

  it('leaves nothing on the connections that others share, and prepares only without it', async () => {
    const left = `SELECT name FROM pg_prepared_statements
      UNION SELECT name FROM pg_settings WHERE name LIKE '%timeout' AND source = 'session'`;
    const afterNamed = async (sql) => {
      await sql.run('SELECT $1::int', [1], 'named');
      return (await sql.rows(left)).map(({ name }) => name);
    };
    expect(await direct.writes.transaction(afterNamed)).toContain('named');
    expect(await one.connection.writes.transaction(afterNamed)).not.toContain('named');
    const afterOurOwn = async (sql) => {
      await sql.run('COMMIT');
      return sql.rows(left);
    };
    expect(await one.connection.writes.transaction(afterOurOwn)).toEqual([]);
  });

  it('ends the transaction of a silent collector, and refuses its later writes', async () => {
    const cluster = { name: 'shared', demo: false, bootstrap: null, diagnosis: DIAGNOSIS };
    const id = await one.writer.registerCluster(cluster);
    await one.leases.heartbeat('one', ['shared']);
    await one.leases.assign('shared', 0, one.leases.id);
    const frozen = one.connection.writes
      .transaction((sql) => sql.run('SELECT pg_sleep(50)'))
      .catch((error) => error.code);
    const sleepers = "SELECT FROM pg_stat_activity WHERE wait_event = 'PgSleep'";
    await vi.waitUntil(() => direct.writes.run(sleepers), 30_000);
    await direct.writes.run("UPDATE collectors SET seen_at = now() - '1 minute'::interval");

    expect(await other.leases.evictSilent()).toEqual(['one']);
    expect(await frozen).toBe('57P01');
    await other.leases.assign('shared', 1, other.leases.id);
    await expect(one.writer.writePoll(id, batch(T0), 1)).rejects.toThrow(LeaseLostError);
    await other.writer.writePoll(id, batch(T0), 2);
  });
});
