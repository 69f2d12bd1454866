import { isDeepStrictEqual } from 'node:util';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { encodeTopics } from '../testing/fake-broker';
import { createPartitionDecoder } from './metadata-partitions';

const partitionsOf = (topic) =>
  fc.array(fc.constantFrom([1, 2], [2], []), { maxLength: 3 }).map((isrs) =>
    isrs.map((isr, partition) => ({
      topic,
      partition,
      leader: isr[0] ?? null,
      leaderEpoch: 3,
      replicas: [1, 2],
      isr,
    })),
  );
const cluster = fc.tuple(...['a', 'ab', 'b'].map(partitionsOf)).map((topics) => topics.flat());

test('decodes any history of replies, and reuses exactly what did not change', () => {
  const history = fc.array(fc.tuple(cluster, fc.boolean()), { minLength: 2, maxLength: 8 });
  const property = fc.property(history, (replies) => {
    const decode = createPartitionDecoder();
    let before = [];
    for (const [partitions, isReversed] of replies) {
      const decoded = decode(encodeTopics(isReversed ? partitions.toReversed() : partitions));
      expect(decoded).toEqual(partitions);
      for (const state of decoded) {
        expect(state).toBe(before.find((old) => isDeepStrictEqual(old, state)) ?? state);
      }
      expect(decode(encodeTopics(partitions))).toBe(decoded);
      before = decoded;
    }
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test('a reply that is cut short is refused, and does not spoil the next', () => {
  const partitions = [
    { topic: 'a', partition: 0, leader: 1, leaderEpoch: 0, replicas: [1], isr: [1] },
  ];
  const decode = createPartitionDecoder();
  const bytes = encodeTopics(partitions);
  const first = decode(bytes);
  expect(() => decode(bytes.subarray(0, -3))).toThrow(RangeError);
  expect(decode(bytes)).toBe(first);
});
