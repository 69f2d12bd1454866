import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { DISK_FULL } from '@/lib/store/sql-state';
import { openAt } from '@/lib/store/testing/places';
import { flagsFor } from '../process/support/fake-exporter';
import { postgresFor, SOON, test } from './support/fixtures';
import { logged, pageOf, untilLogged, untilServed } from './support/observe';
import { canMount, smallDisk } from './support/small-disk';

const FULL = /disk.* is full|No space left/;
const throttledSeconds = async (server) =>
  (await server.api('/clusters/default/clients?limit=1')).clients[0].throttledSeconds;

async function serveOnSmallDisk(bed, kind) {
  const disk = smallDisk(bed, 160);
  const { env } =
    kind === 'embedded'
      ? { env: { BRAKELIGHT_DATA_DIR: join(disk.dir, 'data') } }
      : await postgresFor(bed, disk.dir);
  const exporter = await bed.exporter();
  const quiet = Array.from({ length: 500 }, (_, index) => [`client-${index}`, false]);
  exporter.clients = { checkout: true, ...Object.fromEntries(quiet) };
  const launch = () => bed.launch(['serve', ...flagsFor(exporter)], { env });
  const server = await launch().ready();
  await untilServed(server, Date.now() + 3000);
  return { disk, env, exporter, launch, server };
}

test.runIf(canMount).for(['embedded', 'PostgreSQL'])(
  'a full disk is named, and what was polled meanwhile is written later (%s)',
  async (kind, { bed }) => {
    const { disk, exporter, server } = await serveOnSmallDisk(bed, kind);
    const before = await throttledSeconds(server);
    disk.fill();
    expect((await untilLogged(server, 'Cannot write to the database')).message).toMatch(FULL);
    await expect.poll(() => pageOf(server), SOON).toMatch(FULL);
    const { scrapes } = exporter;
    await expect.poll(() => exporter.scrapes, SOON).toBeGreaterThan(scrapes + 20);

    disk.free();
    await untilServed(server);
    expect(await throttledSeconds(server)).toBeGreaterThan(before + 20);
    expect(await pageOf(server)).not.toMatch(FULL);
    expect(logged(server, 'Cannot write').length).toBeLessThan(5);
  },
);

test.runIf(canMount)(
  'the embedded database survives kill -9, a start and a backup on a full disk',
  async ({ bed }) => {
    const { disk, env, launch, server } = await serveOnSmallDisk(bed, 'embedded');
    const before = await throttledSeconds(server);
    disk.fill();
    await server.stop('SIGKILL');

    const second = launch();
    await expect.poll(() => second.stdout + second.stderr, SOON).toMatch(FULL);
    await second.stop('SIGKILL');
    const file = join(disk.dir, 'backup.gz');
    disk.fill();
    expect(await bed.run(['backup', file], { env })).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/disk.* is full|no space left/i),
    });
    expect(existsSync(file)).toBe(false);

    disk.free();
    // A backup reads every row.
    expect((await bed.run(['backup', file], { env })).code).toBe(0);
    const third = await launch().ready();
    await untilServed(third);
    expect(await throttledSeconds(third)).toBeGreaterThanOrEqual(before);
  },
);

test.runIf(canMount)(
  'the embedded database recovers when its write-ahead log hits a full disk',
  async ({ bed }) => {
    const disk = smallDisk(bed, 100);
    const { connection, close } = await openAt({ dataDir: join(disk.dir, 'data') });
    bed.onClose(close);
    const sql = connection.writes;
    await sql.run('CREATE TABLE kept AS SELECT generate_series(1, 1000)');
    disk.fill();
    await expect(
      sql.run(
        "SELECT pg_logical_emit_message(true, 'filler', repeat('x', 1000000)) FROM generate_series(1, 40)",
      ),
    ).rejects.toMatchObject({ code: DISK_FULL });
    disk.free();
    await expect.poll(() => sql.run('SELECT FROM kept'), SOON).toBe(1000);
  },
);
