import { expect, it } from 'vitest';
import { batchSize, describeBatchingPlan, isSmallBatch, planBatching } from './batching';

const unbatched = {
  recordsPerSec: 1000,
  bytesPerSec: 161_000,
  batchesPerSec: 1000,
  requestsPerSec: 1000,
  partitions: 1,
  brokers: 1,
};
const plan = (settings, load = {}) =>
  planBatching(
    { ...unbatched, ...load },
    { lingerMs: 9, batchBytes: 65_536, producers: 1, ...settings },
  );

it('has no batch size without batches', () => {
  expect(batchSize({ messagesInPerSec: 0, bytesInPerSec: 0, batchesPerSec: 0 })).toEqual({
    recordsPerBatch: null,
    bytesPerBatch: null,
  });
});

it('does not call a batch of one huge record small', () => {
  expect(
    [200, 500_000].map((bytesPerBatch) => isSmallBatch({ recordsPerBatch: 1, bytesPerBatch }, 5)),
  ).toEqual([true, false]);
});

it('gathers what arrives while the first record lingers', () => {
  expect(plan()).toMatchObject({
    requestsPerSec: 100,
    savedRequestsPerSec: 900,
    mostAddedMs: 9,
    limitedBy: 'linger.ms',
  });
  expect(plan().meanAddedMs).toBeCloseTo(4.95);
});

it('sends a full batch early', () => {
  expect(plan({ lingerMs: 1000, batchBytes: 561 })).toMatchObject({
    requestsPerSec: 200,
    mostAddedMs: 4,
    limitedBy: 'batch.size',
  });
});

it('saves less where many producers or brokers share the records', () => {
  expect(plan({ producers: 9 }).requestsPerSec).toBe(500);
  expect(plan({}, { brokers: 3, partitions: 3 }).requestsPerSec).toBe(250);
});

it('never promises more requests than there are', () => {
  const already = plan({ lingerMs: 0 }, { requestsPerSec: 50 });
  expect(already.savedRequestsPerSec).toBe(0);
  expect(describeBatchingPlan(already)).toContain('would save no requests');
});
