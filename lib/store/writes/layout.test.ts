import { expect, it } from 'vitest';
import { seriesId } from '../series/series-keys';
import { Layout } from './layout';
import { framesOf } from './pack-frames';
import type { KeyPart, Readings } from './poll-series';

const readings = (kind: Readings['kind'], keys: KeyPart[][]): Readings => ({
  kind,
  source: 1,
  seconds: 10,
  writeTo: (sink) => keys.forEach((key) => sink.key(...key).value(1)),
});

it('stays bounded under churn, and rewrites little for one newcomer', () => {
  const layout = new Layout('client');
  const steady = Array.from({ length: 600 }, (_, index) => [`steady-${index}`]);
  let idsWritten = 0;
  for (let poll = 0; poll < 1000; poll++) {
    const additions = { series: new Map(), lists: [] };
    framesOf(readings('client', [[`brief-${poll}`], ...steady]), layout, additions);
    idsWritten += additions.lists.flatMap(({ ids }) => ids).length;
    expect(layout.lists.flatMap(({ ids }) => ids).length).toBeLessThan(800);
  }
  expect(idsWritten / 1000).toBeLessThan(30);
});

it.each([
  ['client', ['a', null, 'produce', false], ['b', '', 'fetch', true]],
  ['partitionRate', ['a', 0, 'moved'], ['b', 1, 'unread']],
  ['partitionLag', ['a', 'b', 0], ['b', 'a', 1]],
] as const)('tells %s series apart by every part of their keys', (kind, first, other) => {
  const keys = [[...first], [], ...other.map((part, at) => [...first].with(at, part))];
  const additions = { series: new Map(), lists: [] };
  const layout = new Layout(kind);
  const [frame] = framesOf(readings(kind, keys), layout, additions);
  expect(frame?.list.ids).toEqual(keys.map((key) => seriesId(key as [])));
  expect(keys.map((key) => layout.seats.get(...key))).toEqual([...keys.keys()]);
});
