import { expect, it } from 'vitest';
import { closenessTo } from '@/lib/text/name-search';
import { finderOptions } from './finder-options';

const NAMES = [
  ['client', 'my broker 2 probe'],
  ['client', 'quota-exporter'],
  ['client', 'nul\0x'],
  ['topic', 'orders-10-dlq'],
  ['topic', 'events-1'],
  ['topic', 'broker-1'],
  ['group', 'orders'],
  ['topic', 'orders'],
  ['partition', 'orders-1'],
  ['partition', 'events-1'],
  ['broker', '20'],
  ['broker', '2'],
  ['broker', '1'],
].map(([kind, name]) => ({ cluster: 'c', kind, name, detail: null }));
const sections = [
  { path: '/groups', label: 'Consumer groups', also: 'lag' },
  { path: '/quotas', label: 'Quotas', tabs: [{ path: '/quotas/what-if', label: 'What if' }] },
];

it.each([
  ['orders-1', '/isr?topic=orders&partition=1'],
  ['Orders partition 1', '/isr?topic=orders&partition=1'],
  ['events-1', '/topics/events-1'],
  ['broker 2', '/brokers/2'],
  ['broker-2', '/brokers/2'],
  ['broker-1', '/topics/broker-1'],
  ['topic orders', '/topics/orders'],
  ['quota', '/quotas'],
  ['what-if', '/quotas/what-if'],
  ['groups', '/groups'],
  ['lag', '/groups'],
  ['nul\\u0000x', '/clients/detail?client=nul%00x'],
  ['orders-7', '?client=orders-7'],
])('%s leads first to %s', (text, path) => {
  const closeness = closenessTo(text);
  const names = NAMES.toSorted((a, b) => closeness(a) - closeness(b));
  const surroundings = { clusters: ['c'], here: 'c', range: {}, sections, fleetSections: [] };
  expect(finderOptions(text, names, surroundings)[0].href).toBe(`/clusters/c${path}`);
});
