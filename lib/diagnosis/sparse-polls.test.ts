import { describe, expect, it } from 'vitest';
import { partition } from '@/lib/collector/testing/polls';
import { client, watch, type State } from './testing/watch';

const every = (intervalSeconds: number) => watch({ intervalSeconds, admin: 'none' });
const SATURATED: State = { 2: { handlerIdle: 0.05 } };
const WAITING: State = { 1: { produceRemoteMeanMs: 300 }, 2: { produceRemoteMeanMs: 300 } };

describe('polls that lie far apart', () => {
  it.each([
    [10, 3, 3],
    [15, 2, 2],
    [30, 1, 2],
    [60, 1, 2],
  ])('at %i s, confirm a share of time after %i, and a mean after %i', (seconds, share, mean) => {
    expect(
      every(seconds)
        .poll(share - 1, SATURATED)
        .listed(),
    ).toEqual([]);
    expect(every(seconds).poll(share, SATURATED).listed()).toEqual(['handler-saturated on 2']);
    expect(
      every(seconds)
        .poll(mean - 1, WAITING)
        .listed(),
    ).toEqual([]);
    expect(every(seconds).poll(mean, WAITING).listed()).toEqual(['slow-replication on 3']);
  });

  it('end a finding on the second without it', () => {
    const cluster = every(60).poll(3, SATURATED).poll(1);
    expect(cluster.findings()).toMatchObject([{ until: null }]);
    expect(cluster.poll(1).findings()).toMatchObject([{ endSeen: true }]);
  });

  it.each<[string, State, string]>([
    ['one slow mean', WAITING, 'slow replication'],
    ['saturation in part of an interval', { 2: { handlerIdle: 0.6 } }, 'handlers saturated'],
    ['long pauses in part of an interval', { 2: { gcTimeShare: 0.06 } }, 'GC pressure'],
    ['an ISR that shrank and grew again', { 2: { isrShrinks: 4, isrExpands: 4 } }, 'ISR flapping'],
  ])('cannot tell after %s, which only qualifies a long range', (_, state, words) => {
    const cluster = every(60).poll(1, state).poll(3);
    expect(cluster.triage({}, 300)).toMatchObject({
      verdict: 'unknown',
      summary: expect.stringContaining(words),
      timeline: [{ verdict: 'healthy' }, { verdict: 'unknown' }, { verdict: 'healthy' }],
    });
    expect(cluster.triage({}, 120).verdict).toBe('healthy');
    expect(cluster.poll(60).triage({}, 4000)).toMatchObject({
      verdict: 'healthy',
      summary: expect.stringContaining(words),
    });
  });

  it('take a steady load, or a small change, for no sign of trouble', () => {
    const busy = watch({ intervalSeconds: 60, admin: 'none', 2: { handlerIdle: 0.5 } });
    expect(busy.poll(1, { 2: { handlerIdle: 0.4 } }).triage({}, 300).verdict).toBe('healthy');
  });

  it('do not call healthy the interval in which trouble began, or a range shorter than one', () => {
    const cluster = every(60);
    const calmAt = cluster.now();
    cluster.poll(3, SATURATED);
    expect(cluster.between(calmAt - 30_000, calmAt + 50_000).verdict).toBe('unknown');
    expect(cluster.between(calmAt - 120_000, calmAt).verdict).toBe('healthy');
    expect(cluster.between(calmAt - 20_000, calmAt).summary).toContain('longer than this range');
  });

  it('do not call healthy the time between the last sight of an outage and the next reading', () => {
    const counted = { underMinIsrPartitions: 0 };
    const usual = watch({ intervalSeconds: 60, admin: 'none', 1: counted, 2: counted, 3: counted });
    const cluster = usual.poll(2, {
      1: { underReplicatedPartitions: 1, underMinIsrPartitions: 1 },
    });
    const seenAt = cluster.now();
    cluster.poll(4);
    expect(cluster.between(seenAt + 1000, seenAt + 120_000).verdict).toBe('unknown');
    expect(cluster.between(seenAt + 60_000, seenAt + 180_000).verdict).toBe('healthy');
  });

  it('blame no bystander, where the client that loaded the broker had stopped by the scrape', () => {
    const load = (usage: number): State => ({
      2: {
        handlerIdle: 0.05,
        bytesInPerSec: 9e6,
        clients: [client('etl', { quotaType: 'request', usage })],
      },
    });
    expect(every(60).poll(2, load(2)).findings()[0]?.subject).toEqual({ broker: 2 });
    expect(every(60).poll(2, load(300)).findings()[0]?.subject.clientId).toBe('etl');
  });
});

describe('from metrics alone', () => {
  it('calls a quiet cluster healthy, and says what is not known', () => {
    const { verdict, summary, blindSpots } = every(15).triage({}, 60);
    expect(verdict).toBe('healthy');
    expect(summary).toContain('limits and ISR members are not known');
    expect(
      blindSpots.filter((spot) => spot.summary.includes('admin API was not read at')),
    ).toHaveLength(1);
  });

  it('does not narrow by the leaders that were read before', () => {
    const cluster = watch({ partitions: [] });
    const topic = {
      topic: 'orders',
      bytesInPerSec: 1e6,
      bytesOutPerSec: 0,
      messagesInPerSec: 1,
      batchesPerSec: 1,
    };
    cluster.poll(3, { partitions: [partition('orders', 0, { leader: 1 })] });
    cluster.poll(20, { admin: 'none', 1: { handlerIdle: 0.05 }, 3: { topics: [topic] } });
    expect(cluster.triage({ topic: 'orders' }, 60)).toMatchObject({
      verdict: 'healthy',
      brokers: [3],
    });
  });

  it('takes partitions that have all their replicas for no outage, whatever their min ISR', () => {
    expect(
      every(15)
        .poll(4, { 1: { underMinIsrPartitions: 2 } })
        .listed(),
    ).toEqual([]);
  });
});
