import { expect, it } from 'vitest';
import { createObserver } from '@/lib/collector/observer';
import {
  admin,
  fromBroker,
  partition,
  pollAt,
  reading,
  scrape,
  slowRound,
  START,
} from '@/lib/collector/testing/polls';
import { DEFAULT_LIMITS } from '@/lib/model/cluster-settings';
import { playEndlessly } from './playback';

const total = { request: 'Produce', phase: 'Total' };

/** 100 bytes, 10 requests of 5 ms and 20 records a second, on top of a slower past. */
function recordedPoll(index) {
  const seconds = index * 2;
  const requests = 1000 + 10 * seconds;
  const at = { topic: 't', partition: 0 };
  const group = {
    groupId: 'g',
    protocol: 'classic',
    state: 'Empty',
    members: [],
    committed: [{ ...at, offset: String(15 * seconds) }],
  };
  return pollAt(seconds, {
    intervalMs: 2000,
    admin: admin({ live: [1], partitions: [partition('t', 0, { replicas: [1], isr: [1] })] }),
    slowAdmin:
      index % 6
        ? null
        : slowRound({
            offsets: fromBroker([{ ...at, endOffset: String(20 * seconds) }]),
            groups: fromBroker([group]),
          }),
    scrapes: [
      scrape([
        reading('startTimeMillis', START - 100_000),
        reading('bytesIn', 100 * seconds),
        reading('requestTimeCount', requests, total),
        reading('requestTimeMean', (90_000 + 50 * seconds) / requests, total),
      ]),
    ],
  });
}

const recording = (steadyFromPoll) => ({
  format: 1,
  meta: { steadyFromPoll },
  polls: Array.from({ length: 40 }, (_, i) => recordedPoll(i)),
});

it('plays on past the end with the same rates, no restart, and a lag that goes on growing', () => {
  const steadyAt = START + 86_400_000;
  const polls = playEndlessly(recording(10), { steadyAt, intervalMs: 4000 });
  const observe = createObserver(DEFAULT_LIMITS);
  const [first, ...rest] = Array.from({ length: 200 }, () => observe(polls.next().value).writes);

  expect(first.at).toBe(steadyAt - 20_000);
  rest.forEach(({ at, marks, nodes: [{ signals }], offsets }, index) => {
    const seconds = 4 * (index + 1);
    expect([at - first.at, marks, signals.uptimeSeconds]).toEqual([
      seconds * 1000,
      [],
      100 + seconds,
    ]);
    expect(signals.bytesInPerSec).toBeCloseTo(100);
    expect(signals.produceTotalMeanMs).toBeCloseTo(5);
    if (offsets)
      expect([offsets.partitionRates[0].recordsPerSec, offsets.groupLag[0].lagRecords]).toEqual([
        [20],
        [5 * seconds],
      ]);
  });
  expect(rest.filter(({ offsets }) => offsets)).toHaveLength(66);
});

it('refuses a recording with nothing to repeat', () => {
  expect(() => playEndlessly(recording(35), { steadyAt: START, intervalMs: 4000 }).next()).toThrow(
    'no steady stretch',
  );
});
