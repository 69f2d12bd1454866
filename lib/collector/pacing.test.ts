import { expect, it } from 'vitest';
import { createPacing } from './pacing';
import { deadScrape, scrape } from './testing/polls';

function intervalAfter(durationsMs, { intervalIsFixed = false, base = scrape([]) } = {}) {
  const pace = createPacing({ intervalMs: 10_000, intervalIsFixed });
  return durationsMs.map((durationMs) => pace([{ ...base, durationMs }])).at(-1);
}
const times = (count, value) => Array(count).fill(value);

it('stretches until a usual scrape takes a tenth of the interval, up to a minute', () => {
  expect([100, 1900, 23_000].map((ms) => intervalAfter(times(3, ms)))).toEqual([
    10_000, 20_000, 60_000,
  ]);
});

it('shortens again once scrapes are cheap', () => {
  expect(intervalAfter([...times(3, 1900), ...times(5, 100)])).toBe(10_000);
});

it('does not stretch for a spell of trouble, a timeout, or an interval that the user set', () => {
  expect(intervalAfter([...times(40, 100), ...times(10, 8000)])).toBe(10_000);
  expect(intervalAfter(times(9, 30_000), { base: deadScrape() })).toBe(10_000);
  expect(intervalAfter(times(9, 5000), { intervalIsFixed: true })).toBe(10_000);
});
