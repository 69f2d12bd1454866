import { expect, it } from 'vitest';
import { batch, client, finding, incident, node, T0 } from './testing/batches';
import { describeOnBothDatabases, DIAGNOSIS, newCluster } from './testing/both-databases';

const at = (poll) => T0 + poll * 10_000;
const polls = (first, last) => ({ from: at(first), to: at(last) });
const produce = (clientId) => ({ clientId, user: null, quotaType: 'produce' });
const partition = (topic, number, isr = [1, 2]) => ({
  topic,
  partition: number,
  leader: 1,
  leaderEpoch: 0,
  replicas: [1, 2],
  isr,
});
const ODD = `a\u0000b\ud800'";--\\%_é😀`;

describeOnBothDatabases('the store', (database) => {
  async function stored(...batches) {
    const id = await newCluster(database());
    for (const each of batches) await database().writer.writePoll(id, each);
    return { id, ...database() };
  }

  it('gives means, extremes and counts for brokers, and their state at the end', async () => {
    const failure = { code: 'refused', message: 'Nothing listens.' };
    const { id, store } = await stored(
      batch(at(0), {
        brokers: [{ id: 1, host: 'k1', port: 9092, rack: 'a', awaySince: null }],
        nodes: [node(1, { signals: { handlerIdle: 0.8, isrShrinks: 1, networkIdle: NaN } })],
      }),
      batch(at(1), {
        nodes: [node(1, { signals: { handlerIdle: 0.2, isrShrinks: 2, networkIdle: Infinity } })],
      }),
      batch(at(2), { nodes: [node(1, { status: 'failed', failure })] }),
    );
    expect(await store.brokerSummaries(id, polls(0, 2))).toMatchObject([
      {
        id: 1,
        host: 'k1',
        rack: 'a',
        up: true,
        failure,
        signals: { handlerIdle: 0.5, isrShrinks: 3, networkIdle: null },
        lowest: { handlerIdle: 0.2 },
        highest: { handlerIdle: 0.8 },
      },
    ]);
    expect(await store.brokerSummaries(id, polls(0, 1))).toMatchObject([{ failure: null }]);
    expect(await store.brokerSummaries(id, polls(50, 60))).toMatchObject([{ up: null }]);
    const { times, lines } = await store.brokerSeries(id, polls(0, 3), {
      signals: ['handlerIdle', 'isrShrinks', 'networkIdle'],
    });
    expect(times).toEqual([0, 1, 2, 3].map(at));
    expect(lines.map(({ values }) => values)).toEqual([
      [0.8, 0.2, null, null],
      [1, 2, null, null],
    ]);
  });

  it('marks the lines of a controller', async () => {
    const measured = { signals: { gcTimeShare: 0.1 }, clients: [client('a', 1)] };
    const nodes = [node(1, measured), node(100, { ...measured, role: 'controller' })];
    const { id, store } = await stored(batch(at(1), { nodes }));
    for (const { lines } of [
      await store.brokerSeries(id, polls(0, 2), { signals: ['gcTimeShare'] }),
      await store.clientSeries(id, polls(0, 2), { series: [produce('a')] }),
    ])
      expect(lines.map(({ isController }) => isController)).toEqual([undefined, true]);
  });

  it('tells not throttled from not measured', async () => {
    const { id, store } = await stored(
      batch(at(0), { nodes: [node(1, { clients: [client('a', 100), client('blind', 5, null)] })] }),
      batch(at(1), { nodes: [node(1, { clients: [client('a', 300, 0.25)] })] }),
      batch(at(3), { nodes: [node(1, { clients: [client('a', null, 40)] })] }),
    );
    expect((await store.clientSummaries(id, polls(0, 3), { clientId: 'a' }))[0].brokers).toEqual([
      {
        brokerId: 1,
        meanUsage: 200,
        peakUsage: 300,
        peakThrottleMs: 40,
        throttledSeconds: 20,
        measuredSeconds: 20,
      },
    ]);
    const { lines } = await store.clientSeries(id, polls(0, 3), {
      series: [produce('a'), produce('blind')],
    });
    expect(lines).toMatchObject([
      {
        usage: [100, 300, null, null],
        peakThrottleMs: [0, 0.25, null, 40],
        throttledSeconds: [0, 10, null, 10],
      },
      { usage: [5, null, null, null], peakThrottleMs: [null, null, null, null] },
    ]);
  });

  it('draws no gap for a slow scrape that stands for several polls', async () => {
    const { id, store } = await stored(
      batch(at(2), { nodes: [node(1, { seconds: 20, clients: [client('a', 7, 1)] })] }),
    );
    const { lines } = await store.clientSeries(id, polls(0, 2), { series: [produce('a')] });
    expect(lines).toMatchObject([{ usage: [null, 7, 7], throttledSeconds: [null, 10, 10] }]);
  });

  it('keeps each of many clients apart while others come and go', async () => {
    const steady = Array.from({ length: 900 }, (_, index) => client(`steady-${index}`, index));
    const brief = (poll) =>
      Array.from({ length: 70 }, (_, index) => client(`brief-${poll}-${index}`, poll, index));
    const { id, store } = await stored(
      ...Array.from({ length: 12 }, (_, poll) =>
        batch(at(poll), { nodes: [node(1, { clients: [...brief(poll), ...steady] })] }),
      ),
    );
    const summaries = await store.clientSummaries(id, polls(0, 11));
    expect(summaries).toHaveLength(900 + 12 * 70);
    for (const { clientId, brokers } of summaries) {
      const [type, first, second] = clientId.split('-');
      expect(brokers).toMatchObject([
        {
          meanUsage: Number(first),
          measuredSeconds: type === 'steady' ? 120 : 10,
          peakThrottleMs: Number(second ?? 0),
        },
      ]);
    }
    const { lines } = await store.clientSeries(id, polls(4, 6), {
      series: ['steady-899', 'brief-5-9'].map(produce),
    });
    expect(lines).toMatchObject([
      { usage: [899, 899, 899], peakThrottleMs: [0, 0, 0] },
      { usage: [null, 5, null], peakThrottleMs: [null, 9, null] },
    ]);
  });

  it('adds a client up over its brokers, alone or among other types of quota', async () => {
    const request = { ...client('moves', 7, 30), quotaType: 'request' };
    const on = (poll, broker, usage, throttleMs) => [
      node(broker, { clients: [request, client('moves', usage, throttleMs)] }),
      node(3, { clients: [client('moves', 10 + poll), client('unread', 1, null), request] }),
    ];
    const { id, store } = await stored(
      batch(at(0), { nodes: on(0, 2, 100, 40) }),
      batch(at(1), { nodes: on(1, 1, 300, 0) }),
    );
    const producers = await store.clientTotals(id, polls(0, 1), { quotaType: 'produce' });
    expect(producers).toEqual([
      {
        ...{ ...produce('moves'), grouped: false, measuredOn: [1, 2, 3], throttledOn: [2] },
        ...{ throttledSeconds: 10, peakThrottleMs: 40, peakUsage: 300, meanUsage: 210.5 },
      },
      expect.objectContaining({ clientId: 'unread', peakThrottleMs: null, meanUsage: 1 }),
    ]);
    const all = await store.clientTotals(id, polls(0, 1));
    expect(all.filter(({ quotaType }) => quotaType === 'produce')).toEqual(producers);
    expect(all).toHaveLength(3);
  });

  it('gives back any name as it was sent', async () => {
    const long = Array.from({ length: 5000 }, (_, index) => index).join();
    const names = [ODD, '', long, 'a'];
    const { id, store, writer } = await stored(
      batch(at(0), {
        kafkaClusterId: ODD,
        nodes: [node(1, { clients: names.map((name) => client(name, 1)) })],
        changedPartitions: [partition(ODD, 0)],
        configChanges: [
          {
            at: at(0),
            resource: 'topic',
            name: ODD,
            key: ODD,
            before: null,
            after: ODD,
            initial: true,
          },
        ],
        findings: [finding({ id: long + ODD, summary: ODD })],
      }),
    );
    for (const clientId of names) {
      expect(await store.clientSummaries(id, polls(0, 0), { clientId })).toMatchObject([
        { clientId },
      ]);
    }
    expect((await store.clientIdentities(id)).map(({ clientId }) => clientId).sort()).toEqual(
      names.sort(),
    );
    expect(await store.partitions(id, { topic: ODD })).toEqual([partition(ODD, 0)]);
    expect(await store.configs(id, 'topic', ODD)).toEqual(new Map([[ODD, { [ODD]: ODD }]]));
    expect(await store.findings(id, polls(0, 0))).toMatchObject([
      { spells: [{ last: { facts: { summary: ODD } } }] },
    ]);
    expect((await writer.loadMemory(id)).cluster.kafkaClusterId).toBe(ODD);
    expect(await store.cluster(ODD)).toBeNull();
    expect(await store.incident(id, ODD)).toBeNull();
  });

  it('stores a poll once, and nothing of one that fails', async () => {
    const mark = { at: at(0), kind: 'broker-joined', summary: 'Broker 1 joined.' };
    const good = batch(at(0), {
      marks: [mark],
      nodes: [node(1, { clients: [client('a', 1, 5)] })],
    });
    const { id, store, writer } = await stored();
    await expect(
      writer.writePoll(id, { ...good, changedPartitions: [partition('t', 2 ** 40)] }),
    ).rejects.toThrow(/out of range/);
    expect(await store.clientSummaries(id, polls(0, 0))).toEqual([]);
    await Promise.all([writer.writePoll(id, good), writer.writePoll(id, good)]);
    await writer.writePoll(id, good);
    expect(await store.marks(id, polls(0, 0))).toEqual([mark]);
    expect(await store.clientSummaries(id, polls(0, 0))).toMatchObject([
      { brokers: [{ throttledSeconds: 10 }] },
    ]);
  });

  it('knows partitions and quotas as they were at any time', async () => {
    const admin = { failure: null, quotasRead: true };
    const quota = { entity: { clientId: null }, key: 'producer_byte_rate' };
    const event = (number, kind) => ({
      ...partition('t', number, [1]),
      at: at(2),
      kind,
      brokers: [2],
      reason: null,
    });
    const { id, store } = await stored(
      batch(at(1), {
        admin,
        changedPartitions: [partition('t', 0), partition('gone', 0)],
        partitionSizes: [
          { topic: 'gone', sizeBytes: [1] },
          { topic: 't', sizeBytes: [5, null] },
        ],
        quotaChanges: [{ ...quota, at: at(1), before: null, after: 5, initial: true }],
      }),
      batch(at(2), {
        admin,
        deletedTopics: ['gone'],
        changedPartitions: [partition('t', 0, [1])],
        isrEvents: [event(0, 'shrink'), event(0, 'leader'), event(1, 'expand')],
        quotaChanges: [{ ...quota, at: at(2), before: 5, after: null, initial: false }],
      }),
    );
    expect(await store.partitions(id)).toEqual([partition('t', 0, [1])]);
    for (const [peakAt, end] of [
      [at(1), at(2)],
      [at(2), at(1)],
      [at(2), at(3)],
    ]) {
      expect(await store.placement(id, { peakAt, end })).toEqual({
        atPeak: await store.partitionsAt(id, peakAt),
        latest: await store.partitionsAt(id, end),
        isAssumed: false,
      });
    }
    expect(await store.partitionsAt(id, at(1), { topic: 't' })).toEqual([partition('t', 0)]);
    expect(
      await Promise.all(['t', 'gone'].map((topic) => store.partitionSizes(id, topic))),
    ).toEqual([[5, null], []]);
    expect(await Promise.all([0, 1, 2].map((poll) => store.quotasAt(id, at(poll))))).toEqual([
      null,
      [{ ...quota, value: 5 }],
      [],
    ]);
    expect(await store.quotaChanges(id, polls(2, 9))).toMatchObject([{ after: null }]);

    const [first] = await store.isrEvents(id, polls(0, 9), { limit: 1 });
    expect(first.kind).toBe('shrink');
    expect(
      await store.isrEvents(id, polls(0, 9), { limit: 9, after: first.id, partition: 0 }),
    ).toMatchObject([{ kind: 'leader' }]);
    expect(await store.isrEventCounts(id, polls(0, 9))).toContainEqual({
      topic: 't',
      partition: 0,
      shrinks: 1,
      expands: 0,
      leaderChanges: 1,
    });
  });

  it('forgets the settings of a broker that has been removed', async () => {
    const brokers = [1, 2].map((id) => ({ id, host: 'k', port: 1, rack: null, awaySince: null }));
    const setting = { at: at(0), resource: 'broker', key: 'k', before: null, initial: true };
    const configChanges = ['1', '2'].map((name) => ({ ...setting, name, after: name }));
    const { id, store, writer } = await stored(
      batch(at(0), { brokers, configChanges }),
      batch(at(1)),
    );
    expect((await store.configs(id, 'broker')).size).toBe(2);
    await writer.writePoll(id, batch(at(2), { brokers: brokers.slice(1) }));
    expect(await store.configs(id, 'broker')).toEqual(new Map([['2', { k: '2' }]]));
  });

  it('counts a still partition or an idle group as zero, and an unread one as unknown', async () => {
    const offsets = (partitionRates, groupLag) => ({ seconds: 10, partitionRates, groupLag });
    const rates = (...recordsPerSec) => [{ topic: 't', seconds: 10, recordsPerSec }];
    const lag = {
      groupId: 'g',
      topic: 't',
      lagRecords: [30, null, 12],
      lagSeconds: [null, null, null],
      consumedPerSec: [1, null, 2],
      positions: [
        { state: 'held', lostRecords: null, secondsUntilDeleted: 90 },
        null,
        { state: null, lostRecords: 4800, secondsUntilDeleted: null },
      ],
    };
    const { id, store } = await stored(
      batch(at(0), {
        changedPartitions: [partition('still', 0)],
        offsets: offsets(rates(10, null, null), [lag]),
      }),
      batch(at(1), { offsets: offsets(rates(0, 8, null), []) }),
    );
    expect(await store.partitionRates(id, polls(0, 1))).toEqual([
      { topic: 'still', seconds: 20, recordsPerSec: [0] },
      { topic: 't', seconds: 20, recordsPerSec: [5, 8, null] },
    ]);
    expect(await store.partitionRates(id, polls(0, 0), 't')).toEqual(rates(10, null, null));
    expect(await store.partitionRates(id, polls(5, 6))).toEqual([]);
    expect(await store.groupLag(id, polls(0, 0), { topic: 't' })).toEqual([{ ...lag, at: at(0) }]);
    expect(await store.groupLag(id, polls(0, 1))).toEqual([]);
    expect((await store.groupLagSeries(id, polls(0, 2), lag)).lines).toMatchObject([
      { lagRecords: [42, 0, null], lagSeconds: [null, 0, null], consumedPerSec: [3, 0, null] },
    ]);
  });

  it('gives topics and addresses by broker', async () => {
    const topic = {
      topic: 't',
      bytesInPerSec: 1000,
      bytesOutPerSec: null,
      messagesInPerSec: 10,
      batchesPerSec: 0.5,
    };
    const { id, store } = await stored(
      batch(at(0), {
        nodes: [
          node(2, {
            topics: [{ ...topic, topic: 'other' }, topic],
            addresses: [{ ip: '::1', connectionsPerSec: 4 }],
          }),
        ],
      }),
    );
    expect(await store.topicSummaries(id, polls(0, 0), 't')).toMatchObject([
      { ...topic, brokerId: 2 },
    ]);
    expect((await store.topicSeries(id, polls(0, 0), topic)).lines).toMatchObject([
      { bytesOutPerSec: [null], batchesPerSec: [0.5] },
    ]);
    expect(await store.addressSummaries(id, polls(0, 0))).toEqual([
      { ip: '::1', brokerId: 2, peakConnectionsPerSec: 4 },
    ]);
  });

  it('does not count a topic twice when its leader moves', async () => {
    const topics = [
      { topic: 't', bytesInPerSec: 100, bytesOutPerSec: 0, messagesInPerSec: 1, batchesPerSec: 1 },
    ];
    const { id, store } = await stored(
      batch(at(0), { nodes: [node(1, { topics }), node(2)] }),
      batch(at(1), { nodes: [node(1), node(2, { topics })] }),
      batch(at(2), { nodes: [node(1, { status: 'failed' })] }),
    );
    expect(await store.topicSummaries(id, polls(0, 2))).toMatchObject([
      { bytesInPerSec: 50 },
      { bytesInPerSec: 50 },
    ]);
  });

  it('keeps a group of which nothing could be read', async () => {
    const unread = [null, null];
    const lag = {
      groupId: 'g',
      topic: 't',
      lagRecords: unread,
      lagSeconds: unread,
      consumedPerSec: unread,
      positions: unread,
    };
    const { id, store } = await stored(
      batch(at(0), { offsets: { seconds: 0, partitionRates: [], groupLag: [lag] } }),
    );
    expect(await store.groupLag(id, polls(0, 0), { groupId: 'g' })).toEqual([
      { ...lag, at: at(0) },
    ]);
    expect((await store.groupLagSeries(id, polls(0, 0), lag)).lines).toMatchObject([
      { lagRecords: [null] },
    ]);
  });

  it('hands a restarted collector what is still open', async () => {
    const ended = finding({ id: 'ended', until: at(0) });
    const unrelated = finding({ id: 'unrelated', until: at(0), incidentId: null });
    const open = finding({ id: 'open', since: at(1) });
    const { id, store, writer } = await stored(
      batch(at(0), { findings: [ended, unrelated], incidents: [incident()] }),
      batch(at(1), { findings: [open], nodes: [node(1, { signals: { handlerIdle: 0.1 } })] }),
    );
    expect(await writer.loadMemory(id)).toMatchObject({
      lastPollAt: at(1),
      cluster: { quotas: null },
      diagnosis: {
        findings: [ended, open],
        openIncidents: [incident()],
        coverage: { since: at(1) },
        signals: [{ at: at(1), brokerId: 1, signals: { handlerIdle: 0.1, networkIdle: null } }],
      },
    });
    expect(await store.findings(id, polls(1, 9))).toEqual([open]);
    expect(await store.incidents(id, polls(5, 9))).toEqual([incident()]);
  });

  it('keeps a cluster’s id when it is registered again, and takes its new settings', async () => {
    const { store, writer } = database();
    const register = (bootstrap) =>
      writer.registerCluster({ name: 'moved', demo: false, bootstrap, diagnosis: DIAGNOSIS });
    const id = await register(['old:1']);
    expect(await register(['new:1'])).toBe(id);
    expect(await store.cluster('moved')).toMatchObject({ id, bootstrap: ['new:1'] });
  });
});
