import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { DAY_MS, HOUR_MS } from '@/lib/model/time-range';
import { watchForJumps } from './clock-guard';

beforeEach(() => vi.useFakeTimers({ toFake: ['Date', 'performance'] }));
afterEach(() => vi.useRealTimers());
const jump = (ms) => vi.setSystemTime(Date.now() + ms);

it('believes a jump ahead only after a day', () => {
  const jumpMs = watchForJumps();
  jump(365 * DAY_MS);
  vi.advanceTimersByTime(23 * HOUR_MS);
  expect(jumpMs()).toBe(365 * DAY_MS);
  vi.advanceTimersByTime(2 * HOUR_MS);
  expect(jumpMs()).toBe(0);
});

it('forgets a jump that is undone, and ignores small ones and those back', () => {
  const jumpMs = watchForJumps();
  const answers = [DAY_MS, -DAY_MS, 5000, -DAY_MS].map((ms) => (jump(ms), jumpMs()));
  expect(answers).toEqual([DAY_MS, 0, 0, 0]);
});
