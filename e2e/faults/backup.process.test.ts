import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { DEFAULT_RETENTION } from '@/lib/model/cluster-settings';
import { DAY_MS } from '@/lib/model/time-range';
import { lockFolder } from '@/lib/store/embedded/folder-lock';
import { CLUSTER_TABLES } from '@/lib/store/tables';
import { batch, client, node, T0 } from '@/lib/store/testing/batches';
import { newCluster } from '@/lib/store/testing/both-databases';
import { openAt } from '@/lib/store/testing/places';
import { test } from './support/fixtures';
import { fingerprint } from './support/observe';

const AWKWARD = 'a"b\'\\c\n\r\t\u2028 ✓ 😀';
const pollAt = (at) =>
  batch(at, {
    marks: [{ at, kind: 'broker-joined', summary: AWKWARD }],
    nodes: [node(1, { seconds: 10.1, clients: [client(`${AWKWARD}\0\ud800`, 1 / 3, 5)] })],
  });

/** A row in each table that polls have left empty, whatever its columns. */
async function fillTheRest(sql, clusterId) {
  const values = { text: AWKWARD, bool: true, int8: '9007199254740993', bytea: '\\x00ff' };
  for (const table of CLUSTER_TABLES) {
    if (await sql.run(`SELECT FROM ${table} LIMIT 1`)) continue;
    const columns = await sql.rows(
      'SELECT column_name AS name, udt_name AS type FROM information_schema.columns WHERE table_name = $1',
      [table],
    );
    const row = columns.map(({ name, type }) => [name, values[type] ?? clusterId + 100]);
    await sql.run(`INSERT INTO ${table} SELECT * FROM json_populate_record(NULL::${table}, $1)`, [
      JSON.stringify(Object.fromEntries(row)),
    ]);
  }
}

test('a backup carries every row from PostgreSQL to the embedded database and back', async ({
  bed,
  postgres: { url, env, sql },
}) => {
  const source = await openAt({ url });
  bed.onClose(source.close);
  const id = await newCluster(source);
  for (let poll = 0; poll < 30; poll++)
    await source.writer.writePoll(id, pollAt(T0 + poll * 900_000));
  await source.writer.maintain(DEFAULT_RETENTION, T0 + 1.1 * DAY_MS);
  await fillTheRest(sql, id);
  const before = await fingerprint(sql, ['_prisma_migrations']);
  await sql.run('CREATE DATABASE moved');
  const movedUrl = url.replace('/postgres?', '/moved?');

  const succeeded = { code: 0, stderr: '' };
  expect(await bed.run(['backup', 'first.gz'], { env })).toMatchObject(succeeded);
  expect(await bed.run(['restore', 'first.gz'])).toMatchObject(succeeded);
  expect(await bed.run(['backup', 'second.gz'])).toMatchObject(succeeded);
  expect(
    await bed.run(['restore', 'second.gz'], { env: { DATABASE_URL: movedUrl } }),
  ).toMatchObject(succeeded);
  expect(statSync(join(bed.dir, 'second.gz')).mode & 0o777).toBe(0o600);

  const moved = await openAt({ url: movedUrl });
  bed.onClose(moved.close);
  expect(await fingerprint(moved.connection.writes, ['_prisma_migrations'])).toEqual(before);
  expect(await newCluster(moved)).toBeGreaterThan(id);

  const refusal = async (args, options) => {
    const { code, stderr } = await bed.run(args, options);
    expect(code).toBe(2);
    return stderr;
  };
  const whole = readFileSync(join(bed.dir, 'first.gz'));
  bed.write('cut.gz', whole.subarray(0, -5));
  const lock = await lockFolder(bed.dataDir);
  bed.onClose(lock.release);
  expect(await refusal(['restore', 'first.gz'], { env })).toContain('not empty');
  expect(await refusal(['restore', 'cut.gz', '--data-dir', 'new'])).toContain('cut short');
  expect(await refusal(['backup', 'first.gz', '--force'])).toContain('Stop Brakelight');
  expect(await fingerprint(sql, ['_prisma_migrations'])).toEqual(before);
  expect(readFileSync(join(bed.dir, 'first.gz'))).toEqual(whole);
  expect(readdirSync(bed.dir).filter((name) => /^new$|partial/.test(name))).toEqual([]);
});
