import { beforeAll, describe, expect, it } from 'vitest';
import { addSilence, endSilence } from '@/lib/store/alerts/silences';
import { emptyPlace, openAt } from '@/lib/store/testing/places';
import { findPostgresBin } from '@/lib/store/testing/postgres-server';
import { webhookRoute } from './testing/builders';
import { INTERVAL_MS, story } from './testing/story';

const route = (name, parts = {}) => webhookRoute('', { name, ...parts });
const onBroker = (kind, severity = 'warning') => ({
  kind,
  severity,
  subject: { broker: 1 },
  summary: `${kind}.`,
});
const FIRED = 'a firing client-throttled';
const RESOLVED = 'a resolved client-throttled';

// Its queries are tried on the embedded database in delivery.db.test.ts.
describe.skipIf(!findPostgresBin())('the planner', () => {
  let database;
  beforeAll(async () => {
    const place = await emptyPlace('postgres');
    database = await openAt(place.location);
    return () => database.close().then(place.remove);
  });
  const start = (...routes) => story(database, routes.length ? routes : [route('a')]);
  const silence = (cluster, until, incident = null, parts = {}) =>
    addSilence(database.connection.writes, cluster.id, {
      id: 's',
      incident,
      since: 0,
      until,
      by: null,
      reason: '',
      ...parts,
    });

  it('makes one alert and one resolution of an incident that comes and goes across a restart', async () => {
    const cluster = await start();
    const first = cluster.begin();
    await cluster.poll(2);
    cluster.end(first);
    await cluster.poll(1);
    await cluster.restart();
    const second = cluster.begin();
    await cluster.poll(2);
    expect(await cluster.told()).toEqual([FIRED]);
    cluster.end(second);
    await cluster.poll(4);
    const [resolution, alert] = (await cluster.deliveries()).map(({ message }) => message);
    expect(await cluster.told()).toEqual([FIRED, RESOLVED]);
    expect(alert).toMatchObject({
      verdict: 'throttled',
      finding: { evidence: [{ observed: '250 ms' }], until: null },
    });
    expect(alert.path).toMatch(new RegExp(`/incidents/${first.id}$`));
    expect(resolution).toMatchObject({
      key: alert.key,
      verdict: 'healthy',
      finding: { summary: 'checkout was throttled.', until: second.lastHeldAt },
    });
  });

  it('gives each route its own wait, which the quiet before closing does not count towards', async () => {
    const cluster = await start(
      route('a', { afterMs: INTERVAL_MS }),
      route('b', { afterMs: 2 * INTERVAL_MS }),
    );
    const trouble = cluster.begin();
    await cluster.poll(1);
    expect(await cluster.told()).toEqual([]);
    await cluster.poll(1);
    cluster.end(trouble);
    await cluster.poll(4);
    expect(await cluster.told()).toEqual([FIRED, RESOLVED]);
  });

  it('routes by cluster, kind, severity and client, and tells one destination once', async () => {
    const cluster = await start(
      route('a', { clusters: ['test-*'], kinds: ['client-throttled'] }),
      route('a', { clients: ['check*'] }),
      route('user', { clients: ['shop'] }),
      route('cluster', { clusters: ['prod'] }),
      route('kind', { kinds: ['broker-down'] }),
      route('severity', { leastSeverity: 'critical' }),
      route('client', { clients: ['check'] }),
      route('review', { review: { only: true } }),
    );
    cluster.begin({ subject: { clientId: 'checkout', user: 'shop' } });
    await cluster.poll(2);
    expect(await cluster.told()).toEqual([FIRED, 'user firing client-throttled']);
  });

  it('tells the routes that are newly concerned when an effect makes it critical, and the others again', async () => {
    const cluster = await start(
      route('a'),
      route('page', { leastSeverity: 'critical' }),
      route('isr', { kinds: ['under-min-isr'] }),
    );
    cluster.begin(onBroker('broker-down'));
    await cluster.poll(1);
    cluster.begin(onBroker('under-min-isr', 'critical'));
    await cluster.poll(1);
    expect(await cluster.told()).toEqual(
      ['a firing', 'a raised', 'isr firing', 'page firing'].map((told) => `${told} broker-down`),
    );
    expect((await cluster.deliveries())[0].message).toMatchObject({
      verdict: 'slow',
      finding: { severity: 'critical' },
      effects: ['under-min-isr.'],
    });
  });

  it.each([
    [1, []],
    [4, ['a firing slow-replication', 'a resolved slow-replication']],
  ])(
    "counts an incident that another explains from that one's end: %i polls more",
    async (polls, more) => {
      const cluster = await start(route('a', { afterMs: 3 * INTERVAL_MS }));
      const first = cluster.begin(onBroker('request-errors'));
      const second = cluster.begin(onBroker('slow-replication'));
      await cluster.poll(1);
      const cause = cluster.begin(onBroker('gc-pressure'));
      await cluster.poll(4);
      expect(await database.store.incidents(cluster.id, { from: 0, to: cluster.at })).toHaveLength(
        2,
      );
      expect(await cluster.told()).toEqual(['a firing gc-pressure']);
      [first, cause].forEach(cluster.end);
      await cluster.poll(polls);
      cluster.end(second);
      // Until both have left the planner's view.
      await cluster.poll(33);
      expect(await cluster.told()).toEqual(
        ['a firing gc-pressure', 'a resolved gc-pressure', ...more].sort(),
      );
    },
  );

  it('tells of an incident that began and ended in buffered polls, but not of one from before its start', async () => {
    for (const restarted of [false, true]) {
      const cluster = await start();
      cluster.watched = false;
      const trouble = cluster.begin();
      await cluster.poll(1);
      cluster.end(trouble);
      await cluster.poll(2);
      if (restarted) await cluster.restart();
      cluster.watched = true;
      await cluster.poll(1);
      expect(await cluster.told()).toEqual(restarted ? [] : [FIRED, RESOLVED]);
    }
  });

  it('pages a second route to the same destination when a warning turns critical, once, and resolves once', async () => {
    const cluster = await start(route('a'), route('a', { leastSeverity: 'critical' }));
    const trouble = cluster.begin(onBroker('gc-pressure'));
    await cluster.poll(2);
    trouble.severity = 'critical';
    await cluster.poll(2);
    await cluster.restart();
    await cluster.poll(1);
    cluster.end(trouble);
    await cluster.poll(3);
    expect(await cluster.told()).toEqual(
      ['firing', 'raised', 'resolved'].map((stage) => `a ${stage} gc-pressure`),
    );
    expect((await cluster.deliveries())[0].message).toMatchObject({ step: 'resolved', rose: true });
  });

  describe('with teams', () => {
    const team = (name, prefix) => ({
      name,
      users: [],
      ...Object.fromEntries(['clients', 'topics', 'consumerGroups'].map((key) => [key, [prefix]])),
    });
    const TEAMS = [team('payments', 'pay-*'), team('search', 'find-*')];
    const ROUTES = [route('ops'), ...TEAMS.map(({ name }) => route(name, { teams: [name] }))];
    const about = (subject, parts = {}) => ({
      key: btoa(JSON.stringify(subject)),
      subject,
      summary: `Client “${subject.clientId}” is in trouble.`,
      pastSummary: `Client “${subject.clientId}” was in trouble.`,
      ...parts,
    });
    const sentTo = async (cluster, name) =>
      (await cluster.deliveries()).filter((one) => one.route === name).map((one) => one.message);

    it.each([
      ['its client', about({ clientId: 'pay-1' }), ['ops', 'payments']],
      ['a client of nobody', about({ clientId: 'stray' }), ['ops']],
      ['a user who may be anybody', about({ user: 'shared' }), ['ops']],
      ['its group', about({ group: 'find-1' }, { kind: 'consumer-behind' }), ['search']],
      ['a broker', onBroker('gc-pressure'), ['ops', 'payments', 'search']],
      [
        'its topic',
        { ...onBroker('under-min-isr'), reach: { brokers: [1], topics: ['pay-orders'] } },
        ['ops', 'payments'],
      ],
    ])('tells a team of what concerns it: %s', async (_, trouble, told) => {
      const cluster = await story(database, ROUTES, TEAMS);
      cluster.begin(trouble);
      await cluster.poll(2);
      expect((await cluster.told()).map((line) => line.split(' ')[0])).toEqual(told);
    });

    it("sends no other team's name, even when a process without the route words the end", async () => {
      const cluster = await story(database, ROUTES, TEAMS);
      const troubles = [
        about({ clientId: 'pay-1' }),
        about({ broker: 1, clientId: 'find-MARKED' }, { kind: 'handler-saturated' }),
      ].map(cluster.begin);
      cluster.begin(about({ clientId: 'find-MARKED' }));
      await cluster.poll(2);
      await cluster.restart([route('ops')]);
      troubles.forEach(cluster.end);
      await cluster.poll(4);
      const [own, all] = [await sentTo(cluster, 'payments'), await sentTo(cluster, 'ops')];
      expect(own.map(({ step, team }) => `${step} ${team}`).sort()).toEqual(
        ['firing', 'firing', 'resolved', 'resolved'].map((step) => `${step} payments`),
      );
      expect(JSON.stringify(own)).not.toMatch(/MARKED|search/);
      expect(all.find(({ finding }) => finding.kind === 'handler-saturated')).toMatchObject({
        team: 'search',
        finding: { summary: expect.stringContaining('find-MARKED') },
      });
    });
  });

  it('sums up, once for each route, the incidents that were long over when the database came back', async () => {
    const cluster = await start(
      route('a'),
      route('gc', { kinds: ['gc-pressure'] }),
      route('isr', { kinds: ['isr-flapping'] }),
    );
    cluster.watched = false;
    for (const trouble of [{}, onBroker('gc-pressure')].map(cluster.begin)) {
      await cluster.poll(1);
      cluster.end(trouble);
    }
    await cluster.poll(40);
    cluster.watched = true;
    await cluster.poll(2);
    await cluster.restart();
    await cluster.poll(1);
    expect(await cluster.told()).toEqual(['a summary', 'gc summary']);
    const told = (await cluster.deliveries()).map(({ route, message }) => [
      route,
      message.incidents.length,
    ]);
    expect(Object.fromEntries(told)).toEqual({ a: 2, gc: 1 });
  });

  describe('under a silence', () => {
    const LATER = Date.now() + 3_600_000;

    it('that is set ahead, alerts before its start and after its end only', async () => {
      const cluster = await start();
      const startsAt = cluster.at + 1.5 * INTERVAL_MS;
      await silence(cluster, startsAt + 2 * INTERVAL_MS, null, { startsAt });
      cluster.begin();
      await cluster.poll(1);
      cluster.begin(onBroker('gc-pressure'));
      await cluster.poll(2);
      expect(await cluster.told()).toEqual([FIRED]);
      await cluster.poll(1);
      expect(await cluster.told()).toEqual([FIRED, 'a firing gc-pressure']);
    });

    it('for one broker, keeps quiet about it and its effects, but not about a quota or another broker', async () => {
      const cluster = await start(route('a'), route('isr', { kinds: ['slow-replication'] }));
      await silence(cluster, LATER, null, { broker: 1 });
      const reach = { brokers: [1], topics: null };
      cluster.begin({ ...onBroker('gc-pressure'), reach });
      cluster.begin({ ...onBroker('slow-replication'), subject: {}, reach });
      await cluster.poll(2);
      expect(await cluster.told()).toEqual([]);
      cluster.begin({ subject: { clientId: 'checkout', broker: 1 } });
      cluster.begin({
        ...onBroker('slow-storage'),
        subject: { broker: 2 },
        reach: { brokers: [2], topics: null },
      });
      await cluster.poll(2);
      expect(await cluster.told()).toEqual([FIRED, 'a firing slow-storage']);
    });

    it.each([
      [{ broker: 2 }, 'partial', 0],
      [{ broker: 1 }, 'partial', 1],
      [{ broker: 2 }, 'none', 1],
      [{ startsAt: LATER - 1 }, 'partial', 1],
    ])('%j, with %s sight, sends %i alerts', async (parts, sight, alerts) => {
      const cluster = await start();
      await silence(cluster, LATER, null, parts);
      await cluster.poll(4, sight);
      expect(await cluster.told()).toHaveLength(alerts);
    });

    it('says nothing of an incident that ends in it, and tells of others', async () => {
      const cluster = await start();
      await silence(cluster, cluster.at + 2.5 * INTERVAL_MS, { id: 'earlier', key: 'throttled' });
      const trouble = cluster.begin();
      cluster.begin(onBroker('gc-pressure'));
      await cluster.poll(2);
      cluster.end(trouble);
      await cluster.poll(3);
      expect(await cluster.told()).toEqual(['a firing gc-pressure']);
    });

    it('alerts once it is ended, and still resolves what was alerted before it', async () => {
      const cluster = await start();
      const trouble = cluster.begin();
      await cluster.poll(1);
      await silence(cluster, Date.now() + 3_600_000);
      cluster.end(trouble);
      cluster.begin(onBroker('gc-pressure'));
      await cluster.poll(3, 'none');
      await cluster.poll(1);
      expect(await cluster.told()).toEqual([FIRED, RESOLVED]);
      await endSilence(database.connection.writes, cluster.id, 's', cluster.at);
      await cluster.poll(1);
      expect(await cluster.told()).toContain('a firing gc-pressure');
    });
  });

  describe('out of sight', () => {
    it('alerts, resolves nothing else, and resolves after three good polls', async () => {
      const cluster = await start(route('a'), route('team', { clients: ['other'] }));
      cluster.begin();
      await cluster.poll(1);
      await cluster.poll(2, 'none');
      expect(await cluster.told()).toEqual([FIRED]);
      await cluster.poll(3, 'none');
      await cluster.poll(1);
      await cluster.poll(3, 'none');
      await cluster.poll(2);
      expect(await cluster.told()).toEqual([FIRED, 'a firing sight-lost']);
      await cluster.poll(1);
      expect(await cluster.told()).toEqual([FIRED, 'a firing sight-lost', 'a resolved sight-lost']);
    });

    it.each([
      ['its exporter', (cluster) => cluster.poll(3, 'none')],
      ['the collector', (cluster) => cluster.stall(7 * INTERVAL_MS)],
    ])('reaches a filtered route that was told of an incident when %s dies', async (_, lose) => {
      const cluster = await start(
        route('a', { clients: ['check*'] }),
        route('b', { kinds: ['broker-down'] }),
      );
      cluster.begin();
      await cluster.poll(1);
      await lose(cluster);
      expect(await cluster.told()).toEqual([FIRED, 'a firing sight-lost']);
      expect((await cluster.deliveries())[0].message.finding.summary).toMatch(
        /last seen at .* was throttled/,
      );
      await cluster.poll(1);
      expect(await cluster.told()).toEqual([FIRED, 'a firing sight-lost', 'a resolved sight-lost']);
    });

    it('warns of one silent exporter, which does not mask the loss of all', async () => {
      const cluster = await start(route('a'), route('page', { leastSeverity: 'critical' }));
      await cluster.poll(3, 'partial');
      expect(await cluster.told()).toEqual(['a firing sight-lost']);
      await cluster.poll(3, 'none');
      expect(await cluster.told()).toEqual(
        ['a', 'a', 'page'].map((name) => `${name} firing sight-lost`),
      );
    });

    it('alerts once on a dead collector, and takes no restart for its return', async () => {
      const cluster = await start();
      await cluster.stall(5 * INTERVAL_MS);
      expect(await cluster.told()).toEqual([]);
      await cluster.stall(INTERVAL_MS + 3000);
      await cluster.restart();
      await cluster.stall(6 * INTERVAL_MS + 3000);
      expect(await cluster.told()).toEqual(['a firing sight-lost']);
      expect((await cluster.deliveries())[0].message.finding.summary).toContain('no collector');
      const backAt = cluster.at + INTERVAL_MS;
      await cluster.poll(2);
      expect(await cluster.told()).toEqual(['a firing sight-lost']);
      await cluster.poll(1);
      expect(await cluster.told()).toEqual(['a firing sight-lost', 'a resolved sight-lost']);
      expect((await cluster.deliveries())[0].message.finding.until).toBe(backAt);
    });
  });
});
