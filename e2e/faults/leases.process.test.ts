import { expect } from 'vitest';
import { freezeInsideWrite, sharedClusters } from './support/failover';
import { SOON, test } from './support/fixtures';
import { gapsOf, logged, pollTimes, untilLogged, untilPolled } from './support/observe';

test('a collector frozen inside a write is replaced, and doubles nothing when it wakes', async ({
  bed,
  postgres,
}) => {
  const { sql } = postgres;
  const { exporter, alerts, startCollector, heldBy } = await sharedClusters(bed, postgres);
  const first = await startCollector();
  await untilLogged(first, 'Holding the lease');
  const second = await startCollector();
  await untilLogged(second, 'Standing by');
  await expect.poll(() => alerts.length, SOON).toBe(1);

  const frozenAt = await freezeInsideWrite(first, postgres);
  await untilPolled(sql, frozenAt, 2);
  expect(await heldBy(second)).toEqual(['default']);
  // Both collectors have seen the broker before this restart.
  exporter.startedAt = Date.now();
  await untilPolled(sql, Date.now());
  const beforeWaking = await pollTimes(sql);

  first.signalGroup('SIGCONT');
  await untilLogged(first, 'Standing by');
  await untilPolled(sql, Date.now(), 2);
  const times = await pollTimes(sql);
  expect(times.slice(0, beforeWaking.length)).toEqual(beforeWaking);
  expect(Math.min(...gapsOf(times))).toBeGreaterThanOrEqual(500);
  expect(await sql.run("SELECT FROM marks WHERE document LIKE '%broker-restarted%'")).toBe(1);
  expect(await sql.run('SELECT FROM incidents')).toBe(1);

  // One that is asked to stop frees its leases, and need not be taken for dead.
  expect((await second.stop()).code).toBe(0);
  await untilPolled(sql, Date.now());
  expect(logged(first, 'fallen silent')).toEqual([]);
  expect(alerts).toMatchObject([{ status: 'firing' }]);
});
