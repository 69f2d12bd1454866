import { afterAll, beforeAll, expect, it, vi } from 'vitest';
import { loadTriage } from '@/app/_data/triage';
import { DEFAULT_SPAN_MS, HOUR_MS } from '@/lib/model/time-range';
import { loadReview } from '@/lib/review/load-review';
import { DIAGNOSIS } from '@/lib/store/testing/both-databases';
import { emptyPlace, openAt } from '@/lib/store/testing/places';
import { startDemo } from './demo';

let place, database, demo;
const start = () => startDemo({ database, logger: console, recordingsDir: 'recordings' });
const record = () => database.store.cluster('demo');
const last = (spanMs) => ({ from: Date.now() - spanMs, to: Date.now() });

beforeAll(async () => {
  place = await emptyPlace('embedded');
  database = await openAt(place.location);
  demo = await start();
});

afterAll(async () => {
  await demo?.stop();
  await database.close();
  await place.remove();
});

it('opens on a full range of history and the verdict throttled, with slower times before it', async () => {
  const cluster = await record();
  expect(cluster.demo).toBe(true);
  expect(cluster.firstPollAt).toBeLessThan(last(DEFAULT_SPAN_MS).from);
  const triage = (spanMs) => loadTriage(database.store, cluster, last(spanMs), {});
  expect((await triage(DEFAULT_SPAN_MS)).verdict).toBe('throttled');
  expect((await triage(HOUR_MS)).verdict).toBe('both');
});

it('has a review at once, with limits ahead and a client to help, and says that it is simulated', async () => {
  const review = await loadReview(database.store, await record(), { to: Date.now(), zone: 'UTC' });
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

it('plays on, and its seams make no mark and no second finding', async () => {
  const { id, lastPollAt } = await record();
  await vi.waitUntil(async () => (await record()).lastPollAt > lastPollAt, {
    timeout: 60_000,
    interval: 200,
  });
  expect(await database.store.marks(id, last(DEFAULT_SPAN_MS))).toEqual([]);
  const findings = await database.store.findings(id, last(DEFAULT_SPAN_MS));
  expect(findings.filter(({ kind }) => kind === 'client-throttled')).toMatchObject([
    { subject: { clientId: 'checkout' }, until: null },
  ]);
});

it('leaves a real cluster of its name alone', async () => {
  await demo.stop();
  const id = await database.writer.registerCluster({
    name: 'demo',
    demo: false,
    bootstrap: null,
    diagnosis: DIAGNOSIS,
  });
  await expect(start()).rejects.toThrow('a real cluster named demo');
  expect(await record()).toMatchObject({ id, demo: false });
});
