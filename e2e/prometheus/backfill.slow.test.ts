// The built command on the embedded database, reading nine days from a real Prometheus.
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { waitFor } from '@/e2e/lab/wait';
import { Brakelight } from '@/e2e/process/support/brakelight';
import { DAY_MS, HOUR_MS, MINUTE_MS } from '@/lib/model/time-range';
import { floorTo } from '@/lib/store/series/tiers';
import { emptyPlace } from '@/lib/store/testing/places';
import { onPath } from '@/scripts/test/programs';
import { longHistory } from './support/long-history';
import { type Server, startServer } from './support/servers';

const TODAY = floorTo(Date.now(), DAY_MS);
const HELD = { from: TODAY - 9 * DAY_MS, to: Date.now() + HOUR_MS };
const ago = (days: number, fromMinute: number, toMinute: number) => ({
  from: TODAY - days * DAY_MS + fromMinute * MINUTE_MS,
  to: TODAY - days * DAY_MS + toMinute * MINUTE_MS,
});
const THROTTLED = {
  nightly: [2, 3, 4, 5, 6, 7, 8].map((days) => ago(days, -20, 25)),
  once: [ago(5, 600, 610)],
  forDays: [ago(7, 300, 3 * 24 * 60)],
};
/** Both runs read this in the same stretches, whenever they began. */
const COMPARED = `from=${HELD.from}&to=${TODAY - DAY_MS - 1}`;

describe.skipIf(!onPath('prometheus'))('a backfill of nine days', () => {
  let server: Server;
  beforeAll(async () => void (server = await startServer({ fill: longHistory(HELD, THROTTLED) })));
  afterAll(() => server?.remove());

  const progressOf = async (running: Brakelight) =>
    (await running.api('/clusters')).clusters[0]?.backfill;

  /** Kills it without warning each time that it has come as far as one of `killedAt`. */
  async function backfill(killedAt: number[]) {
    const { location, remove } = await emptyPlace('embedded');
    onTestFinished(remove);
    async function runUntil(isFarEnough: (progress) => boolean) {
      const args = ['serve', '--name', 'prod', '--prometheus', server.url];
      const running = new Brakelight(args, { env: { BRAKELIGHT_DATA_DIR: location.dataDir } });
      onTestFinished(async () => void (await running.stop('SIGKILL')));
      await running.ready();
      const hasCome = async () => isFarEnough(await progressOf(running));
      await waitFor('the backfill', hasCome, { timeoutMs: 15 * MINUTE_MS, everyMs: 300 });
      return running;
    }
    for (const share of killedAt) {
      const running = await runUntil(
        (progress) => progress?.heldFrom && progress.readShare > share,
      );
      expect((await progressOf(running)).state).toBe('reading');
      await running.stop('SIGKILL');
    }
    const running = await runUntil((progress) => progress?.state === 'done');
    const read = (path: string) => running.api(`/clusters/prod/${path}${COMPARED}`);
    const { incidents } = await read('incidents?');
    const results = {
      incidents,
      details: await Promise.all(incidents.map(({ id }) => read(`incidents/${id}?`))),
      triage: await read('triage?'),
      clients: await read('clients?'),
      brokers: await read('brokers?'),
      topics: await read('topics?'),
      series: await read('series?signal=handlerIdle&'),
    };
    const review = await running.api('/clusters/prod/capacity');
    await running.stop();
    return { results: JSON.parse(JSON.stringify(results).replaceAll(running.url, '')), review };
  }

  it(
    'gives a forecast at once, and the same results however often it is killed',
    async () => {
      const [unbroken, killed] = await Promise.all([
        backfill([]),
        backfill([0.15, 0.35, 0.55, 0.8]),
      ]);
      expect(unbroken.results.incidents).toHaveLength(9);
      expect(unbroken.review.forecasts.some(({ daysLeft }) => daysLeft > 0)).toBe(true);
      expect(killed.results).toEqual(unbroken.results);
    },
    30 * MINUTE_MS,
  );
});
