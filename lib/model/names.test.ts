import { expect, test } from 'vitest';
import { formatName, formatNames, formatPartition, formatPartitions } from './names';

const orders = [0, 1, 2].map((partition) => ({ topic: 'orders', partition }));

test('one of a list reads as it does alone', () => {
  expect([formatName('group', 'a'), formatNames('group', ['a'])]).toEqual([
    'group “a”',
    'group “a”',
  ]);
  expect([formatPartition(orders[0]), formatPartitions([orders[0]])]).toEqual([
    'partition orders-0',
    'partition orders-0',
  ]);
});

test('a list has its noun once, and counts what it leaves out', () => {
  expect(formatNames('topic', ['a', 'b', 'c'])).toBe('topics “a”, “b” and “c”');
  expect(formatNames('topic', ['a', 'b', 'c'], 1)).toBe('topics “a” and 2 more');
  expect(formatPartitions(orders)).toBe('partitions orders-0, orders-1 and orders-2');
});
