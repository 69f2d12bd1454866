import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cp, mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { afterAll, beforeAll, expect, it, onTestFinished, vi } from 'vitest';
import { DEFAULT_RETENTION } from '@/lib/model/cluster-settings';
import { DAY_MS } from '@/lib/model/time-range';
import { migrate } from './migrate';
import { connectToPostgres } from './postgres';
import { QUERY_CUT_OFF } from './sql-state';
import { T0 } from './testing/batches';
import { describeEachKind, newCluster } from './testing/both-databases';
import { emptyPlace, MIGRATIONS_DIR, openAt, SILENT } from './testing/places';

/** This release's migrations, and one more. */
async function withLaterMigration(script) {
  const dir = await mkdtemp(join(tmpdir(), 'brakelight-migrations-'));
  onTestFinished(() => rm(dir, { recursive: true }));
  await cp(MIGRATIONS_DIR, dir, { recursive: true });
  await mkdir(join(dir, '9999_later'));
  await writeFile(join(dir, '9999_later/migration.sql'), script);
  return dir;
}

describeEachKind('opening the database', (kind) => {
  let place;
  beforeAll(async () => void (place = await emptyPlace(kind)));
  afterAll(() => place.remove());

  async function open(options) {
    const database = await openAt(place.location, options);
    onTestFinished(() => database.close());
    return database;
  }

  if (kind === 'postgres') {
    it('lets several migrate at once', async () => {
      const [{ connection }] = await Promise.all([open(), open(), open()]);
      expect(
        await connection.writes.run('SELECT DISTINCT migration_name FROM _prisma_migrations'),
      ).toBe(await connection.writes.run('SELECT FROM _prisma_migrations'));
    });

    it('says what to do about a database that is not its own', async () => {
      const { writes } = (await open()).connection;
      await writes.run('CREATE ROLE guest LOGIN');
      await writes.run('CREATE DATABASE shared');
      const url = place.location.url.replace('/postgres?', '/shared?');
      await expect(openAt({ url: url.replace('brakelight@', 'guest@') })).rejects.toThrow(
        /permission denied.*which its role owns/,
      );

      const other = connectToPostgres({ url }, 60_000, SILENT);
      onTestFinished(other.close);
      await other.writes.run('CREATE TABLE alerts ()');
      await expect(openAt({ url })).rejects.toThrow(/"alerts" already exists.*of its own/);
    });
  }

  it('loses no acknowledged poll, and counts none twice, through kill -9', async () => {
    const before = await open();
    const clusterId = await newCluster(before);
    await before.close();

    let last = 0;
    for (const count of [23, 31]) {
      const script = join(import.meta.dirname, 'testing/endless-writer.ts');
      const argument = JSON.stringify({ location: place.location, clusterId, first: last });
      const child = spawn(process.execPath, ['--import', 'tsx', script, argument], {
        stdio: ['ignore', 'pipe', 'inherit'],
      });
      onTestFinished(() => void child.kill('SIGKILL'));
      const exited = once(child, 'exit');
      const enough = last + count;
      for await (const line of createInterface(child.stdout)) {
        last = Number(line);
        if (last !== enough) continue;
        if (kind === 'embedded')
          await expect(open()).rejects.toMatchObject({ code: 'data-dir-in-use' });
        child.kill('SIGKILL');
      }
      expect(await exited).toEqual([null, 'SIGKILL']);
    }

    const { store, writer } = await open();
    const range = { from: T0 - DAY_MS, to: T0 + 30 * DAY_MS };
    await writer.maintain(DEFAULT_RETENTION, range.to);
    const stored = (await store.marks(clusterId, range)).map(({ summary }) => Number(summary));
    expect(stored.length).toBeGreaterThan(last);
    expect(stored).toEqual(stored.map((_, index) => index));
    expect(await store.clientSummaries(clusterId, range)).toMatchObject([
      { brokers: [{ throttledSeconds: stored.length * 10 }] },
    ]);
  });

  it('cuts off a slow read and goes on working', async () => {
    const { connection, store } = await open({ queryTimeoutMs: 3_000 });
    await expect(
      connection.reads.sql.run('SELECT generate_series(1, 1e12) OFFSET 1e12'),
    ).rejects.toMatchObject({ code: QUERY_CUT_OFF });
    await expect(connection.reads.sql.run('SELECT 1 / 0')).rejects.toThrow('division by zero');
    expect(await store.ready()).toBe(true);
    expect(await connection.writes.rows('SELECT 7 AS answer')).toEqual([{ answer: 7 }]);
  });

  if (kind === 'postgres')
    it('sends reads to the replica, and nothing else', async () => {
      const replicaUrl = `${place.location.url}&application_name=replica`;
      const { reads, writes } = (await open({ replicaUrl })).connection;
      const nameOn = async (sql) => (await sql.rows('SHOW application_name'))[0].application_name;
      expect([await nameOn(reads.sql), await nameOn(writes)]).toEqual(['replica', 'brakelight']);
    });

  it('lets a migration take longer than any query may', async () => {
    const { location, remove } = await emptyPlace(kind);
    onTestFinished(remove);
    const migrationsDir = await withLaterMigration('SELECT pg_sleep(4); CREATE TABLE later ();');
    const watcher = location.url && connectToPostgres({ url: location.url }, 60_000, SILENT);
    // A write to PostgreSQL may take a minute at the least, so the driver's timers are wound on.
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
    onTestFinished(() => void vi.useRealTimers());

    const opening = openAt(location, { migrationsDir, queryTimeoutMs: 3_000 });
    if (watcher) {
      const sleepers = "SELECT FROM pg_stat_activity WHERE wait_event = 'PgSleep'";
      await expect.poll(() => watcher.writes.run(sleepers), { timeout: 20_000 }).toBe(1);
      await watcher.close();
      vi.advanceTimersByTime(DAY_MS);
    }
    const { connection, close } = await opening;
    onTestFinished(close);
    expect(await connection.writes.run('SELECT FROM later')).toBe(0);
  });

  it('applies a later migration whole or not at all, and then refuses the older release', async () => {
    const database = await open();
    const broken = await withLaterMigration('CREATE TABLE later (id int); SELECT 1 / 0;');
    await expect(migrate(database.connection.writes, broken)).rejects.toThrow('division by zero');
    const newer = await withLaterMigration('CREATE TABLE later (id int);');
    expect(await migrate(database.connection.writes, newer)).toEqual(['9999_later']);
    await database.close();

    await expect(open()).rejects.toMatchObject({
      code: 'database-too-new',
      message: expect.stringContaining('9999_later'),
    });
  });
});
