import { expect, test } from 'vitest';
import { findingInSentences } from '@/lib/store/first-release';
import { chartsUntil, clipSeries } from './kept-series';
import { meansAround } from './signal-means';
import { incidentTimeline, troubleLanes } from './timeline';

const finding = (key, since, until) =>
  findingInSentences({
    key,
    kind: key,
    severity: 'warning',
    subject: { broker: 1 },
    summary: `${key} holds.`,
    pastSummary: `${key} held.`,
    evidence: [],
    since,
    until,
    lastHeldAt: until ?? 90_000,
  });
const FINDINGS = [
  finding('handler-saturated', 10_000, 30_000),
  finding('gc-pressure', 20_000, null),
  finding('handler-saturated', 50_000, 50_000),
];

test('changes and findings are in one order, a change before what it may have caused', () => {
  const marks = [{ at: 20_000, kind: 'broker-restarted', summary: 'Broker 1 restarted.' }];
  expect(incidentTimeline(FINDINGS, marks).map(({ summary }) => summary)).toEqual([
    'handler-saturated held.',
    'Broker 1 restarted.',
    'gc-pressure held.',
    'Handlers saturated, after at least 20 s.',
    'handler-saturated held.',
    'Handlers saturated, within one poll.',
  ]);
});

test('the root cause has the first lane, and a repeat shares its own', () => {
  expect(troubleLanes({ key: 'gc-pressure' }, FINDINGS)).toMatchObject([
    { kind: 'gc-pressure', spans: [{ from: 20_000, to: 90_000 }] },
    { kind: 'handler-saturated', spans: [{ to: 30_000 }, { from: 50_000 }] },
  ]);
});

const SERIES = { times: [0, 10, 20, 30], stepMs: 10, lines: [{ id: 1, values: [1, 4, 6, null] }] };

test('a kept series is cut to the buckets that overlap a zoom', () => {
  expect(clipSeries(SERIES, { from: 15, to: 20 })).toEqual({
    times: [10, 20],
    stepMs: 10,
    lines: [{ id: 1, values: [4, 6] }],
  });
});

test('means around an incident leave what was not measured as null', () => {
  expect(meansAround(SERIES, SERIES.lines[0].values, { from: 10, to: 25 })).toEqual({
    before: 1,
    during: 5,
    after: null,
  });
});

test('the charts of an incident that has just closed end at the present', () => {
  const series = { times: [0, 10, 20], stepMs: 10, lines: [{ values: [1, 2, null] }] };
  const charts = { range: { from: 0, to: 30 }, brokers: series, clients: series };
  expect(chartsUntil(charts, 15)).toMatchObject({
    range: { to: 15 },
    brokers: { lines: [{ values: [1, 2] }] },
  });
  expect(chartsUntil(charts, 30)).toBe(charts);
});
