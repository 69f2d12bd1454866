import { expect, it, onTestFinished } from 'vitest';
import { DAY_MS, MINUTE_MS } from '@/lib/model/time-range';
import { createOutbox } from '@/lib/store/alerts/outbox';
import { batch } from '@/lib/store/testing/batches';
import { describeOnBothDatabases, DIAGNOSIS, newCluster } from '@/lib/store/testing/both-databases';
import { SILENT } from '@/lib/store/testing/places';
import { startAlerting } from './alerting';
import { alertMessage, webhookRoute } from './testing/builders';
import { httpMock } from './testing/http-mock';
import { story } from './testing/story';

const SOON = { timeout: 60_000, interval: 50 };
const SENT = { state: 'sent', problem: null };
const again = (retryInMs, pausesRoute = false) => ({
  state: 'waiting',
  problem: 'No.',
  retryInMs,
  pausesRoute,
});

describeOnBothDatabases('deliveries', (database) => {
  async function outboxWith(...messages) {
    const outbox = createOutbox(database().connection.writes);
    const id = await newCluster(database());
    const route = `route-${id}`;
    for (const [key, step] of messages) await outbox.queue(id, route, alertMessage({ key, step }));
    const { name } = (await outbox.realClusters()).find((cluster) => cluster.id === id);
    return { outbox, id, name, route, claim: (ms = MINUTE_MS) => outbox.claim([id], route, ms) };
  }

  function run(routes, clusterNames) {
    const options = {
      database: database(),
      routes,
      teams: [],
      clusterNames,
      publicUrl: 'http://b',
      logger: SILENT,
    };
    onTestFinished(startAlerting({ ...options, everyMs: 25 }));
  }

  it('are made from a stored incident', async () => {
    const cluster = await story(database(), [webhookRoute('')]);
    const summary = 'a\0\ud800 is throttled.';
    const trouble = cluster.begin({ summary });
    await cluster.poll(1);
    cluster.end(trouble);
    await cluster.poll(2);
    expect((await cluster.deliveries()).map(({ message }) => message.finding.summary)).toEqual([
      'checkout was throttled.',
      summary,
    ]);
  });

  it('are queued and claimed once, however many try at once', async () => {
    const { outbox, id, route, claim } = await outboxWith();
    const times = async (act) =>
      (await Promise.all([act(), act(), act(), act()])).filter(Boolean).length;
    const queue = (step) => () => outbox.queue(id, route, alertMessage({ step }));
    expect(await times(queue('resolved'))).toBe(0);
    expect(await times(queue('firing'))).toBe(1);
    expect(await times(queue('resolved'))).toBe(1);
    expect(await times(queue('firing'))).toBe(0);
    expect(await times(claim)).toBe(1);
  });

  it('hold a resolution behind its alert, but no other alert', async () => {
    const { outbox, claim } = await outboxWith(['a', 'firing'], ['a', 'resolved'], ['b', 'firing']);
    const first = await claim();
    await outbox.settle(first, again(MINUTE_MS));
    expect((await claim()).message.key).toBe('b');
    expect(await claim()).toBeNull();
    await outbox.settle(first, SENT);
    expect((await claim()).message).toMatchObject({ key: 'a', step: 'resolved' });
  });

  it('all wait when the service asks for a pause', async () => {
    const { outbox, id, claim } = await outboxWith(['a', 'firing'], ['b', 'firing']);
    await outbox.settle(await claim(), again(MINUTE_MS, true));
    expect([await claim(), await outbox.readyRoutes([id])]).toEqual([null, []]);
  });

  it('pass to another when a claim runs out, and the first cannot undo that', async () => {
    const { outbox, id, claim } = await outboxWith(['a', 'firing']);
    const [frozen, taker] = [await claim(0), await claim()];
    await outbox.settle(frozen, again(0));
    expect(await claim()).toBeNull();
    await outbox.settle(taker, SENT);
    await outbox.settle(frozen, again(0));
    expect(await database().store.deliveries(id)).toMatchObject([{ state: 'sent', attempts: 2 }]);
  });

  it('are given up when no process has had their route for a day', async () => {
    const { outbox, id, route } = await outboxWith(['a', 'firing']);
    const tidy = (routes) => outbox.tidy({ routes, clusterIds: [id], unclaimedMs: DAY_MS });
    expect(await tidy([])).toBe(0);
    await database().connection.writes.run(
      'UPDATE deliveries SET due_at = due_at - $2 WHERE cluster_id = $1',
      [id, 2 * DAY_MS],
    );
    expect([await tidy([route]), await tidy([])]).toEqual([0, 1]);
    expect((await database().store.deliveries(id))[0].problem).toContain('removed from the config');
    expect(await database().store.routeBacklogs(id, 0)).toMatchObject([
      { waiting: 0, failed: 1, failing: true },
    ]);
  });

  it('go out once and in order from two loops, after a 429, and past a route that hangs', async () => {
    const { outbox, id, name, route } = await outboxWith(['a', 'firing'], ['a', 'resolved']);
    await outbox.queue(id, 'hanging', alertMessage());
    const hook = await httpMock(() =>
      hook.received.length > 1
        ? { status: 200 }
        : { status: 429, headers: { 'retry-after': '2.1' } },
    );
    const hanging = await httpMock(() => new Promise(() => {}));
    const routes = [
      webhookRoute(hanging.url, { name: 'hanging' }),
      webhookRoute(hook.url, { name: route }),
    ];
    run(routes, [name]);
    run(routes, [name]);
    await expect
      .poll(hook.taken, SOON)
      .toEqual(['firing client-throttled', 'resolved client-throttled']);
    hanging.close();
    expect(hook.received).toHaveLength(3);
    expect(hook.received[1].at - hook.received[0].at).toBeGreaterThanOrEqual(2099);
  });

  it('include one review when it is due, and none of the demo', async () => {
    const { id, name } = await outboxWith();
    const demo = await database().writer.registerCluster({
      name: 'demo',
      demo: true,
      bootstrap: null,
      diagnosis: DIAGNOSIS,
    });
    for (const cluster of [id, demo])
      await database().writer.writePoll(cluster, batch(Date.now() - DAY_MS));
    const hook = await httpMock();
    const due = new Date(Date.now() - 10 * MINUTE_MS);
    const review = {
      cron: `${due.getUTCMinutes()} ${due.getUTCHours()} * * *`,
      timeZone: 'UTC',
      only: true,
    };
    run([webhookRoute(hook.url, { review })], ['demo', name]);
    run([webhookRoute(hook.url, { review })], ['demo', name]);
    await expect.poll(hook.taken, SOON).toEqual([`review ${name}`]);
    expect(hook.received[0].body).toMatchObject({
      markdown: expect.stringMatching(/^# /),
      url: `http://b/clusters/${name}/capacity?to=${due.setUTCSeconds(0, 0)}`,
    });
    expect(await database().store.deliveries(demo)).toEqual([]);
  });
});
