// The parts that need no server. e2e/prometheus has the rest, on real ones.
import { describe, expect, test } from 'vitest';
import { failed } from '@/lib/model/outcome';
import { Readings } from '@/lib/model/readings';
import type { Reading } from '@/lib/model/scrape';
import { keepFix } from './keep-rule';
import { brokerAtHost, numberIn } from './label-ids';
import { readMatrix } from './matrix';
import { createNanRestorer } from './missing-nan';
import { QueryQueue } from './query-queue';
import { createRounds } from './rounds';
import { Scrapes } from './scrapes';

test.each([
  ['3', 3],
  ['kafka-12', 12],
  ['kafka3:7071', 3],
  ['b-2.prod.abc123.c4.kafka.eu-west-1.amazonaws.com:11001', 2],
  ['http://my-cluster-kafka-0.svc:9404/metrics', 0],
  ['localhost:7071', undefined],
  ['10.0.0.7:7071', undefined],
  ['[fd00::7]:7071', undefined],
  ['ip-10-0-1-23.ec2.internal', undefined],
  ['kafka-7d9f8c6b5-xkz45', undefined],
  ['3f2a9c81d012', undefined],
])('the id in %s is %s', (value, id) => {
  expect(numberIn(value)?.id).toBe(id);
});

test('a host gives an id only where one broker has it', () => {
  const brokers = ['a.eu', 'a.us', 'b.eu'].map((host, id) => ({
    id,
    host,
    port: 9092,
    rack: null,
  }));
  const found = ['A.us:7071', 'b', 'a', 'b.eu.example.com', ''].map((each) =>
    brokerAtHost(each, brokers),
  );
  expect(found).toEqual([1, 2, null, 2, null]);
});

test('a reply reads the same in any layout, without the sample at the start of its range', () => {
  const texts = ['7', '0.125', '-3.5', '1e+21', 'NaN', '+Inf', '12345678901234567890'];
  const series = {
    metric: { a: '"},{\\é' },
    values: texts.map((text, index) => [10.5 + index, text]),
  };
  const reply = { status: 'success', data: { resultType: 'matrix', result: [series, series] } };
  const [compact, spaced] = [0, 1].map((indent) => {
    const samples: unknown[] = [];
    readMatrix(
      Buffer.from(JSON.stringify(reply, null, indent)),
      { from: 10_500, to: 16_500 },
      (_, labels) => (at, value) => samples.push([labels().a, at, value]),
      (rest) => JSON.parse(rest).data.result,
    );
    return samples;
  });
  const values = [0.125, -3.5, 1e21, NaN, Infinity, Number('12345678901234567890')];
  const expected = values.map((value, index) => [series.metric.a, 11_500 + 1000 * index, value]);
  expect([compact, spaced]).toEqual([
    [...expected, ...expected],
    [...expected, ...expected],
  ]);
});

function scrapesAt(...seconds: number[]) {
  const scrapes = new Scrapes();
  for (const each of seconds) scrapes.at(each * 1000).isGood = true;
  return scrapes;
}

test('the interval is that of most scrapes, and of one replica where two write to one series', () => {
  expect(scrapesAt(0, 30.2, 60, 400, 430, 459.9).intervalAt(400_000)).toBe(30_000);
  expect(scrapesAt(0, 3, 15, 18, 30, 33, 45).intervalAt(30_000)).toBe(15_000);
  expect(scrapesAt(0).intervalAt(0)).toBeNull();
});

test('a live poll leaves a scrape that has only partly arrived for the next one', () => {
  const scrapes = new Scrapes();
  const target = { key: '', labels: { instance: 'a' }, anchors: [] };
  const nodes = [{ nodeId: 1, role: 'broker' as const, targets: [{ target, scrapes }] }];
  const rounds = createRounds(true);
  const arrive = (second: number, samples: number) =>
    Object.assign(scrapes.at(second * 1000), { isGood: true, values: new Float64Array(samples) });
  const takenAt = (second: number) =>
    rounds.at(nodes, second * 1000, 15_000, () => failed('other', '')).scrapes[0]?.scrapedAt;
  arrive(0, 10);
  expect(takenAt(60)).toBe(0);
  arrive(15, 4);
  expect(takenAt(75)).toBeUndefined();
  arrive(15, 10);
  arrive(30, 4);
  expect(takenAt(90)).toBe(15_000);
});

test('a live poll goes before history that was waiting, and one that is called off leaves the line', async () => {
  const [queue, order] = [new QueryQueue(), [] as string[]];
  const [{ signal }, calledOff] = [new AbortController(), new AbortController()];
  const note = (name: string) => async () => void order.push(name);
  const all = Promise.allSettled([
    queue.run('history', signal, note('first')),
    queue.run('history', calledOff.signal, note('called off')),
    queue.run('history', signal, note('history')),
    queue.run('live', signal, note('live')),
  ]);
  calledOff.abort();
  await all;
  expect(order).toEqual(['first', 'live', 'history']);
});

describe('where NaN is not stored, a client without a delay', () => {
  const usage: Reading = { metric: 'produceByteRate', tags: { clientId: 'a' }, value: 5 };
  const muted = (value: number): Reading => ({ metric: 'produceMuted', tags: {}, value });
  const p99 = (value: number): Reading => ({
    metric: 'requestTimeP99',
    tags: { phase: 'Throttle' },
    value,
  });
  const isCalm = (pages: Reading[][], mayDropDelays = false) => {
    const restore = createNanRestorer();
    const found = pages.map((more) =>
      restore(
        {
          dialect: 'custom',
          readings: Readings.from([usage, ...more]),
          dropped: ['produceThrottleTime'],
        },
        mayDropDelays,
      ),
    );
    return found.at(-1)?.dropped.length === 0;
  };

  test('is calm if the broker would show a delay', () => {
    expect([isCalm([[muted(0)]]), isCalm([[p99(0)]])]).toEqual([true, true]);
  });

  test('is a blind spot if nothing would, or once a delay has gone unnamed', () => {
    const cases = [[[]], [[muted(1)], [muted(0)]], [[p99(80)], [p99(0)]]];
    expect([...cases.map((pages) => isCalm(pages)), isCalm([[p99(0)]], true)]).not.toContain(true);
  });
});

test('the wider keep rule keeps each name that is stored, whatever its prefix', () => {
  const storedNames = ['kafka_server_x', 'k_kafka_x', 'kafka.network.io', 'KafkaBytesIn'];
  const { snippet = '' } = keepFix({ droppedNames: null, storedNames });
  // Node 20 lacks Go's `(?i:`.
  const regex = new RegExp(`^(${/regex: '(.*)'/.exec(snippet)?.[1]?.replace('(?i:', '(')})$`);
  expect([...storedNames, 'node_load1'].filter((name) => regex.test(name))).toEqual(storedNames);
});
