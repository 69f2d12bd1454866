import fc from 'fast-check';
import { expect, it } from 'vitest';
import { nextMoves } from './next-moves';

const collector = (id, clusters, steady = true) => ({
  id,
  name: id,
  clusters,
  steady,
  silent: false,
});
const lease = (cluster, holder) => ({ cluster, holder, epoch: 3 });

it('takes what is free and wanted, and nothing that is held', () => {
  const collectors = [collector('me', ['new', 'orphan', 'held']), collector('other', ['held'])];
  const leases = [lease('orphan', 'gone'), lease('held', 'other'), lease('foreign', 'gone')];
  expect(nextMoves({ collectors, leases }, 'me').take).toEqual([
    { cluster: 'new', epoch: 0 },
    { cluster: 'orphan', epoch: 3 },
  ]);
});

it('takes its share of what a dead collector held, and a round later what nobody else took', () => {
  const names = ['a', 'b', 'c', 'd', 'e'];
  const roster = {
    collectors: [collector('other', names), collector('me', names)],
    leases: names.map((name) => lease(name, name === 'a' ? 'me' : 'gone')),
  };
  const first = nextMoves(roster, 'me');
  expect(first.take.map(({ cluster }) => cluster)).toEqual(['c', 'e']);
  expect(first.leave).toEqual(['b', 'd']);

  for (const each of roster.leases) if (!first.leave.includes(each.cluster)) each.holder = 'me';
  const takes = (...rest) => nextMoves(roster, ...rest).take.map(({ cluster }) => cluster);
  expect(takes('other')).toEqual(['b', 'd']);
  expect(takes('me', { left: first.leave })).toEqual(['b', 'd']);
});

it('gives a lease only to a steady collector that is configured for the cluster', () => {
  const leases = [lease('a', 'me'), lease('b', 'me')];
  const gift = (other) =>
    nextMoves({ collectors: [collector('me', ['a', 'b']), other], leases }, 'me').give;
  expect(gift(collector('other', ['b']))).toEqual({ leases: [leases[1]], to: 'other' });
  expect(gift(collector('other', ['b'], false))).toBeNull();
  expect(gift(collector('other', ['c']))).toBeNull();
});

it('comes to rest with even shares, even if all move at the same time', () => {
  const holders = fc.array(fc.nat(4), { minLength: 1, maxLength: 40, size: 'max' });
  const settles = fc.property(holders, (start) => {
    const leases = start.map((holder, index) => lease(`c${index}`, String(holder)));
    const ids = ['0', '1', '2', '3', '4'];
    const collectors = ids.map((id) =>
      collector(
        id,
        leases.map(({ cluster }) => cluster),
      ),
    );
    const gifts = () => ids.flatMap((id) => nextMoves({ collectors, leases }, id).give ?? []);
    for (let round = 0; round < 10; round++)
      for (const { leases, to } of gifts()) for (const each of leases) each.holder = to;
    expect(gifts()).toEqual([]);
    const shares = ids.map((id) => leases.filter(({ holder }) => holder === id).length);
    expect(Math.max(...shares) - Math.min(...shares)).toBeLessThanOrEqual(1);
  });
  fc.assert(settles, { seed: 1 });
});

it('holds a cluster that waits for a file only while no other collector has the file', () => {
  const moves = (others, leases) =>
    nextMoves({ collectors: [collector('me', []), ...others], leases }, 'me', { waiting: ['a'] });
  const able = collector('other', ['a']);
  expect(moves([], []).take).toEqual([{ cluster: 'a', epoch: 0 }]);
  expect(moves([able], []).take).toEqual([]);
  expect(moves([], [lease('a', 'me')]).give).toBeNull();
  expect(moves([able], [lease('a', 'me')]).give).toEqual({
    leases: [lease('a', 'me')],
    to: 'other',
  });
});
