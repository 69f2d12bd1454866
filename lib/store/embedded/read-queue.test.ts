import { expect, it, onTestFinished, vi } from 'vitest';
import { QUERY_CUT_OFF, sqlError } from '../sql-state';
import { createReadQueue } from './read-queue';

it('cuts off the reads that came with a slow one, but not those that came later', async () => {
  vi.useFakeTimers({ toFake: ['performance'] });
  onTestFinished(() => void vi.useRealTimers());
  const inTurn = createReadQueue(20_000);
  let cutOff;
  const slow = new Promise((_, reject) => (cutOff = reject));
  const reads = [inTurn(() => slow), inTurn(async () => 'sibling')];
  vi.advanceTimersByTime(20_000);
  reads.push(inTurn(async () => 'later'));
  cutOff(sqlError(QUERY_CUT_OFF, 'Cut off.'));
  expect(await Promise.all(reads.map((read) => read.catch(({ message }) => message)))).toEqual([
    'Cut off.',
    'Cut off.',
    'later',
  ]);
});
