import { expect, it } from 'vitest';
import { isTroubled } from '@/lib/analysis/isr/ranking';
import { admin, deadAdmin, fromBroker, observing, partition } from '@/lib/collector/testing/polls';
import { slowRound, START } from '@/lib/collector/testing/polls';
import { failed, succeeded } from '@/lib/model/outcome';
import { batch, client, node } from '@/lib/store/testing/batches';
import { describeOnBothDatabases, newCluster } from '@/lib/store/testing/both-databases';
import { inPlainText } from '@/lib/text/plain-text';
import { loadBrokers } from './brokers';
import { loadClients } from './clients';
import { loadGroupLag, loadGroupLagReport } from './group-lag';
import {
  loadDepartures,
  loadIsrMap,
  loadPartitionCounts,
  loadPartitions,
  loadTimelines,
} from './isr';
import { checkName } from './names';
import { loadQuotaFacts } from './quota-facts';
import { loadQuotaOverview } from './quotas';
import { loadReview } from './review';
import { asTeam, operator } from './scope';
import { loadSkewExplanation } from './skew-explanation';
import { loadTopic } from './topic';
import { loadTopicSummaries } from './topic-summaries';

const at = (seconds) => START + seconds * 1000;
const ORDERS = partition('orders', 0, { isr: [1, 2] });
const AUDIT = partition('audit', 0, { leader: 2 });
const SILENT = [{ brokerId: 1, outcome: failed('timeout', 'No answer.') }];
const reader = (user, throttleMs) => ({
  ...client('rdkafka', 1000, throttleMs),
  quotaType: 'fetch',
  user,
});
const ALICE = reader('alice', 200);

/** The group `billing` reads `orders`, which is short of a replica, at a tenth of its pace. */
const USUAL = {
  partitions: [AUDIT, ORDERS],
  live: [1, 2, 3],
  limit: 1000,
  minIsr: '2',
  members: ['rdkafka'],
  readPerSec: 10,
  clients: [ALICE],
};

/** Each poll stands for its whole minute, and has read the ISRs. */
const coverage = { intervalMs: 60_000, made: [{ kind: 'isr-flapping', brokers: [] }] };

describeOnBothDatabases('a past range', (database) => {
  async function watched() {
    const { store, writer } = database();
    const id = await newCluster(database());
    const observer = observing();
    let [seconds, committed] = [-60, 0];

    /** Each poll is a minute after the last, and brings a round of offsets. */
    async function polls(count, change = {}) {
      const now = { ...USUAL, ...change };
      const { partitions, live } = now;
      for (let made = 0; made < count; made += 1) {
        [seconds, committed] = [seconds + 60, committed + 60 * now.readPerSec];
        const group = {
          groupId: 'billing',
          protocol: 'classic',
          state: now.members.length > 0 ? 'Stable' : 'Empty',
          members: now.members.map((clientId) => ({ clientId, host: '/h', assignment: [ORDERS] })),
          committed: [{ ...ORDERS, offset: String(committed) }],
        };
        const settings = { 'min.insync.replicas': now.minIsr };
        const slowAdmin = slowRound({
          offsets: fromBroker(
            partitions.map((each) => ({ ...each, endOffset: `${6000 + seconds * 100}` })),
          ),
          groups: fromBroker([group]),
          topicConfigs: succeeded([{ topic: 'orders', settings }]),
          logDirs: fromBroker({
            totalBytes: null,
            usableBytes: null,
            replicas: [{ ...ORDERS, sizeBytes: seconds }],
          }),
          ...now.round,
        });
        const entity = { user: 'alice', clientId: 'rdkafka' };
        const quotas = [{ entity, key: 'consumer_byte_rate', value: now.limit }];
        const parts = { admin: admin({ partitions, live, quotas }), slowAdmin, ...now.poll };
        const { writes } = observer.poll(seconds, parts);
        const topics = [{ topic: 'orders', bytesInPerSec: 10_000, bytesOutPerSec: 1000 }];
        const nodes = live.map((broker) =>
          node(broker, { seconds: 60, ...(broker === 1 && { clients: now.clients, topics }) }),
        );
        const poll = batch(at(seconds), { ...writes, nodes });
        if (now.coverage) Object.assign(poll.judgement.coverage, now.coverage);
        if (now.metricsOnly) poll.judgement.coverage.metricsOnly = true;
        await writer.writePoll(id, poll);
      }
    }

    async function during(from, to) {
      const cluster = (await store.clusters()).find((each) => each.id === id);
      const range = { from: at(from), to: at(to) };
      return { ...operator(store), cluster: { ...cluster, bootstrap: ['kafka:9092'] }, range };
    }
    const lagDuring = async (from, to) => inPlainText(await loadGroupLag(await during(from, to)));
    return { polls, during, lagDuring, memory: () => writer.loadMemory(id) };
  }

  async function everyAnswer(scope) {
    const partitions = await loadPartitions(scope, {});
    return inPlainText({
      lag: await loadGroupLagReport(scope),
      topics: (await loadTopicSummaries(scope)).topics,
      topic: await loadTopic(scope, 'orders'),
      partitions,
      timelines: await loadTimelines(scope, partitions),
      brokers: await loadBrokers(scope),
      clients: await loadClients(scope),
      quotas: await loadQuotaOverview(scope, await loadQuotaFacts(scope)),
      skew: await loadSkewExplanation(scope, ALICE),
      losses: (await loadReview(scope, { to: scope.range.to, zone: 'UTC' })).losses,
    });
  }

  it('gives a collector that starts each hour’s peak lag', async () => {
    const { polls, memory } = await watched();
    await polls(4);
    const { times, lines } = (await memory()).diagnosis.lag;
    expect(lines).toMatchObject([{ groupId: 'billing', topic: 'orders' }]);
    expect(lines[0].peakSeconds[times.indexOf(START)]).toBe(216);
  });

  it('knows no quotas or partitions for a time without the admin API, though it did before', async () => {
    const { polls, during } = await watched();
    await polls(4);
    await polls(4, { metricsOnly: true });
    const [before, after] = [await during(0, 180), await during(320, 420)];
    expect(await loadPartitions(before, {})).toHaveLength(2);
    expect(await loadQuotaFacts(before)).not.toBeNull();
    expect(await loadPartitions(after, {})).toEqual([]);
    expect(await loadQuotaFacts(after)).toBeNull();
    expect((await loadTopic(after, 'orders')).partitions).toEqual([]);
  });

  it('is answered the same after everything has changed', async () => {
    const { polls, during } = await watched();
    await polls(4);
    const before = await everyAnswer(await during(0, 180));
    expect(before).toMatchObject({
      lag: { lags: [{ members: 1, lagRecords: 21_600, cause: { kind: 'quota' } }] },
      topic: { partitions: [{ leader: 1, isr: [1, 2], sizeBytes: 180 }] },
      partitions: [{ name: 'orders-0', condition: 'under-replicated', minIsr: 2 }, {}],
      brokers: [{ host: 'broker-1' }, {}, { host: 'broker-3' }],
      quotas: [{ value: 1000, ceiling: 3000 }],
      skew: expect.stringContaining(
        'because that broker leads the only partition of topic “orders”',
      ),
    });

    const moved = [AUDIT, { ...ORDERS, leader: 2 }, partition('orders', 1), partition('new', 0)];
    await polls(1, { partitions: moved, members: [], readPerSec: 0, limit: 9000, minIsr: '3' });
    const left = [{ ...AUDIT, replicas: [2], isr: [2] }];
    await polls(1, { partitions: left, live: [2], members: [], clients: [] });
    expect(await everyAnswer(await during(0, 180))).toEqual(before);
  });

  it('keeps a stalled group stalled after its consumers have stopped', async () => {
    const { polls, lagDuring } = await watched();
    await polls(3, { readPerSec: 0, clients: [] });
    await polls(1, { readPerSec: 0, clients: [], members: [] });
    expect(await lagDuring(130, 140)).toMatchObject([
      { members: 1, measuredAt: at(120), cause: { kind: 'stalled' } },
    ]);
    expect(await lagDuring(0, 180)).toMatchObject([{ members: 0, cause: { kind: 'stopped' } }]);
  });

  it('counts a topic that was short of a replica until it was deleted', async () => {
    const { polls, during } = await watched();
    await polls(2);
    await polls(2, { partitions: [AUDIT] });
    const scope = await during(30, 180);
    const [first] = await loadPartitions(scope, {});
    expect(first).toMatchObject({ name: 'orders-0', condition: 'deleted', shortWhenDeleted: true });
    const [{ lanes }] = await loadTimelines(scope, [first]);
    expect(lanes[2].episodes).toMatchObject([{ role: 'out', from: at(30), to: at(120) }]);
    expect(await loadTopic(scope, 'orders')).toMatchObject({ deletedAt: at(120) });
    expect(await loadPartitions(await during(120, 180), {})).toMatchObject([{ name: 'audit-0' }]);
  });

  it('finds the troubled partitions, and counts all, without reading the quiet ones', async () => {
    const { polls, during } = await watched();
    const lasting = [
      AUDIT,
      ORDERS,
      partition('dark', 0, { leader: null }),
      partition('lone', 0, { replicas: [1], isr: [1] }),
      partition('moving', 0, { isr: [1, 2], adding: [3] }),
      partition('shuffled', 0, { isr: [3, 1, 2] }),
    ];
    await polls(2, { partitions: [...lasting, partition('mended', 0, { isr: [1] })] });
    await polls(2, { partitions: [...lasting, partition('mended', 0)] });
    const scope = await during(30, 180);
    const troubled = await loadPartitions(scope, {}, { onlyTroubled: true });
    expect(troubled.map(({ topic }) => topic)).toEqual(['dark', 'orders', 'mended']);
    expect(troubled).toEqual((await loadPartitions(scope, {})).filter(isTroubled));
    const counts = await loadPartitionCounts(scope, {});
    expect(counts).toHaveLength(7);
    expect(counts.filter(({ unreplicated }) => unreplicated)).toEqual([
      { topic: 'lone', partitions: 1, unreplicated: 1 },
    ]);
    expect(await loadPartitionCounts(scope, { broker: 2 })).toHaveLength(6);
  });

  it('gives a team the counts, troubled partitions and peak lag of its own alone', async () => {
    const { polls, during } = await watched();
    await polls(4);
    const scope = await during(0, 180);
    const teams = [
      { name: 'audit', clients: [], users: [], topics: ['audit'], consumerGroups: [] },
    ];
    const { store } = asTeam({ ...scope, teams }, 'audit');
    const { id } = scope.cluster;
    expect(await scope.store.peakLags(id, scope.range)).toEqual([
      { groupId: 'billing', lagRecords: 21_600, lagSeconds: 216 },
    ]);
    expect(await store.peakLags(id, scope.range)).toEqual([]);
    expect(await store.unsettledPartitions(id, scope.range)).toEqual([]);
    expect(await store.partitionCounts(id, at(180))).toMatchObject([{ topic: 'audit' }]);
  });

  it('maps who was out of how many partitions, but not for a time without the admin API', async () => {
    const { polls, during } = await watched();
    await polls(2, { coverage, partitions: [AUDIT, partition('orders', 0), partition('dark', 0)] });
    await polls(3, {
      coverage,
      partitions: [AUDIT, ORDERS, partition('dark', 0, { isr: [1], leader: null })],
    });
    await polls(5, { coverage, metricsOnly: true });
    const scope = await during(0, 540);
    const { brokers, unseen } = await loadIsrMap(scope, {});
    expect(unseen).toEqual([{ from: at(240), to: at(540) }]);
    expect(brokers.map(({ mostOut }) => mostOut)).toEqual([1, 1, 2]);
    expect(brokers[2]).toMatchObject({
      spans: [{ from: at(120), to: at(240), out: 2, held: 3 }],
      atEnd: null,
    });
    const outOfSync = async (to) =>
      (await loadBrokers(await during(0, to))).map((row) => row.outOfSyncReplicas);
    expect(await outOfSync(60)).toEqual([0, 0, 0]);
    expect(await outOfSync(240)).toEqual([1, 1, 2]);
    expect(await outOfSync(540)).toEqual([null, null, null]);
    const { during: left } = await loadDepartures(scope, { broker: 3, topic: 'orders' });
    expect(left).toMatchObject([{ broker: 3, leader: 1, count: 1, lastAt: at(120) }]);
    expect((await loadDepartures(await during(130, 240), { topic: 'orders' })).earlier).toEqual(
      left,
    );
    expect((await loadIsrMap(scope, { broker: 4 })).brokers).toEqual([]);

    const owned = { clients: [], users: [], consumerGroups: [], topics: ['orders'] };
    const teams = [{ name: 'shop', ...owned }];
    const member = asTeam({ ...scope, teams }, 'shop');
    expect((await loadIsrMap(member, {})).brokers).toMatchObject([
      { broker: 3, spans: [{ out: 1, held: 1 }] },
      { mostOut: 0 },
      { mostOut: 0 },
    ]);
    expect((await loadDepartures(member, {})).during).toEqual(left);
  });

  it('does not count a replica that is being added as out', async () => {
    const { polls, during } = await watched();
    const reassignments = [{ topic: 'orders', partition: 0, adding: [3], removing: [] }];
    await polls(2, {
      coverage,
      poll: { admin: admin({ partitions: [AUDIT, ORDERS], reassignments }) },
    });
    const { brokers } = await loadIsrMap(await during(0, 60), {});
    expect(brokers[2]).toMatchObject({ broker: 3, mostOut: 0, atEnd: { out: 0, held: 1 } });
  });

  it('gives a young topic’s partitions rates that add up to its own', async () => {
    const { polls, during } = await watched();
    await polls(3, { coverage, partitions: [AUDIT] });
    await polls(3, { coverage, partitions: [AUDIT, ORDERS, partition('orders', 1)], live: [1, 2] });
    const scope = await during(0, 300);
    const { topic, partitions } = await loadTopic(scope, 'orders');
    expect(topic.recordsPerSec).toBeGreaterThan(0);
    expect(partitions[0].recordsPerSec + partitions[1].recordsPerSec).toBeCloseTo(
      topic.recordsPerSec,
    );
    const { awaySeconds } = await scope.store.brokerPresence(scope.cluster.id, scope.range);
    expect([...awaySeconds]).toEqual([[3, 120]]);
  });

  it('does not blame one user’s quota where another user has the same client id', async () => {
    const { polls, during, lagDuring } = await watched();
    await polls(3, { clients: [ALICE, reader('bob', 0)] });
    const [{ cause }] = await lagDuring(0, 120);
    expect(cause.kind).toBe('too-slow');
    expect(cause.summary).toContain('“alice” on broker 1: if the group signs in as that user');
    const skew = inPlainText(await loadSkewExplanation(await during(0, 120), ALICE));
    expect(skew).toContain('That is consistent with');
  });

  it('dates lag when it was read, and says when polls have stopped since', async () => {
    const { polls, during } = await watched();
    await polls(3, { poll: { slowAdminAgeMs: 45_000 } });
    const scope = await during(0, 600);
    expect(scope.cluster.offsetsReadAt).toBe(at(75));
    expect(await loadGroupLagReport(scope)).toMatchObject({
      reading: { status: 'old', readAt: at(75) },
      lags: [{ measuredAt: at(75), lagRecords: 16_200 }],
    });
    expect((await loadGroupLagReport(await during(500, 600))).reading.status).toBe('not-read');
  });

  it.each([
    ['its coordinator is silent', 1, { round: { groups: SILENT } }],
    [
      'it has no coordinator',
      1,
      {
        partitions: [ORDERS, partition('__consumer_offsets', 0, { leader: null })],
        round: { groups: fromBroker([]) },
      },
    ],
    ['a round gets no offsets', 1, { round: { offsets: SILENT } }],
    ['no rounds are made', 3, { poll: { admin: deadAdmin(), slowAdmin: null } }],
  ])('knows neither lag nor members while %s', async (_, count, trouble) => {
    const { polls, lagDuring } = await watched();
    await polls(2);
    await polls(count, trouble);
    expect(await lagDuring(0, 60 + count * 60)).toMatchObject([
      { groupId: 'billing', members: null, lagRecords: null, cause: { kind: 'unknown' } },
    ]);
  });

  it('tells a name that was seen from a slip for it', async () => {
    const { polls, during } = await watched();
    await polls(1);
    const scope = await during(0, 60);
    const names = { client: 'rdkafka', user: 'alice', group: 'billing', topic: 'orders' };
    for (const [kind, name] of Object.entries(names)) {
      expect(await checkName(scope, kind, name)).toBeNull();
      expect(await checkName(scope, kind, `X${name.slice(1)}`)).toMatchObject({ similar: [name] });
      expect(await checkName(scope, kind, 'nothing-like-it')).toMatchObject({ similar: [] });
    }
    await expect(loadTopic(scope, 'ordres')).rejects.toThrow(
      'No topic named “ordres” was seen in this range. Similar names: “orders”.',
    );
  });
});
