import { describe, expect, it } from 'vitest';
import { partition } from '@/lib/collector/testing/polls';
import { orders, watch } from '@/lib/diagnosis/testing/watch';

const evidenceOf = ({ evidence }) =>
  Object.fromEntries(evidence.map((line) => [line.label, line.observed]));
const flap = (cluster, times, out = { partitions: orders(3) }) => {
  for (let done = 0; done < times; done++) cluster.poll(1, out).poll(1);
  return cluster;
};
const without3 = (count = 3) => ({
  live: [1, 2],
  partitions: Array.from({ length: count }, (_, index) =>
    partition('orders', index, { leader: 1 + (index % 2), isr: [1, 2] }),
  ),
});

describe('flapping', () => {
  it('is found on the third departure, and blames the follower', () => {
    const cluster = flap(
      watch({
        brokerSettings: () => ({ 'replica.lag.time.max.ms': '30000', 'num.replica.fetchers': '2' }),
      }),
      2,
    );
    expect(cluster.triage().verdict).toBe('healthy');
    const { verdict, findings } = flap(cluster, 1).triage();
    expect([verdict, ...cluster.listed()]).toEqual(['slow', 'isr-flapping on 3']);
    expect(findings[0].advice.map(({ text }) => text).join()).toMatch(
      /max\.ms \(set to 30000\).*fetchers \(set to 2\)/,
    );
  });

  it('does not stand beside “every replica is in sync”', () => {
    const passed = (cluster) => cluster.triage().passed.map(({ kind }) => kind);
    expect(passed(watch())).toContain('under-replicated');
    expect(passed(flap(watch(), 3))).not.toContain('under-replicated');
  });

  it('takes in the stalls that came before it was confirmed', () => {
    const waiting = { produceRemoteMeanMs: 900 };
    const cluster = watch({ intervalSeconds: 2 });
    for (let round = 0; round < 3; round++)
      flap(cluster.poll(3, { 1: waiting, 2: waiting }), 1).poll(2);
    expect(cluster.listed()).toEqual(['isr-flapping on 3']);
  });

  it('blames a leader from which every follower falls behind', () => {
    const partitions = [partition('orders', 0, { isr: [1] }), ...orders().slice(1)];
    expect(flap(watch(), 3, { partitions }).listed()).toEqual([
      'isr-flapping on 1',
      'under-min-isr on 1',
    ]);
  });

  it('is not three departures spread over more than ten minutes', () => {
    expect(flap(flap(watch(), 2).poll(60), 1).listed()).toEqual(['under-replicated on 3']);
  });

  it('is one incident when the flaps come four minutes apart', () => {
    const cluster = watch();
    for (let round = 0; round < 6; round++) flap(cluster, 1).poll(22);
    expect(cluster.incidents()).toMatchObject([{ kind: 'isr-flapping', closedAt: null }]);
    expect(
      cluster
        .poll(30)
        .findings()
        .filter(({ until }) => until === null),
    ).toEqual([]);
    expect(cluster.triage({}, 3600).findings.filter(({ advisory }) => !advisory)).toHaveLength(1);
  });

  it('is one incident when the leaders’ counters show it one after the other', () => {
    const churn = { isrShrinks: 1, isrExpands: 1 };
    const cluster = watch({ admin: 'none' }).poll(1, { 1: churn }).poll(6, { 1: churn, 2: churn });
    expect(cluster.listed()).toEqual(['isr-flapping on 3']);
    expect(cluster.incidents()).toMatchObject([{ subject: { broker: 3 } }]);
  });

  it('counts departures across a restart of the collector', () => {
    expect(flap(flap(watch(), 2).restartCollector(), 1).listed()).toEqual(['isr-flapping on 3']);
  });

  it('is not three restarts', () => {
    const cluster = flap(watch(), 3, without3());
    expect([cluster.listed(), cluster.incidents()]).toEqual([['broker-down on 3'], []]);
  });

  it('is not found twice when the counters are a poll ahead of the metadata', () => {
    const counted = { 1: { isrShrinks: 7 }, 2: { isrShrinks: 7 } };
    const back = { 1: { isrExpands: 7 }, 2: { isrExpands: 7 } };
    const cluster = watch();
    for (let round = 0; round < 2; round++)
      cluster.poll(1, { ...counted, partitions: orders(3) }).poll(1, back);
    cluster.poll(1, { 1: counted[1] }).poll(1, { partitions: orders(3) });
    const flapping = cluster.findings().filter(({ kind }) => kind === 'isr-flapping');
    expect(flapping).toMatchObject([{ subject: { broker: 3 } }]);
  });

  it('is found from the counters when polling misses it, and says so', () => {
    const churn = { isrShrinks: 1, isrExpands: 1 };
    const cluster = watch().poll(5, { 1: churn, 2: churn });
    expect(cluster.listed()).toEqual(['isr-flapping on 3']);
    expect(evidenceOf(cluster.triage().findings[0])['Shrinks between polls on broker 1']).toContain(
      '5 more than polling saw',
    );
  });
});

describe('what Kafka states outright', () => {
  const solo = partition('solo', 0, { leader: null, replicas: [3], isr: [3] });
  const short = { partitions: orders(3) };

  it.each([
    ['under-replicated', short, 'healthy', 'warning'],
    [
      'under-min-isr',
      { ...short, topicSettings: { 'min.insync.replicas': '3' } },
      'slow',
      'critical',
    ],
    ['broker-down', { live: [1, 2], partitions: [solo] }, 'slow', 'critical'],
  ])(
    '%s is info at first sight, and an incident once it lasts',
    (kind, state, verdict, severity) => {
      const cluster = watch();
      for (let polls = 1; polls < 3; polls++) {
        const answer = cluster.poll(1, state).triage();
        expect([answer.verdict, answer.findings[0]]).toMatchObject([
          verdict,
          { kind, severity: 'info' },
        ]);
        expect(cluster.incidents()).toEqual([]);
      }
      expect(cluster.poll(1, state).incidents()).toMatchObject([
        { kind, severity, openedAt: cluster.now() - 20_000 },
      ]);
    },
  );

  it('has not lasted just because it came back', () => {
    const cluster = watch().poll(2, short).poll(1).poll(2, short);
    expect([cluster.findings(), cluster.incidents()]).toMatchObject([[{ severity: 'info' }], []]);
  });

  it('is not one count that the metadata does not bear out', () => {
    expect(
      watch()
        .poll(1, { 1: { underMinIsrPartitions: 1 } })
        .listed(),
    ).toEqual([]);
  });
});

describe('a stable shrink', () => {
  it('is a warning beside a healthy verdict, with the copies left', () => {
    const { verdict, findings } = watch()
      .poll(3, { partitions: orders(3) })
      .triage();
    expect(verdict).toBe('healthy');
    expect(findings[0]).toMatchObject({
      kind: 'under-replicated',
      severity: 'warning',
      subject: { broker: 3 },
    });
    expect(evidenceOf(findings[0]).Which).toBe('partitions orders-0 and orders-1');
    expect(evidenceOf(findings[0])['What acks=all guarantees']).toBe(
      '2 copies; if one more drops out, such writes fail',
    );
  });

  it('is only info while a restarted broker catches up, but not once it has dropped out again', () => {
    const young = { 3: { uptimeSeconds: 60 } };
    const cluster = watch()
      .poll(1, without3())
      .poll(3, { ...young, partitions: without3().partitions });
    expect(cluster.findings()).toMatchObject([
      { kind: 'broker-down' },
      { kind: 'under-replicated', severity: 'info' },
    ]);
    cluster.poll(4, young).poll(3, { ...young, partitions: orders(3) });
    expect(cluster.findings().at(-1)).toMatchObject({
      kind: 'under-replicated',
      severity: 'warning',
    });
  });

  it('blames one broker when replication both to and from it is behind', () => {
    const partitions = [...orders(3).slice(0, 2), partition('orders', 2, { leader: 3, isr: [3] })];
    const cluster = watch({ topicSettings: { 'min.insync.replicas': '1' } });
    expect(cluster.poll(3, { partitions }).listed()).toEqual(['under-replicated on 3']);
  });

  it('is only info when a broker dies, and is evicted before Kafka stops listing it', () => {
    const cluster = watch()
      .poll(3, { partitions: without3().partitions, 3: 'unread' })
      .poll(3, without3());
    expect([cluster.listed(), cluster.incidents()]).toEqual([['broker-down on 3'], []]);
  });

  it('is only info during a restart that only the exporters show', () => {
    const short = { 1: { underReplicatedPartitions: 4 } };
    const cluster = watch({ admin: 'none' })
      .poll(1, { ...short, 3: { underReplicatedPartitions: null } })
      .poll(2, { ...short, 3: 'unread' })
      .poll(1, { ...short, 3: 'pending' })
      .poll(1, { ...short, 3: { restarted: true } })
      .poll(4, short);
    expect(cluster.findings()).toMatchObject([{ kind: 'under-replicated', severity: 'info' }]);
    expect(cluster.poll(9, short).incidents()).toMatchObject([{ severity: 'warning' }]);
  });

  it('is not a topic with fewer replicas than its min ISR, which old brokers count', () => {
    const partitions = [partition('solo', 0, { replicas: [1], isr: [1] })];
    const counting = (count) => watch({ partitions, 1: { underMinIsrPartitions: count } }).listed();
    expect([counting(1), counting(2)]).toEqual([[], ['under-min-isr on any']]);
  });

  it('is seen in the gauges while Kafka does not answer, and stays one incident', () => {
    const counting = (count) => ({ admin: 'dead', 1: { underMinIsrPartitions: count } });
    const cluster = watch({ topicSettings: { 'min.insync.replicas': '3' } })
      .poll(3, { partitions: orders(3) })
      .poll(9, counting(1));
    expect(cluster.triage({}, 10).verdict).toBe('slow');
    expect(cluster.incidents()).toHaveLength(1);
    expect(cluster.poll(9, counting(0)).triage({}, 10).verdict).toBe('unknown');
    expect(cluster.findings().at(-1)).toMatchObject({
      key: 'under-min-isr:counted',
      until: expect.any(Number),
    });
  });

  it('is not a replica that a reassignment is adding', () => {
    const usual = { partitions: [partition('orders', 0, { replicas: [1, 2], isr: [1, 2] })] };
    const moving = {
      partitions: [partition('orders', 0, { isr: [1, 2] })],
      reassignments: [{ topic: 'orders', partition: 0, adding: [3], removing: [2] }],
    };
    expect(watch(usual).poll(9, moving).listed()).toEqual([]);
  });

  it('is slow once it goes under min ISR', () => {
    const cluster = watch({ topicSettings: { 'min.insync.replicas': '3' } }).poll(3, {
      partitions: orders(3),
    });
    expect([cluster.triage().verdict, ...cluster.listed()]).toEqual(['slow', 'under-min-isr on 3']);
  });

  it('is one finding under min ISR, though the topic’s settings are read late', () => {
    const short = { partitions: orders(3), 1: { underMinIsrPartitions: 1 } };
    const cluster = watch({ topicSettings: { 'min.insync.replicas': undefined } })
      .poll(3, short)
      .poll(3, { ...short, topicSettings: { 'min.insync.replicas': '3' } });
    expect(cluster.listed()).toEqual(['under-min-isr on 3']);
    expect(cluster.incidents()).toHaveLength(1);
  });

  it('is seen in the gauges without the admin API', () => {
    const cluster = watch({ admin: 'none' }).poll(3, { 1: { underReplicatedPartitions: 4 } });
    expect(cluster.triage().findings[0].summary).toBe(
      '4 partitions led by broker 1 are short of an in-sync replica.',
    );
  });

  it('does not end because Kafka stopped answering', () => {
    const cluster = watch()
      .poll(3, { partitions: orders(3) })
      .poll(9, { admin: 'dead' });
    expect(cluster.findings()).toMatchObject([{ kind: 'under-replicated', until: null }]);
    expect(cluster.triage().verdict).toBe('unknown');
  });
});

describe('a lost broker', () => {
  it('is one finding with 500 partitions as its effect: info at first, then a warning', () => {
    const cluster = watch().poll(3, without3(500));
    expect(cluster.listed()).toEqual(['broker-down on 3']);
    expect(cluster.triage().findings[0]).toMatchObject({
      severity: 'info',
      effects: [{ kind: 'under-replicated' }],
    });
    expect(cluster.incidents()).toEqual([]);
    expect(cluster.poll(12, without3(500)).incidents()).toMatchObject([
      { kind: 'broker-down', severity: 'warning' },
    ]);
    expect(cluster.triage().verdict).toBe('healthy');
  });

  it('is critical when it takes a partition offline', () => {
    const lost = partition('solo', 0, { leader: null, replicas: [3], isr: [3] });
    const cluster = watch().poll(3, { live: [1, 2], partitions: [lost] });
    expect([cluster.triage().verdict, ...cluster.listed()]).toEqual([
      'slow',
      'broker-down on 3',
      'partition-offline on 3',
    ]);
    expect(cluster.incidents()).toMatchObject([{ kind: 'broker-down', severity: 'critical' }]);
  });

  it('is not an exporter that does not answer', () => {
    const cluster = watch().poll(9, { 3: 'unread' });
    expect([cluster.triage().verdict, ...cluster.listed()]).toEqual(['unknown']);
  });
});

describe('slow replication', () => {
  const onBoth = (signals) => ({ 1: signals, 2: signals });

  it('blames the follower that the waiting leaders share', () => {
    expect(
      watch()
        .poll(3, onBoth({ produceRemoteMeanMs: 61 }))
        .listed(),
    ).toEqual(['slow-replication on 3']);
    expect(
      watch()
        .poll(9, onBoth({ produceRemoteMeanMs: 59 }))
        .listed(),
    ).toEqual([]);
  });

  it('names both followers when the data cannot tell them apart', () => {
    const { summary } = watch()
      .poll(3, { 1: { produceRemoteMeanMs: 200 } })
      .triage();
    expect(summary).toContain('a follower (broker 2 or broker 3)');
  });

  it('is found when no write completes', () => {
    const stalled = { produceRequestsPerSec: 0, produceRemoteMeanMs: null, produceDelayed: 5 };
    expect(watch().poll(4, onBoth(stalled)).triage().summary).toMatch(
      /stuck waiting for follower broker 3/,
    );
  });

  it('does not blame a follower in the ISR for waits on one that has just left', () => {
    const waiting = { 1: { produceRemoteMeanMs: 900 } };
    const cluster = watch()
      .poll(3, waiting)
      .poll(2, { ...waiting, partitions: orders(3) });
    expect(cluster.findings()[0]).toMatchObject({ kind: 'slow-replication' });
    expect(cluster.findings()[0].subject.broker).toBeUndefined();
  });

  it('shares its incident with the eviction that ends it, but not with an old one', () => {
    const waiting = { 1: { produceRemoteMeanMs: 900 } };
    const evicted = { partitions: orders(3) };
    const ended = watch().poll(3, waiting).poll(5, evicted);
    expect(ended.incidents()).toMatchObject([{ kind: 'under-replicated' }]);
    const bothWait = { ...waiting, 2: waiting[1] };
    expect(
      watch()
        .poll(20, evicted)
        .poll(3, { ...evicted, ...bothWait })
        .incidents(),
    ).toHaveLength(2);
  });

  it('shares its incident with an eviction that only the gauges show', () => {
    const cluster = watch({ admin: 'none' })
      .poll(3, onBoth({ produceRemoteMeanMs: 900 }))
      .poll(5, onBoth({ underReplicatedPartitions: 2 }));
    expect(cluster.incidents()).toHaveLength(1);
  });

  it('is not a lone write caught in flight on a quiet broker', () => {
    const quiet = (produceDelayed) => ({ 1: { produceRequestsPerSec: 0.5, produceDelayed } });
    expect(watch(quiet(0)).poll(3, quiet(1)).poll(1).listed()).toEqual([]);
  });
});
