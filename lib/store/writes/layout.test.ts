import { expect, it } from 'vitest';
import { KINDS } from '../series/kinds';
import { Layout } from './layout';

it('stays bounded under churn, and rewrites little for one newcomer', () => {
  const layout = new Layout(KINDS.client);
  const steady = Array.from({ length: 600 }, (_, index) => [`steady-${index}`]);
  let idsWritten = 0;
  for (let poll = 0; poll < 1000; poll++) {
    const additions = { series: new Map(), lists: [] };
    layout.seat([[`brief-${poll}`], ...steady], additions);
    idsWritten += additions.lists.flatMap(({ ids }) => ids).length;
    expect(layout.lists.flatMap(({ ids }) => ids).length).toBeLessThan(800);
  }
  expect(idsWritten / 1000).toBeLessThan(30);
});
