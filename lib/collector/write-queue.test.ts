import { expect, it, vi } from 'vitest';
import { LeaseLostError } from '@/lib/model/lease';
import { DISK_FULL, sqlError } from '@/lib/store/sql-state';
import { createWriteQueue } from './write-queue';

vi.mock('@/lib/io/pause', () => ({ pause: () => new Promise((resolve) => setImmediate(resolve)) }));

function setUp({ reachable }) {
  const database = { up: false, attempts: 0, written: [] };
  const queue = createWriteQueue({
    isReachable: async () => reachable,
    onAttempt: () => (database.attempts += 1),
    mostSamples: 3,
  });
  const add = (value) =>
    queue.add(async () => {
      if (!database.up) throw new Error('No.');
      database.written.push(value);
    });
  return { database, queue, add };
}

it('rides out an outage, and then writes everything in order', async () => {
  const { database, queue, add } = setUp({ reachable: false });
  [1, 2, 3].forEach(add);
  await vi.waitUntil(() => database.attempts > 20);
  expect([queue.isFull(), queue.refusal()]).toEqual([true, null]);
  database.up = true;
  await vi.waitUntil(() => !queue.isFull());
  add(4);
  expect(await queue.close()).toBe(0);
  expect(database.written).toEqual([1, 2, 3, 4]);
});

it('gives up a write that a working database keeps refusing, and all that builds on it', async () => {
  const { database, queue, add } = setUp({ reachable: true });
  add(1);
  expect((await vi.waitUntil(queue.refusal)).message).toBe('No.');
  database.up = true;
  add(2);
  expect(await queue.close()).toBe(2);
});

it('closes during an outage, and says what was lost', async () => {
  const { queue, add } = setUp({ reachable: false });
  [1, 2].forEach(add);
  expect(await queue.close()).toBe(2);
});

it('keeps its writes through a full disk, and drops them at once with the lease', async () => {
  let [attempts, failure] = [0, sqlError(DISK_FULL, 'No space left on device')];
  const queue = createWriteQueue({ isReachable: async () => true, onAttempt: () => attempts++ });
  queue.add(() => Promise.reject(failure));
  await vi.waitUntil(() => attempts > 20);
  expect(queue.refusal()).toBeNull();
  failure = new LeaseLostError();
  expect(await vi.waitUntil(queue.refusal)).toBe(failure);
});
