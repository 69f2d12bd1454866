import { expect, test, vi } from 'vitest';
import { startMaintenance } from './maintenance';

test('it goes on after failures, logs each change once, and finishes its round to stop', async () => {
  const logger = { info: vi.fn(), warn: vi.fn(), error: vi.fn() };
  let finishRound;
  const maintain = vi
    .fn()
    .mockRejectedValueOnce(new Error('down'))
    .mockRejectedValueOnce(new Error('down'))
    .mockImplementation(() => new Promise((resolve) => (finishRound = resolve)));
  const stop = startMaintenance(maintain, logger, 1);
  await expect.poll(() => maintain.mock.calls.length).toBe(3);

  const stopped = stop();
  expect(await Promise.race([stopped, new Promise((r) => setImmediate(r, 'waits'))])).toBe('waits');
  finishRound();
  await stopped;
  expect([maintain, logger.error, logger.info].map(({ mock }) => mock.calls.length)).toEqual([
    3, 1, 1,
  ]);
});
