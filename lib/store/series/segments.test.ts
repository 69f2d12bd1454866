import fc from 'fast-check';
import { expect, it } from 'vitest';
import { DAY_MS, HOUR_MS, MINUTE_MS } from '@/lib/model/time-range';
import { planSegments } from './segments';
import { TIERS } from './tiers';

const FIVE = 5 * MINUTE_MS;

it('covers any range once, in whole periods that are neither expired nor behind', () => {
  const time = fc.oneof(
    fc.nat(9 * DAY_MS),
    fc.nat(9 * 24).map((hours) => hours * HOUR_MS),
  );
  const pendingFold = fc.tuple(
    fc.constantFrom(1, 2, 3),
    fc.integer({ min: 5 * DAY_MS, max: 9 * DAY_MS }),
  );
  const property = fc.property(
    time,
    time,
    fc.array(pendingFold),
    fc.nat(4),
    (a, b, folds, days) => {
      const range = { from: Math.min(a, b), to: Math.max(a, b) };
      const horizons = [days * DAY_MS + 6 * HOUR_MS, days * DAY_MS, 0, 0];
      const pending = folds
        .map(([tier, at]) => ({ tier, at: at - (at % TIERS[tier].periodMs) }))
        .sort((x, y) => x.at - y.at);
      const segments = planSegments(range, 3, { horizons, pending });

      const slack = (at) => (at >= horizons[0] ? 0 : at >= horizons[1] ? FIVE : HOUR_MS);
      expect(range.from - segments[0].from).toBeGreaterThanOrEqual(0);
      expect(range.from - segments[0].from).toBeLessThanOrEqual(slack(range.from));
      expect(Math.abs(segments.at(-1).before - range.to - 1)).toBeLessThanOrEqual(slack(range.to));
      segments.forEach(({ tier, from, before }, index) => {
        expect(from).toBe(segments[index - 1]?.before ?? from);
        expect([from % TIERS[tier].periodMs, before % TIERS[tier].periodMs]).toEqual([0, 0]);
        expect(from).toBeGreaterThanOrEqual(horizons[tier]);
        expect(pending.filter((p) => p.tier <= tier && p.at >= from && p.at < before)).toEqual([]);
      });
    },
  );
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

it('reads a month from at most seven segments', () => {
  const segments = planSegments({ from: 1_234_567, to: 30 * DAY_MS + 4_567_890 }, 3, {
    horizons: [0, 0, 0, 0],
    pending: [],
  });
  expect(segments.map(({ tier }) => tier)).toEqual([0, 1, 2, 3, 2, 1, 0]);
});
