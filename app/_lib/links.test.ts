import fc from 'fast-check';
import { expect, test } from 'vitest';
import { clusterLinks, linkTo } from './links';
import { changeQuery, toQuery } from './search-params';

const open = (href) => new URL(href, 'http://localhost');

test('links carry the range as it was written, and nothing else of the page', () => {
  const links = clusterLinks('prod', { from: 'now-1h', page: '3' });
  expect(links.brokers()).toBe('/clusters/prod/brokers?from=now-1h');
  expect(links.api('/clients', { q: 'a b' })).toBe(
    '/api/v1/clusters/prod/clients?from=now-1h&q=a+b',
  );
  expect(links.incident('abc')).toBe('/clusters/prod/incidents/abc');
});

test('any client id survives its link', () => {
  const names = fc.oneof(
    fc.constantFrom('', '.', '..', 'a/b', '%2e', 'a+b&c#d'),
    fc.string({ unit: 'grapheme' }),
  );
  fc.assert(
    fc.property(names, (clientId) => {
      const url = open(clusterLinks('prod').client({ clientId, user: null }));
      expect(url.pathname).toBe('/clusters/prod/clients/detail');
      expect([...url.searchParams]).toEqual([['client', clientId]]);
    }),
    { seed: 1 },
  );
});

test('a series counted by user alone names no client', () => {
  expect(open(clusterLinks('prod').client({ clientId: null, user: 'CN=ann' })).search).toBe(
    '?user=CN%3Dann',
  );
});

test('a partition’s link parts its name at the last dash', () => {
  expect(linkTo(clusterLinks('prod'), { kind: 'partition', name: 'eu-1-orders-12' })).toBe(
    '/clusters/prod/isr?topic=eu-1-orders&partition=12',
  );
});

test('changing a query keeps the rest, and null removes', () => {
  const query = toQuery({ from: ['now-1h', 'now-2h'], client: '', page: '2' });
  expect(changeQuery(query, { page: null, sort: '-quota' })).toBe(
    '?from=now-1h&client=&sort=-quota',
  );
  expect(changeQuery({ page: '2' }, { page: null })).toBe('?');
});
