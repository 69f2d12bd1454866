import { join } from 'node:path';
import { expect } from 'vitest';
import { DAY_MS, HOUR_MS } from '@/lib/model/time-range';
import { openAt } from '@/lib/store/testing/places';
import { BYTES_IN_PER_SEC, flagsFor } from '../process/support/fake-exporter';
import { SOON, test } from './support/fixtures';
import { gapsOf, logged, pollTimes } from './support/observe';

test('a clock that jumps either way makes no false rate, and overwrites nothing', async ({
  bed,
  postgres: { env, sql, url },
}) => {
  bed.write('clock-shift', '0');
  const NODE_OPTIONS = `--import ${JSON.stringify(join(import.meta.dirname, 'support/moved-clock.js'))}`;
  const collector = await bed.start(['collect', ...flagsFor(await bed.exporter())], {
    env: { ...env, NODE_OPTIONS },
  });
  const count = async () => (await pollTimes(sql)).length;
  for (const shiftMs of [0, 40_000, -HOUR_MS, DAY_MS]) {
    bed.write('clock-shift', String(shiftMs));
    collector.signalGroup('SIGUSR2');
    await expect.poll(count, SOON).toBeGreaterThan((await count()) + 1);
  }
  await collector.stop();
  expect(logged(collector, 'clock').map(({ level }) => level)).toEqual(['error', 'info']);

  const times = await pollTimes(sql);
  expect(Math.min(...gapsOf(times))).toBeGreaterThanOrEqual(500);
  expect(gapsOf(times).filter((gap) => gap > 35_000)).toHaveLength(2);
  const { store, close } = await openAt({ url });
  bed.onClose(close);
  const { id } = await store.cluster('default');
  const rates = [];
  for (const at of times) {
    const [{ signals }] = await store.brokerSummaries(id, { from: at, to: at });
    if (signals.bytesInPerSec !== null) rates.push(signals.bytesInPerSec / BYTES_IN_PER_SEC);
  }
  expect(rates.length).toBeGreaterThan(4);
  // Wide, for a busy machine. By the wall clock, the least error would be fortyfold.
  expect(rates.filter((share) => !(share > 0.25 && share < 4))).toEqual([]);
});
