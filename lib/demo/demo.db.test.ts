import { sum, uniq } from 'es-toolkit';
import { afterAll, beforeAll, expect, it, vi } from 'vitest';
import { RESOURCE_SPECS } from '@/lib/analysis/capacity/resources';
import { meansAround, withTails } from '@/lib/answer/incidents/signal-means';
import { spanOf } from '@/lib/answer/incidents/timeline';
import { demoSpanMs } from '@/lib/queries/demo-span';
import { loadSurroundings } from '@/lib/queries/incident-context';
import { operator } from '@/lib/queries/scope';
import { loadTriage } from '@/lib/queries/triage';
import { DAY_MS, DEFAULT_SPAN_MS, HOUR_MS, MINUTE_MS } from '@/lib/model/time-range';
import { loadReview } from '@/lib/queries/review';
import { forecastTable } from '@/lib/review/tables/broker-tables';
import { emptyPlace, openAt } from '@/lib/store/testing/places';
import { startDemo } from './demo';

let place, database, demo;
const record = () => database.store.cluster('demo');
const last = (spanMs) => ({ from: Date.now() - spanMs, to: Date.now() });

beforeAll(async () => {
  place = await emptyPlace('embedded');
  database = await openAt(place.location);
  demo = await startDemo({
    database,
    logger: console,
    recordingsDir: 'recordings',
    maintainEveryMs: 1,
  });
});

afterAll(async () => {
  await demo?.stop();
  await database.close();
  await place.remove();
});

it('opens on all its recorded faults, of which the throttling goes on', async () => {
  const cluster = await record();
  expect(cluster.demo).toBe(true);
  const scope = (spanMs) => ({ ...operator(database.store), cluster, range: last(spanMs) });
  const { verdict, findings } = await loadTriage(scope(DEFAULT_SPAN_MS), {});
  expect(verdict).toBe('both');
  expect(findings.map(({ kind }) => kind)).toEqual(
    expect.arrayContaining([
      'isr-flapping',
      'handler-saturated',
      'gc-pressure',
      'client-throttled',
    ]),
  );
  expect((await loadTriage(scope(2 * MINUTE_MS), {})).verdict).toBe('throttled');

  expect(await demoSpanMs(scope(DEFAULT_SPAN_MS))).toBe(DEFAULT_SPAN_MS);
  const inAnHour = Date.now() + HOUR_MS;
  const range = { from: inAnHour - DEFAULT_SPAN_MS, to: inAnHour };
  expect(await demoSpanMs({ ...scope(0), range })).toBeOneOf([70 * MINUTE_MS, 75 * MINUTE_MS]);
});

it.each([DEFAULT_SPAN_MS, HOUR_MS, 6 * HOUR_MS, DAY_MS, 4 * DAY_MS])(
  'has no gap in the last %d ms, and no step where the recording begins',
  async (spanMs) => {
    const { id } = await record();
    const signals = ['bytesInPerSec', 'produceTotalP99Ms'];
    const { lines, times } = await database.store.brokerSeries(id, last(spanMs), {
      signals,
      brokers: [3],
    });
    const lag = await database.store.groupLagSeries(id, last(spanMs), { groupId: 'analytics' });
    expect(lines).toHaveLength(2);
    // Offsets are read less often than a short range has steps.
    const lags = lag.lines[0].lagRecords.map((value, at, all) => value ?? all[at + 1]);
    for (const values of [...lines.map((line) => line.values), lags])
      expect(values.slice(1, -8)).not.toContain(null);
    const beforeFaults = lines[0].values.filter((_, at) => times[at] < Date.now() - 8 * MINUTE_MS);
    const [before, after] = [beforeFaults.slice(1, -1), beforeFaults.slice(2)];
    const most = spanMs > DAY_MS ? 0.5 : 0.15;
    expect(after.filter((value, at) => Math.abs(value / before[at] - 1) > most)).toEqual([]);
  },
);

it('takes what came before each incident from calm time', async () => {
  const viewer = { ...operator(database.store), cluster: await record() };
  const { store, cluster } = viewer;
  const waits = [];
  for (const { id } of await store.incidents(cluster.id, last(HOUR_MS))) {
    const incident = await store.incident(cluster.id, id);
    const { others, earlier } = await loadSurroundings(viewer, incident);
    const { brokers } = earlier ?? incident.charts;
    for (const { signal, values } of brokers.lines) {
      if (signal === 'produceRemoteMeanMs')
        waits.push(meansAround(brokers, values, spanOf(incident), withTails(others)).before);
    }
  }
  expect(waits.length).toBeGreaterThan(0);
  for (const wait of waits) expect(wait).toBeLessThan(10);
});

it('has a review at once, with limits ahead and a client to help, and says that it is simulated', async () => {
  const review = await loadReview(
    { ...operator(database.store), cluster: await record() },
    { to: Date.now(), zone: 'UTC' },
  );
  expect(review.title).toContain('simulated');
  const dated = review.forecasts.filter(({ daysLeft }) => daysLeft !== null);
  expect(dated.map(({ resource }) => resource)).toEqual(
    expect.arrayContaining(['disk', 'handlers']),
  );
  expect(review.actions.map(({ kind }) => kind)).toEqual(
    expect.arrayContaining(['failover', 'quota']),
  );
  expect(review.growing.topics.map(({ topic }) => topic)).toContain('stock-levels');
});

it.each([0, 1, 2, 3, 4])(
  'asks for the brokers that its printed trends give, %d weeks ago',
  async (weeks) => {
    const review = await loadReview(
      { ...operator(database.store), cluster: await record() },
      { to: Date.now() - weeks * 7 * DAY_MS, zone: 'UTC' },
    );
    const { rows } = forecastTable(review);
    const printed = (title) =>
      rows
        .filter(([resource]) => resource.text === title)
        .map(([, , now, limit, trend, later]) => {
          const [percent, weekly] = [parseFloat(now.text), parseFloat(trend.text) || 0];
          const isStraight = !trend.text.includes('retention');
          if (isStraight)
            expect(Math.abs(percent + (weekly * 90) / 7 - parseFloat(later.text))).toBeLessThan(2);
          return parseFloat(later.text) / parseFloat(limit.text);
        });
    const { brokers, limitedBy, working } = review.quarter;
    if (limitedBy === 'copies') return expect(brokers).toBe(3);
    const worth = sum(printed(RESOURCE_SPECS[limitedBy].title));
    // The printed figures are rounded.
    const counts = [worth - 0.05, worth + 0.05].map((each) => Math.ceil(each) + working.spare);
    expect(brokers).toBeOneOf(counts);
    expect(brokers).toBeLessThanOrEqual(5);
  },
);

it('lists the first read of each quota once', async () => {
  const { id, firstPollAt } = await record();
  const changes = await database.store.quotaChanges(id, { from: firstPollAt, to: Date.now() });
  const firstReads = changes.filter(({ initial }) => initial);
  expect(uniq(firstReads.map(({ at }) => at))).toEqual([firstPollAt]);
});

it('plays on, and its seams make no mark and no second finding', async () => {
  const { id, lastPollAt } = await record();
  await vi.waitUntil(async () => (await record()).lastPollAt > lastPollAt, {
    timeout: 60_000,
    interval: 200,
  });
  expect(await database.store.marks(id, last(HOUR_MS))).toMatchObject([{ kind: 'quota-changed' }]);
  const findings = await database.store.findings(id, last(DEFAULT_SPAN_MS));
  expect(findings.filter(({ kind }) => kind === 'client-throttled')).toMatchObject([
    { subject: { clientId: 'checkout' }, until: null },
  ]);
});

it('folds what it has played, and keeps its simulated weeks', async () => {
  const overdue = () =>
    database.connection.writes.run('SELECT FROM pending_folds WHERE tier = 1 AND at < $1', [
      last(DEFAULT_SPAN_MS).from,
    ]);
  await expect.poll(overdue, { timeout: 60_000, interval: 200 }).toBe(0);
  await demo.stop();
  const review = await loadReview(
    { ...operator(database.store), cluster: await record() },
    { to: Date.now(), zone: 'UTC' },
  );
  expect(review.forecasts[0].daysLeft).not.toBeNull();
  expect(review.growing.topics.map(({ topic }) => topic)).toContain('stock-levels');
});
