import { expect } from 'vitest';
import { freezeInsideWrite, sharedClusters } from './support/failover';
import { SOON, test } from './support/fixtures';
import { gapsOf, pollTimes, untilPolled } from './support/observe';

const NAMES = ['a', 'b', 'c', 'd'];
const PROMISED_MS = 10_000;
const signal = (name) => (collector) => (collector.signalGroup(name), Date.now());

test.for([
  ['killed', signal('SIGKILL')],
  ['frozen', signal('SIGSTOP')],
  ['frozen inside a write', freezeInsideWrite],
])(
  'collectors share the clusters, and one that is %s is replaced in time',
  async ([what, strike], { bed, postgres }) => {
    const { sql } = postgres;
    const { alerts, startCollector, heldBy } = await sharedClusters(bed, postgres, NAMES);
    const [victim, survivor] = await Promise.all([startCollector(), startCollector()]);
    const shares = async (...all) =>
      Promise.all(all.map(async (each) => (await heldBy(each)).length));
    await expect.poll(() => shares(victim, survivor), SOON).toEqual([2, 2]);
    await expect.poll(() => alerts.length, SOON).toBe(NAMES.length);

    const struckAt = await strike(victim, postgres);
    await Promise.all(NAMES.map((name) => untilPolled(sql, struckAt + 1000, 1, name)));
    const takeoverMs = Date.now() - struckAt;
    console.log(`${what}: all clusters are stored again after ${takeoverMs} ms`);
    expect(takeoverMs).toBeLessThan(PROMISED_MS);
    expect(await heldBy(survivor)).toEqual(NAMES);

    const returned = victim.signalGroup('SIGCONT') ? victim : await startCollector();
    await expect.poll(() => shares(returned, survivor), SOON).toEqual([2, 2]);
    const sharedAt = Date.now();
    for (const name of NAMES) {
      await untilPolled(sql, sharedAt, 3, name);
      expect(Math.min(...gapsOf(await pollTimes(sql, name)))).toBeGreaterThanOrEqual(500);
    }
    expect(await sql.run('SELECT FROM incidents')).toBe(NAMES.length);
    expect(alerts.map(({ cluster, status }) => `${cluster} ${status}`).sort()).toEqual(
      NAMES.map((name) => `${name} firing`),
    );
  },
);
