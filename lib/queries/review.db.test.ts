import { beforeAll, expect, it } from 'vitest';
import { DAY_MS, HOUR_MS, MINUTE_MS } from '@/lib/model/time-range';
import { batch, client, finding, incident, node, T0 } from '@/lib/store/testing/batches';
import { describeOnBothDatabases, newCluster } from '@/lib/store/testing/both-databases';
import { importHistory } from '@/lib/store/writes/import-history';
import { reviewCsv } from '@/lib/review/csv';
import { plainly } from '@/lib/text/testing/plainly';
import { loadReview as loadReviewInWords } from './review';
import { reviewMarkdown } from '@/lib/review/markdown';
import { operator } from './scope';

const loadReview = plainly(loadReviewInWords);

const MIB = 2 ** 20;
const DAYS = 15;
const START = T0 - DAYS * DAY_MS;
const ODD_NAME = '=a|b <i>[x](y)\n# z';
/** Saturday 18:00 UTC. */
const SHARED_PEAK = T0 - 30 * HOUR_MS;
const OWN_PEAK = T0 - 3 * DAY_MS;
const RESTART = T0 - 4 * DAY_MS;

function brokerAt(id, at) {
  const day = (at - T0) / DAY_MS;
  const bytes = MIB * ({ [SHARED_PEAK]: 3, [OWN_PEAK]: id === 1 ? 4 : 1, [RESTART]: 3.5 }[at] ?? 1);
  return node(id, {
    seconds: 3600,
    signals: {
      bytesInPerSec: bytes,
      bytesOutPerSec: bytes,
      replicationBytesInPerSec: MIB,
      replicationBytesOutPerSec: bytes,
      handlerIdle: 1 - (0.1 * bytes) / MIB,
      diskUsedBytes: id === 1 ? 750 + 10 * day : 300,
      diskTotalBytes: 1000,
    },
    clients: [client(ODD_NAME, day < -7 ? MIB / 2 : 0.9 * MIB, null), client('steady', MIB / 4)],
    topics: [
      {
        topic: 'orders',
        bytesInPerSec: bytes,
        bytesOutPerSec: bytes,
        messagesInPerSec: 1,
        batchesPerSec: 1,
      },
    ],
  });
}

const outOfSync = (id, minute) =>
  finding({
    id,
    kind: 'under-replicated',
    since: RESTART + minute * MINUTE_MS,
    until: RESTART + (minute + 10) * MINUTE_MS,
  });

describeOnBothDatabases('the capacity review', (database) => {
  let reviewAt, review;

  beforeAll(async () => {
    const { store, writer } = database();
    const id = await newCluster(database());
    const polls = Array.from({ length: DAYS * 24 }, (_, hour) => START + hour * HOUR_MS).map((at) =>
      batch(at, { nodes: [1, 2].map((broker) => brokerAt(broker, at)) }),
    );
    await importHistory(database(), id, { polls, fiveMinutesFrom: T0, end: T0 });
    const nodes = [node(1), node(2)];
    const first = batch(START, {
      nodes,
      admin: { failure: null, quotasRead: true },
      changedPartitions: [
        [1, 2],
        [2, 1],
      ].map((replicas, partition) => ({
        topic: 'orders',
        partition,
        leader: replicas[0],
        leaderEpoch: 0,
        replicas,
        isr: replicas,
      })),
      configChanges: [
        {
          at: START,
          resource: 'topic',
          name: 'orders',
          key: 'min.insync.replicas',
          after: '1',
          initial: true,
        },
      ],
      quotaChanges: [
        {
          at: START,
          entity: { clientId: null },
          key: 'producer_byte_rate',
          before: null,
          after: MIB,
          initial: true,
        },
      ],
      marks: [{ at: RESTART + 10 * MINUTE_MS, kind: 'broker-restarted', summary: '' }],
      findings: [outOfSync('a', 0), outOfSync('b', 5)],
      incidents: [incident({ openedAt: RESTART, closedAt: RESTART + MINUTE_MS })],
    });
    Object.assign(first.judgement.coverage, {
      until: T0,
      made: [{ kind: 'under-replicated', brokers: [] }],
    });
    await writer.writePoll(id, first);
    await writer.writePoll(id, batch(T0, { nodes }));
    const cluster = (await store.clusters()).find((each) => each.id === id);
    reviewAt = (to, zone = 'UTC') => loadReview({ ...operator(store), cluster }, { to, zone });
    review = await reviewAt(T0);
  });

  it('counts as history only the time that was measured, though the polls go on', async () => {
    const { store, writer } = database();
    const id = await newCluster(database());
    for (let minute = 0; minute <= 53; minute++) {
      const isRead = minute >= 5 && minute < 15;
      const nodes = [node(1, isRead ? { signals: { handlerIdle: 0.9 } } : { status: 'failed' })];
      await writer.writePoll(id, batch(T0 + minute * MINUTE_MS, { nodes, intervalMs: MINUTE_MS }));
    }
    const cluster = (await store.clusters()).find((each) => each.id === id);
    const request = { to: T0 + 53 * MINUTE_MS, zone: 'UTC' };
    expect(await loadReview({ ...operator(store), cluster }, request)).toMatchObject({
      historyMs: 10 * MINUTE_MS,
      measuredMs: 10 * MINUTE_MS,
    });
  });

  it('opens with what is most urgent', () => {
    expect(review.actions.map(({ kind, severity }) => `${severity} ${kind}`)).toEqual([
      'critical limit',
      'info quota',
    ]);
    expect(review.summary).toMatch(
      /^2 things need doing.*Disk use on broker 1 reaches 85% in \d+ to \d+ days.*survives the loss/,
    );
    expect(Math.abs(review.forecasts[0].daysLeft - 10)).toBeLessThanOrEqual(1);
  });

  it('sets each broker’s peaks against last week’s, with null for what was not measured', () => {
    expect(review.brokers[0]).toMatchObject({
      thisWeek: {
        peakBytesInPerSec: 4 * MIB,
        peakBytesInWithReplicationPerSec: 5 * MIB,
        minHandlerIdle: 0.6,
        peakCpuShare: null,
      },
      lastWeek: { peakBytesInPerSec: MIB },
    });
    expect(review.blindSpots.join()).toMatch(/Not measured on brokers 1 and 2: .*CPU use/);
  });

  it('loses a broker at the simultaneous peak, not at a broker’s own or during a restart', () => {
    expect(review.peak.range.from).toBe(SHARED_PEAK);
    expect(review.losses[0].heirs[0].after.clientBytesIn).toBe(6 * MIB);
  });

  it('names who grows and who nears a quota, and counts overlapping trouble once', () => {
    expect(review.pressedClients).toMatchObject([
      { clientId: ODD_NAME, proposal: { value: 1.5 * MIB } },
    ]);
    expect(review.growing.clients.map(({ clientId }) => clientId)).toEqual([ODD_NAME]);
    expect(review.growing.topics.map(({ topic }) => topic)).toEqual(['orders']);
    expect(review.replication.underReplicatedMs).toBe(15 * MINUTE_MS);
    expect(review.incidents).toHaveLength(1);
  });

  it('does not call a client unthrottled whose throttle time was not measured', () => {
    expect(review.actions[1].evidence.at(-1)).toEqual({
      label: 'Throttled',
      observed: 'not known',
    });
    expect(review.blindSpots.join()).toContain('Throttling was not measured for 1 client.');
    expect(reviewMarkdown(review)).toContain('| produce | – |');
    expect(reviewCsv(review)).toContain(',throttledSeconds,,');
  });

  it('tells time on the reader’s clock', async () => {
    const inIndia = await reviewAt(T0, 'Asia/Kolkata');
    expect(inIndia.heatMaps[0].cells[5][23]).toBe(6 * MIB);
    expect(reviewMarkdown(inIndia)).toContain('The peak was on Sat 5 Jan 23:30');
    expect(reviewCsv(inIndia)).toContain(',peakAt,2030-01-05T23:30:00+05:30,');
    expect(inIndia.forecasts.map(({ daysLeft }) => daysLeft)).toEqual(
      review.forecasts.map(({ daysLeft }) => daysLeft),
    );
  });

  it('keeps a client id as text', () => {
    expect(reviewMarkdown(review)).toContain('| \\=a\\|b \\<i\\>\\[x\\](y) \\# z | produce |');
    expect(reviewCsv(review)).toContain(
      `quotas,client “=a|b <i>[x](y)\\u000a# z” (produce),quota,${MIB},`,
    );
  });

  it('shows peaks but no forecast in the first week', async () => {
    const early = await reviewAt(START + 3 * DAY_MS);
    expect(early.summary).toContain(
      'No forecast is possible yet: it takes a week of history, and there is 3 d.',
    );
    expect(early.brokers[0]).toMatchObject({
      thisWeek: { peakBytesInPerSec: MIB },
      lastWeek: { peakBytesInPerSec: null },
    });
    expect(early.growing).toBeNull();
  });

  it.each([0, START - DAY_MS, T0 + 30 * DAY_MS])(
    'has nothing to say of a week without data: %d',
    async (to) => {
      const empty = await reviewAt(to);
      expect(empty).toMatchObject({ actions: [], forecasts: [], losses: [] });
      expect(reviewMarkdown(empty)).toContain('Nothing was measured in this week');
    },
  );
});
