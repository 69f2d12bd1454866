import { mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { MIGRATIONS_DIR } from '@/lib/store/testing/places';
import { flagsFor } from '../process/support/fake-exporter';
import { SOON, test } from './support/fixtures';
import { fingerprint, logged } from './support/observe';

test('two processes migrate at once, and a database from a newer release is refused untouched', async ({
  bed,
  postgres: { env, sql },
}) => {
  const collect = ['collect', ...flagsFor(await bed.exporter())];
  // Both are kept waiting at the lock, so that they do meet.
  const both = await sql.transaction(async (gate) => {
    await gate.run('SET LOCAL idle_in_transaction_session_timeout = 0');
    await gate.run('SELECT pg_advisory_xact_lock(72707369)');
    const launched = [bed.launch(collect, { env }), bed.launch(collect, { env })];
    await expect.poll(() => sql.run('SELECT FROM pg_locks WHERE NOT granted'), SOON).toBe(2);
    return launched;
  });
  await Promise.all(both.map((each) => each.ready()));
  expect(await Promise.all(both.map(async (each) => (await each.stop()).code))).toEqual([0, 0]);
  expect(both.flatMap((each) => logged(each, 'Migrated'))).toHaveLength(1);
  expect(await sql.run('SELECT FROM _prisma_migrations')).toBe(
    readdirSync(MIGRATIONS_DIR).filter((name) => /^\d/.test(name)).length,
  );

  await sql.run(`INSERT INTO _prisma_migrations (id, checksum, migration_name, finished_at)
                 VALUES ('x', 'x', '29990101000000_later', now())`);
  const before = await fingerprint(sql);
  const { code, stderr } = await bed.run(collect, { env });
  expect(code).toBe(2);
  expect(stderr).toMatch(/^brakelight: .*newer Brakelight.*29990101000000_later.*\n$/);
  expect(await fingerprint(sql)).toEqual(before);
});

test('an embedded database in a newer file format is refused untouched', async ({ bed }) => {
  mkdirSync(join(bed.dataDir, 'postgres'), { recursive: true });
  bed.write('data/postgres/PG_VERSION', '99\n');
  const { code, stderr } = await bed.run(['serve', ...flagsFor(await bed.exporter())]);
  expect([code, stderr]).toEqual([2, expect.stringContaining('newer Brakelight')]);
  expect(readdirSync(join(bed.dataDir, 'postgres'))).toEqual(['PG_VERSION']);
});
