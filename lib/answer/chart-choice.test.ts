import { expect, test } from 'vitest';
import { CAUSES, isAdvisory } from '@/lib/causes/causes';
import { chartLanes, inOrderOfTelling, leadingOf, NOTHING_ASKED } from './chart-choice';

const chosen = (findings, asked = {}) =>
  inOrderOfTelling(chartLanes(findings, { ...NOTHING_ASKED, ...asked })).map((chart) =>
    [chart.signal, chart.identity?.quotaType, chart.identity?.clientId, chart.group ?? chart.topic]
      .filter(Boolean)
      .join(' '),
  );
const series = (quotaType) => ({ quotaType, clientId: 'app', user: null });

test('a consumer gets lag and fetch, and nothing of producing', () => {
  const charts = chosen([], { clients: [series('fetch')], groups: ['g'], traffic: ['fetch'] });
  expect(charts.slice(0, 2)).toEqual(['lagSeconds g', 'usage fetch app']);
  expect(charts).toContain('fetchConsumerTotalP99Ms');
  expect(charts.join()).not.toMatch(/produce|bytesIn/);
});

test('a producer gets its rate and produce time, and nothing of fetching', () => {
  const charts = chosen([], { clients: [series('produce')], traffic: ['produce'] });
  expect(charts.slice(0, 3)).toEqual([
    'usage produce app',
    'throttle produce app',
    'produceTotalP99Ms',
  ]);
  expect(charts.join()).not.toMatch(/fetch|bytesOut/);
});

test('a topic gets its traffic, then the lag of its readers', () => {
  expect(chosen([], { topic: 't', groups: ['g'] }).slice(0, 3)).toEqual([
    'topicBytesInPerSec t',
    'lagSeconds g',
    'topicBytesOutPerSec t',
  ]);
});

test('each cause and each culprit has a chart before any has a second', () => {
  const findings = [
    { kind: 'handler-saturated', subject: { broker: 2, clientId: 'flood' } },
    { kind: 'slow-storage', subject: { broker: 1, topic: 'audit' } },
    { kind: 'consumer-behind', subject: { group: 'g' } },
  ];
  expect(chosen(findings).slice(0, 5)).toEqual([
    'handlerIdle',
    'usage request flood',
    'produceLocalMeanMs',
    'topicBytesInPerSec audit',
    'lagSeconds g',
  ]);
});

test('many throttled clients do not crowd out another cause', () => {
  const kinds = [...Array(8).fill('client-throttled'), 'gc-pressure'];
  expect(leadingOf(kinds.map((kind) => ({ kind })))[1].kind).toBe('gc-pressure');
});

test('trouble of a consumer group brings no chart of produce time', () => {
  expect(chosen([{ kind: 'rebalancing', subject: { group: 'g' } }])).not.toContain(
    'produceTotalP99Ms',
  );
});

test.each(Object.keys(CAUSES).filter((kind) => !isAdvisory(kind)))(
  '%s leads with its own signal',
  (kind) => {
    const [own = 'topic'] = CAUSES[kind].charts.signals;
    expect(chosen([{ kind, subject: { topic: 't' } }])[0]).toContain(own);
  },
);
