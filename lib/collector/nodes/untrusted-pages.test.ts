import { range } from 'es-toolkit';
import { describe, expect, it } from 'vitest';
import { DEFAULT_LIMITS } from '@/lib/model/cluster-settings';
import { emptyCluster } from '../cluster/cluster-tracker';
import { admin, observing, partition, pollAt, reading, scrape, START } from '../testing/polls';
import { createNodesTracker } from './nodes-tracker';

const TOTAL = { request: 'Produce', phase: 'Total' };
const client = (clientId, usage, throttleMs) => [
  reading('produceByteRate', usage, { clientId }),
  reading('produceThrottleTime', throttleMs, { clientId }),
];

/** A broker's page at this second: 90 % idle, 1,000 B/s, with one throttled client. */
const page = (second, { startedAt = START - 1e7, clients = true, idle = 0.9 } = {}) => [
  reading('startTimeMillis', startedAt),
  reading('handlerIdleNanos', (1e4 + second) * idle * 1e9),
  reading('bytesIn', (1e4 + second) * 1000),
  reading('bytesIn', (1e4 + second) * 1000, { topic: 'orders' }),
  reading('requestTimeCount', (1e4 + second) * 10, TOTAL),
  reading('isrShrinks', 3),
  ...(clients ? [...client('web', 10, null), ...client('greedy', 990, 200 + second)] : []),
];
const withValue = (readings, metric, change) =>
  readings.map((each) => (each.metric === metric ? { ...each, value: change(each.value) } : each));
const lacking = (readings, isGone) => readings.filter((each) => !isGone(each));
const seconds = (until, from = 0) => range(from, until, 10);
const QUOTA = { entity: { clientId: null }, key: 'producer_byte_rate', value: 1000 };
const PRODUCE = ['produceByteRate', 'produceThrottleTime'];

/** Runs a tracker, then gives a new one that has only what the first would have stored. */
function afterCollectorRestart(pages) {
  const run = (track) => (second, readings) =>
    track(pollAt(second, { scrapes: [scrape(readings)] }), emptyCluster()).nodes[0];
  const first = run(createNodesTracker(DEFAULT_LIMITS));
  const memory = pages
    .map((readings, poll) => first(poll * 10, readings).pageMemory)
    .findLast(Boolean);
  return run(createNodesTracker(DEFAULT_LIMITS, [JSON.parse(JSON.stringify(memory))]));
}

describe('series that go', () => {
  it.each([
    ['every client', ({ tags }) => tags.clientId, PRODUCE],
    ['the throttled client', ({ tags }) => tags.clientId === 'greedy', PRODUCE],
    ['a calm client', ({ tags }) => tags.clientId === 'web', PRODUCE],
    [
      'the throttle times',
      ({ metric }) => metric === 'produceThrottleTime',
      ['produceThrottleTime'],
    ],
    [
      'one throttle time',
      ({ metric, tags }) => metric === 'produceThrottleTime' && tags.clientId === 'greedy',
      ['produceThrottleTime'],
    ],
    ['a counter', ({ metric }) => metric === 'isrShrinks', ['isrShrinks']],
  ])('are lost until they return: %s', (_, isGone, lost) => {
    const { node } = observing();
    node(0, page(0));
    for (const second of seconds(60, 10)) {
      const sample = node(second, lacking(page(second), isGone));
      expect(sample).toMatchObject({ lost, dropped: lost });
      if (lost.includes('produceThrottleTime'))
        expect(sample.clients.map(({ throttleMs }) => throttleMs)).not.toContain(0);
    }
    expect(node(60, page(60))).toMatchObject({ lost: [], dropped: [] });
  });

  it('stay lost for longer than a sensor lives, and across a restart of the collector', () => {
    const blind = (second) => page(second, { clients: false });
    expect(afterCollectorRestart([page(0), blind(10)])(7200, blind(7200)).lost).toEqual(PRODUCE);
    expect(afterCollectorRestart([page(0)])(600, blind(600)).lost).toEqual(PRODUCE);
    expect(afterCollectorRestart([page(0)])(7200, blind(7200)).dropped).toEqual([]);
  });

  it("that are no client's stay a gap, but are no loss after an hour or under other rules", () => {
    const trimmed = (second) => lacking(page(second), ({ metric }) => metric === 'isrShrinks');
    const later = afterCollectorRestart([page(0), trimmed(10)]);
    expect(later(600, trimmed(600)).lost).toEqual(['isrShrinks']);
    expect(later(3700, trimmed(3700))).toMatchObject({ lost: [], dropped: ['isrShrinks'] });

    const { node } = observing();
    node(0, page(0));
    expect(node(10, trimmed(10), {}, { dialect: 'confluent' }).lost).toEqual([]);
  });

  it('are no loss after an idle hour, or after a restart of the broker', () => {
    const idle = observing().node;
    idle(0, page(0));
    idle(10, [
      ...page(10, { clients: false }),
      ...client('web', 0, null),
      ...client('greedy', 0, null),
    ]);
    expect(idle(3630, page(3630, { clients: false })).dropped).toEqual([]);

    const restarted = observing().node;
    restarted(0, page(0));
    expect(restarted(10, page(10, { clients: false, startedAt: START })).dropped).toEqual([]);
  });

  it("wait for a calm client's throttle sensor, which expires hourly, to be made again", () => {
    const { node } = observing();
    const expired = (second) =>
      lacking(page(second), ({ metric, value }) => metric === 'produceThrottleTime' && !value);
    node(0, page(0));
    expect([10, 20, 30].map((second) => node(second, expired(second)).lost)).toEqual([
      [],
      [],
      ['produceThrottleTime'],
    ]);
  });

  it('that were never seen show by muted connections, or by requests under a quota', () => {
    const blind = (second) => page(second, { clients: false });
    expect(observing().node(0, [...blind(0), reading('produceMuted', 1)])).toMatchObject({
      dropped: PRODUCE,
      lost: [],
    });
    const dropped = (quotas) => {
      const { node } = observing();
      return [0, 10].map((second) => node(second, blind(second), { admin: admin({ quotas }) }))[1]
        .dropped;
    };
    expect([dropped([QUOTA]), dropped([])]).toEqual([PRODUCE, []]);
  });
});

describe('a page that repeats', () => {
  it('stands for a while, is then frozen, and stays so for the next collector', () => {
    const { node } = observing();
    const samples = seconds(70).map((second) => node(second, page(Math.min(second, 10))));
    expect(samples.map(({ status }) => status).join()).toBe(
      'read,read,pending,pending,pending,failed,failed',
    );
    expect(samples[6]).toMatchObject({
      failure: { code: 'frozen' },
      signals: { handlerIdle: null },
    });
    expect(node(70, page(70)).signals.handlerIdle).toBeCloseTo(0.9);
    expect(afterCollectorRestart(seconds(70).map(() => page(0)))(90, page(0)).status).toBe(
      'failed',
    );
  });

  const cachedSamples = (period, phase, more = (_) => [], options = {}) => {
    const { node } = observing();
    return seconds(600).map((second) => {
      const made = second - ((second + phase) % period);
      return node(second, [...page(made, options), ...more(made)]);
    });
  };
  const measured = (samples, signal) =>
    samples.map(({ signals }) => signals[signal]).filter((value) => value !== null);

  it.each([
    [30, 0],
    [30, 20],
    [60, 0],
    [60, 30],
    [60, 50],
    [120, 70],
  ])('is read at its own pace: every %i s, first seen %i s old', (period, phase) => {
    const samples = cachedSamples(period, phase);
    expect(new Set(measured(samples, 'bytesInPerSec'))).toEqual(new Set([1000]));
    for (const idle of measured(samples, 'handlerIdle')) expect(idle).toBeCloseTo(0.9);
    const settled = samples.slice((2 * period) / 10);
    expect(settled.filter(({ status, cached }) => status === 'failed' || !cached)).toEqual([]);
    expect(new Set(settled.map((sample) => sample.seconds))).toEqual(new Set([0, period]));
  });

  it("is timed by the broker's own clock where the polls cannot time it", () => {
    const samples = cachedSamples(25, 7, (made) => [reading('uptimeMillis', (1e4 + made) * 1000)]);
    expect(new Set(measured(samples, 'bytesInPerSec'))).toEqual(new Set([1000]));
  });

  it.each([11, 15, 25, 45])(
    'never looks saturated, with no clock and a refresh every %i s',
    (period) => {
      for (const phase of range(period)) {
        const idles = measured(cachedSamples(period, phase).slice(10), 'handlerIdle');
        expect(Math.min(...idles)).toBeGreaterThan(0.45);
      }
    },
  );

  it('is no saturation where only the idle counter has stuck, unless no request is served either', () => {
    const idle = (stuck) => {
      const { node } = observing();
      node(0, page(0));
      const now = page(10).map((each, index) =>
        stuck.includes(each.metric) ? page(0)[index] : each,
      );
      return node(10, now).signals.handlerIdle;
    };
    expect([idle(['handlerIdleNanos']), idle(['handlerIdleNanos', 'requestTimeCount'])]).toEqual([
      null,
      0,
    ]);
  });
});

describe("another broker's page", () => {
  const ledBy = (...leaders) =>
    leaders.map((leader, index) => partition('orders', index, { leader }));
  const COUNTS = { 1: 3, 2: 2, 3: 1 };
  const withLeaders = { admin: admin({ partitions: ledBy(1, 1, 1, 2, 2, 3) }) };
  const of = (broker, second, { id = false, leaders = COUNTS[broker] } = {}) => [
    ...page(second + broker * 100, { startedAt: START - 1e7 - broker * 1e5 }),
    reading('partitionCount', 6),
    reading('leaderCount', leaders),
    ...(id ? [reading('nodeStartMillis', START, { id: String(broker) })] : []),
  ];
  const watching = () => {
    const { poll } = observing();
    return (second, pages, parts = {}) =>
      poll(second, {
        scrapes: pages.map((readings, index) => scrape(readings, {}, index + 1)),
        ...parts,
      }).writes.nodes;
  };
  const blind = (nodes) =>
    nodes.filter(({ failure }) => failure?.code === 'wrong-broker').map(({ nodeId }) => nodeId);

  it.each([
    ['swapped, by id', [2, 1, 3], true, {}, [1, 2]],
    ['doubled, by id', [1, 1, 3], true, {}, [2]],
    ['swapped, by counts', [2, 1, 3], false, withLeaders, [1, 2]],
    ['rotated, by counts', [2, 3, 1], false, withLeaders, [1, 2, 3]],
    ['doubled, by counts', [2, 2, 3], false, withLeaders, [1]],
    ['doubled, by start time', [1, 1, 3], false, {}, [1, 2]],
    ['in order', [1, 2, 3], false, withLeaders, []],
  ])('%s', (_, order, id, parts, expected) => {
    const poll = watching();
    for (const second of seconds(60)) {
      const nodes = poll(
        second,
        order.map((broker) => of(broker, second, { id })),
        parts,
      );
      expect(blind(nodes)).toEqual(expected);
      for (const nodeId of expected) {
        expect(nodes[nodeId - 1]).toMatchObject({ clients: [], signals: { leaderCount: null } });
        expect(nodes[nodeId - 1].failure.message).toContain(`http://broker-${nodeId}/metrics`);
      }
    }
  });

  it.each([
    ['two targets', ['a:7071', 'b:7071'], []],
    ['one address under two ids', ['a:7071', 'a:7071'], [1, 2]],
  ])('from Prometheus, with pages that are alike: %s', (_, urls, expected) => {
    const { poll } = observing();
    for (const second of seconds(30)) {
      const scrapes = urls.map((url, index) => ({
        ...scrape(of(1, second), {}, index + 1),
        url,
        scrapedAt: START + second * 1000,
      }));
      expect(blind(poll(second, { scrapes }).writes.nodes)).toEqual(expected);
    }
  });

  it('shows by the start times when addresses are swapped later, until they are put back', () => {
    const poll = watching();
    const found = [
      [1, 2],
      [2, 1],
      [2, 1],
      [1, 2],
    ].map((order, n) =>
      blind(
        poll(
          n * 10,
          order.map((broker) => of(broker, n * 10)),
        ),
      ),
    );
    expect(found).toEqual([[], [1, 2], [1, 2], []]);
  });

  it('is not a leader move that the metadata has yet to show', () => {
    const poll = watching();
    for (const second of seconds(100)) {
      const leaders = second < 30 ? COUNTS : { 1: 2, 2: 3, 3: 1 };
      const pages = [1, 2, 3].map((broker) => of(broker, second, { leaders: leaders[broker] }));
      expect(blind(poll(second, pages, withLeaders))).toEqual([]);
    }
  });

  it('is not two brokers that started in the same millisecond', () => {
    const poll = watching();
    const pages = (second) => [page(second), page(second, { idle: 0.5 })];
    poll(0, pages(0));
    expect(blind(poll(10, pages(10)))).toEqual([]);
  });
});

describe('an impossible figure', () => {
  const IMPOSSIBLE = [
    () => -1,
    () => Infinity,
    () => -Infinity,
    () => Number.MAX_VALUE,
    (value) => value + 9e18,
  ];

  it.each(IMPOSSIBLE.map((change) => [String(change), change]))(
    '%s is not measured, nor is its end',
    (_, change) => {
      for (const [metric, read, right] of [
        ['handlerIdleNanos', ({ signals }) => signals.handlerIdle, 0.9],
        ['bytesIn', ({ signals }) => signals.bytesInPerSec, 1000],
        ['bytesIn', ({ topics }) => topics[0].bytesInPerSec, 1000],
        ['requestTimeCount', ({ signals }) => signals.produceRequestsPerSec, 10],
        ['isrShrinks', ({ signals }) => signals.isrShrinks, 0],
        ['produceByteRate', ({ clients }) => clients[0].usage, 10],
        ['produceThrottleTime', ({ clients }) => clients[0].throttleMs, 0],
      ]) {
        const { node } = observing();
        const samples = seconds(60).map((second) =>
          node(second, second === 20 ? withValue(page(second), metric, change) : page(second)),
        );
        expect(read(samples[2]), metric).toBeNull();
        for (const sample of samples.slice(3)) {
          expect(sample.restarted).toBe(false);
          expect(read(sample) ?? right, metric).toBeCloseTo(right);
        }
        expect(read(samples[5]), metric).toBeCloseTo(right);
      }
    },
  );

  it.each([-1, 7])('an idle gauge of %i is not measured', (value) => {
    expect(
      observing().node(0, [...page(0), reading('networkIdle', value)]).signals.networkIdle,
    ).toBeNull();
  });
});
