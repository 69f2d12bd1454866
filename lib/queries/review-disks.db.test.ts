import { expect, it } from 'vitest';
import { DAY_MS, HOUR_MS } from '@/lib/model/time-range';
import { reviewCsv } from '@/lib/review/csv';
import { reviewMarkdown } from '@/lib/review/markdown';
import { batch, node, T0 } from '@/lib/store/testing/batches';
import { describeOnBothDatabases, newCluster } from '@/lib/store/testing/both-databases';
import { importHistory } from '@/lib/store/writes/import-history';
import { plainText } from '@/lib/text/plain-text';
import { loadBrokers } from './brokers';
import { loadReview } from './review';
import { operator } from './scope';
import { loadVolumes } from './volumes';

const GIB = 2 ** 30;
const DAYS = 9;
const START = T0 - DAYS * DAY_MS;

describeOnBothDatabases('disks in the capacity review', (database) => {
  /**
   * One broker with volumes of 100 GiB, whose use `usedGib` gives by day. Before the day
   * `keptApartFrom`, only their sum is stored. Each topic has one partition.
   */
  async function history(usedGib, { keptApartFrom = -DAYS, topics = [], contents = [] } = {}) {
    const { store, writer } = database();
    const id = await newCluster(database());
    function pollAt(at) {
      const day = (at - T0) / DAY_MS;
      const used = usedGib(day);
      const volumes = used.map((gib, index) => ({
        brokerId: 1,
        path: `/d${index}`,
        usedBytes: gib * GIB,
        totalBytes: 100 * GIB,
      }));
      const signals = {
        diskUsedBytes: used.reduce((a, b) => a + b) * GIB,
        diskTotalBytes: used.length * 100 * GIB,
      };
      const meters = topics.map(({ topic, gibPerDay }) => ({
        topic,
        bytesInPerSec: (gibPerDay * GIB) / 86_400,
        bytesOutPerSec: 0,
        messagesInPerSec: 1,
        batchesPerSec: 1,
      }));
      return batch(at, {
        nodes: [node(1, { seconds: 3600, signals, topics: meters })],
        volumeRound: day >= keptApartFrom ? { seconds: 3600, volumes, contents } : undefined,
      });
    }
    const polls = Array.from({ length: DAYS * 24 }, (_, hour) => pollAt(START + hour * HOUR_MS));
    await importHistory(database(), id, { polls, fiveMinutesFrom: T0, end: T0 });
    const state = { partition: 0, leader: 1, leaderEpoch: 0, replicas: [1], isr: [1] };
    await writer.writePoll(id, {
      ...pollAt(START),
      changedPartitions: topics.map(({ topic }) => ({ topic, ...state })),
      configChanges: topics.flatMap(({ topic, keptGib }) =>
        Object.entries({
          'cleanup.policy': 'delete',
          'retention.ms': '-1',
          'retention.bytes': `${keptGib ? keptGib * GIB : -1}`,
        }).map(([key, after]) => ({ at: START, resource: 'topic', name: topic, key, after })),
      ),
    });
    const partitionSizes = topics.map(({ topic, gib }) => ({ topic, sizeBytes: [gib * GIB] }));
    await writer.writePoll(id, { ...pollAt(T0), partitionSizes });
    const viewer = {
      ...operator(store),
      cluster: (await store.clusters()).find((each) => each.id === id),
    };
    const review = await loadReview(viewer, { to: T0, zone: 'UTC' });
    const disks = review.forecasts.filter(({ resource }) => resource === 'disk');
    return { viewer, review, disks, notChecked: review.blindSpots.map(plainText).join() };
  }

  it('judges and names the fullest volume, from the day that it is read', async () => {
    const { viewer, review, disks } = await history(() => [30, 99, 29, 31], { keptApartFrom: -1 });
    expect(review.actions[0].severity).toBe('critical');
    expect(plainText(review.actions[0].summary)).toBe(
      'Disk use on broker 1 (volume /d1) is 99%, past its limit of 85%.',
    );
    expect(disks.map(({ volume }) => volume)).toEqual(['/d1', '/d3', '/d0', '/d2']);
    expect(review.brokers[0].thisWeek).toMatchObject({
      peakDiskShare: expect.closeTo(0.99),
      fullestVolume: '/d1',
    });
    expect(reviewMarkdown(review)).toContain('99% (/d1');
    expect(reviewCsv(review)).toContain('disk on broker 1 (volume /d1),current,0.99');
    const scope = { ...viewer, range: { from: T0 - DAY_MS, to: T0 } };
    expect(await loadBrokers(scope)).toMatchObject([{ fullestVolume: '/d1' }]);
    const [fullest] = await loadVolumes(scope);
    expect(fullest).toMatchObject({ broker: 1, path: '/d1', share: expect.closeTo(0.99) });
  });

  it('forecasts each volume, and puts first the one that fills first', async () => {
    const { disks } = await history((day) => [70, 55 + 3 * day]);
    expect(disks).toMatchObject([
      { volume: '/d1', daysLeft: expect.toBeOneOf([10, 11]) },
      { volume: '/d0', outlook: 'flat' },
    ]);
  });

  it('gives the stored sums to an only volume', async () => {
    const { disks, notChecked } = await history((day) => [55 + 3 * day], { keptApartFrom: -1 });
    expect(disks).toMatchObject([{ volume: '/d0', daysLeft: expect.toBeOneOf([10, 11]) }]);
    expect(notChecked).not.toContain('sum of all volumes');
  });

  it('says so where it has only the sums', async () => {
    const { disks, notChecked } = await history(() => [30, 50], { keptApartFrom: 1 });
    expect(disks).toMatchObject([{ volume: null, current: expect.closeTo(0.4) }]);
    expect(notChecked).toContain('only the sum of all volumes was stored for broker 1');
  });

  it('lets retention.bytes stop the volume that holds the topic, and no other', async () => {
    const { review, disks } = await history((day) => [55 + 3 * day, 50 + 3 * day], {
      topics: [
        { topic: 'bounded', gibPerDay: 3, gib: 30, keptGib: 40 },
        { topic: 'endless', gibPerDay: 3, gib: 30 },
      ],
      contents: ['bounded-0', 'endless-0'].map((name, index) => ({
        brokerId: 1,
        path: `/d${index}`,
        partitions: [name],
      })),
    });
    expect(disks).toMatchObject([
      { volume: '/d1', outlook: 'dated' },
      { volume: '/d0', outlook: 'levels-off', earliestDays: null, inQuarter: expect.closeTo(0.66) },
    ]);
    expect(reviewMarkdown(review)).toContain('Should level off at its retention');
  });
});
