import { expect, it } from 'vitest';
import { isBeyondChance } from './skew';

it('allows a producer with large batches a lumpier spread', () => {
  const records = [1330, 310, 640, 380, 510, 430];
  expect(isBeyondChance(records, { bytesPerRecord: 1024, bytesPerBatch: 2048 })).toBe(true);
  expect(isBeyondChance(records, { bytesPerRecord: 1024, bytesPerBatch: 27_000 })).toBe(false);
});
