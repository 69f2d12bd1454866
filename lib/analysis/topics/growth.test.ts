import fc from 'fast-check';
import { expect, it } from 'vitest';
import { movedKeyShare, planGrowth } from './growth';

const plan = (more) =>
  planGrowth({
    topic: 'a.b',
    before: 4,
    after: 8,
    bootstrap: 'k:9092',
    groupIds: [],
    compacted: false,
    ...more,
  });
const commands = ({ steps }) => steps.flatMap(({ command }) => command ?? []);

it('gives the share of all hashes whose partition changes', () => {
  const property = fc.property(
    fc.integer({ min: 1, max: 40 }),
    fc.integer({ min: 1, max: 40 }),
    (before, added) => {
      const after = before + added;
      const hashes = Array.from({ length: before * after }, (_, hash) => hash);
      const moved = hashes.filter((hash) => hash % before !== hash % after);
      expect(movedKeyShare(before, after)).toBeCloseTo(moved.length / hashes.length);
    },
  );
  fc.assert(property, { seed: 1 });
});

it('points to a multiple that moves fewer keys', () => {
  expect(plan({ after: 5 })).toMatchObject({
    movedKeyShare: 0.8,
    gentler: { partitions: 8, movedKeyShare: 0.5 },
  });
  expect(plan({ after: 8 }).gentler).toBeNull();
});

it('refuses a count that is no larger', () => {
  expect(() => plan({ after: 4 })).toThrow('plan for more than 4');
});

it('prints commands that name just this topic and its groups', () => {
  expect(commands(plan({ groupIds: ['$(id)'] }))).toEqual([
    "kafka-consumer-groups.sh --bootstrap-server k:9092 --describe --group '$(id)'",
    "kafka-topics.sh --bootstrap-server k:9092 --alter --topic 'a\\.b' --partitions 8",
  ]);
  expect(commands(plan({ groupIds: ['a\nb'] }))[0]).toMatch(/--all-groups$/);
});

it('warns first about a compacted topic', () => {
  expect(plan({ compacted: true }).steps[0].text).toContain('compacted');
});
