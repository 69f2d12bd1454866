// A real Prometheus and a real store. Only the schedule is played, so that hours pass at once.
import { PassThrough } from 'node:stream';
import { sumBy } from 'es-toolkit';
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { createPlanner } from '@/lib/alerts/planner';
import { webhookRoute } from '@/lib/alerts/testing/builders';
import { story } from '@/lib/collector/backfill/testing/seams';
import { startCollector } from '@/lib/collector/collector';
import { replayRecording } from '@/lib/collector/recording';
import { loadConfig } from '@/lib/config/load-config';
import { findingsOf, incidentsOf } from '@/lib/diagnosis/testing/from-batches';
import { serve } from '@/lib/jmx-exporter-client/testing/servers';
import { DEFAULT_RETENTION } from '@/lib/model/cluster-settings';
import { failed } from '@/lib/model/outcome';
import { HOUR_MS, MINUTE_MS } from '@/lib/model/time-range';
import { createPrometheusSource } from '@/lib/prometheus/source';
import { operator } from '@/lib/queries/scope';
import { loadVerdict } from '@/lib/queries/verdict';
import { createOutbox } from '@/lib/store/alerts/outbox';
import { emptyPlace, openAt, SILENT } from '@/lib/store/testing/places';
import { findPostgresBin } from '@/lib/store/testing/postgres-server';
import { plainText } from '@/lib/text/plain-text';
import { onPath } from '@/scripts/test/programs';
import { longHistory, SCRAPE_MS } from './support/long-history';
import { startServer } from './support/servers';

const live = vi.hoisted(() => ({ polls: null }));
vi.mock('@/lib/collector/schedule', () => ({
  scheduledPolls(_poller, _settings, signal) {
    const { polls } = live;
    signal.addEventListener('abort', () => polls.end());
    return polls;
  },
}));

vi.mock('@/lib/io/pause', async (original) => {
  const { pause } = await original();
  return { pause: (ms, signal) => pause(Math.min(ms, 5), signal) };
});

/** Minutes after a midnight. */
const at = (minutes: number) => Date.UTC(2024, 4, 8) + minutes * MINUTE_MS;
const during = (...minutes: number[][]) =>
  minutes.map(([from, to]) => ({ from: at(from), to: at(to) }));
const [ALL] = during([-60, 140]);
const THROTTLED = {
  early: during([-40, -30]),
  midnight: during([-10, 10]),
  justBefore: during([66, 72]),
  stillGoing: during([12, 84]),
  // Nothing is collected from minute 90 to minute 120.
  through: during([86, 126]),
  ends: during([86, 100]),
  twice: during([86, 96], [112, 126]),
  inside: during([102, 108]),
  begins: during([115, 126]),
};
const RETENTION = { ...DEFAULT_RETENTION, pollsMs: HOUR_MS };

describe.skipIf(!onPath('prometheus') || !findPostgresBin())('backfill', () => {
  let server, place, database, polls;
  const settingsOf = (name, backfill = '1d', prometheus = server.url) =>
    loadConfig({ name, prometheus, backfill }, {}).clusters[0];

  beforeAll(async () => {
    [server, place] = await Promise.all([
      startServer({ fill: longHistory(ALL, THROTTLED) }),
      emptyPlace('postgres'),
    ]);
    database = await openAt(place.location);
    const source = createPrometheusSource(settingsOf('reference'));
    polls = [];
    for await (const poll of source.polls(ALL, { signal: AbortSignal.timeout(60_000) }))
      polls.push(poll);
    source.close();
  });
  afterAll(async () => {
    await database?.close();
    await Promise.all([server?.remove(), place?.remove()]);
  });

  const until = (condition) => vi.waitUntil(condition, { timeout: 60_000, interval: 5 });

  function collect(name, { backfill = '1d', writer = database.writer, url = server.url } = {}) {
    const [lines, stream] = [[], new PassThrough({ objectMode: true })];
    live.polls = stream;
    const log = (line) => lines.push(line);
    const collector = startCollector({
      database: { ...database, writer },
      settings: settingsOf(name, backfill, url),
      retention: RETENTION,
      logger: { info: log, warn: log, error: log },
    });
    onTestFinished(() => collector.stop());
    const record = () => database.store.cluster(name);
    const progress = async () => (await database.store.backfill((await record()).id))?.progress;
    return {
      ...{ lines, record, progress, stop: () => collector.stop() },
      async poll(from, to, change = (poll) => poll) {
        const due = polls.filter(
          (poll) => poll.scheduledAt >= at(from) && poll.scheduledAt < at(to),
        );
        for (const poll of due) stream.write(change(poll));
        await until(async () => (await record())?.lastPollAt === due.at(-1).scheduledAt);
      },
      complete: (times = 1) =>
        until(() => lines.filter((line) => line === 'Backfill is complete.').length >= times),
    };
  }

  async function stored(id) {
    const range = { from: 0, to: ALL.to };
    const [findings, incidents, clients] = await Promise.all([
      database.store.findings(id, range),
      database.store.incidents(id, range),
      database.store.clientSummaries(id, { from: at(-120), to: ALL.to }),
    ]);
    const brokers = clients.flatMap((client) => client.brokers);
    return {
      ...story({ findings, incidents }),
      throttled: sumBy(brokers, (on) => on.throttledSeconds),
    };
  }

  function unbroken(to) {
    const played = polls.filter(({ scheduledAt }) => scheduledAt < at(to));
    const batches = replayRecording({ polls: played }, settingsOf('reference').diagnosis);
    const held = batches.flatMap(({ nodes }) =>
      nodes.flatMap(({ clients, seconds }) =>
        clients.filter((one) => one.throttleMs).map(() => seconds),
      ),
    );
    const told = story({ findings: findingsOf(batches), incidents: incidentsOf(batches) });
    return { ...told, throttled: sumBy(held, (seconds) => seconds) };
  }

  it('reads as one unbroken run across days, the start and an outage, and alerts only for what was seen live', async () => {
    const first = collect('whole');
    await until(first.record);
    const outbox = createOutbox(database.connection.writes);
    const watched = async () => (await outbox.realClusters()).find(({ name }) => name === 'whole');
    const options = { outbox, viewer: operator(database.store), logger: SILENT };
    const planner = createPlanner([webhookRoute('')], await watched(), options);
    const alerted = async () => {
      await planner.look(await watched(), 1000);
      const sent = await database.store.deliveries(id);
      const fired = sent.filter(({ message }) => message.step !== 'resolved');
      return fired.map(({ message }) => message.finding?.subject.clientId).sort();
    };
    const { id } = await first.record();

    await first.poll(80, 81);
    await first.complete();
    await first.poll(81, 83);
    expect(await alerted()).toEqual(['stillGoing']);
    await first.poll(83, 90);
    await alerted();
    expect(await stored(id)).toEqual(unbroken(90));
    expect(first.lines.join('\n')).toContain(
      'Prometheus holds none of this cluster’s metrics from before 2024-05-07 22:',
    );
    await first.stop();

    const second = collect('whole');
    await second.poll(120, 123);
    await second.complete();
    await second.poll(123, 135);
    expect(await stored(id)).toEqual(unbroken(135));
    expect(unbroken(135).incidents).toHaveLength(10);
    expect(await alerted()).not.toContain('inside');
    expect(await second.record()).toMatchObject({ firstPollAt: at(-59), lastPollAt: at(134) });

    // Its polls were past their retention when they were read, and are gone.
    const [{ id: early }] = await database.store.incidents(id, during([-40, -30])[0]);
    expect((await database.store.incident(id, early)).charts.clients.stepMs).toBe(SCRAPE_MS);
  });

  it('counts nothing twice when it is stopped, or a write fails after it was committed', async () => {
    let writes = 0;
    const writer = {
      ...database.writer,
      past(...args) {
        const past = database.writer.past(...args);
        const writePeriod = async (...period) => {
          await past.writePeriod(...period);
          if (++writes === 1 || writes >= 4) throw new Error('The connection was lost.');
        };
        return { ...past, writePeriod };
      },
    };
    const first = collect('resumed', { writer });
    await first.poll(76, 77);
    await until(async () => writes >= 4 && (await first.progress()).problem);
    await first.stop();
    const cluster = await first.record();
    const scope = { ...operator(database.store), cluster, range: during([-40, -30])[0] };
    expect(plainText((await loadVerdict(scope)).summary)).toContain(
      'has not been read from Prometheus yet',
    );

    const second = collect('resumed');
    await second.poll(77, 78);
    await second.complete();
    expect(await stored(cluster.id)).toEqual(unbroken(78));
  });

  /** Warns while `isAway` says so, and may then leave out all its series, as Thanos does for a store. */
  const warningServer = (isAway, isEmpty) =>
    serve(async (request, response) => {
      const reply = await (await fetch(server.url + request.url)).json();
      if (/query\?.*%5B/.test(request.url) && isAway()) {
        reply.warnings = ['a store is down'];
        if (isEmpty) reply.data.result = [];
      }
      response.end(JSON.stringify(reply));
    }, '');

  it.each([false, true])('waits for a warning to pass (empty replies: %s)', async (isEmpty) => {
    let warnings = 0;
    const url = await warningServer(() => ++warnings <= 20, isEmpty);
    const run = collect(`warned-${isEmpty}`, { url });
    await run.poll(-28, -27);
    await run.complete();
    expect(run.lines.join()).toContain('a store is down');
    expect(await stored((await run.record()).id)).toEqual(unbroken(-27));
  });

  it('gives up on a server that always warns, and reads that time at the next start', async () => {
    const first = collect('always-warned', { url: await warningServer(() => true, false) });
    await first.poll(-28, -27);
    await first.complete();
    await first.stop();
    const { id } = await first.record();
    expect((await stored(id)).incidents).toEqual([]);

    const second = collect('always-warned');
    await second.poll(-27, -26);
    await second.complete();
    expect(await stored(id)).toEqual(unbroken(-26));
  });

  it('fills the time in which Prometheus could not be reached, and goes further back when asked to', async () => {
    const first = collect('cut-off', { backfill: '0' });
    const unreachable = (poll) => ({
      ...poll,
      scrapes: poll.scrapes.map((scrape) => ({
        ...scrape,
        outcome: failed('refused', 'Refused.'),
      })),
    });
    await first.poll(85, 86);
    await until(first.progress);
    await first.poll(86, 90);
    await first.poll(90, 120, unreachable);
    await first.poll(120, 123);
    await first.complete();
    const { id, firstPollAt } = await first.record();
    expect(firstPollAt).toBe(at(85));
    const coverage = await database.store.coverage(id, during([91, 118])[0]);
    expect(coverage.flatMap(({ blindSpots }) => blindSpots).filter(({ silent }) => silent)).toEqual(
      [],
    );
    await first.stop();

    const second = collect('cut-off');
    await second.poll(123, 124);
    await second.complete();
    await second.poll(124, 135);
    expect(await stored(id)).toEqual(unbroken(135));
  });
});
