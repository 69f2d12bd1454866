import { uniq } from 'es-toolkit';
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
import { createTotals } from './steps';

const total = { request: 'Produce', phase: 'Total' };

/** About 100 bytes, 10 requests of 5 ms and 20 records a second, on top of a slower past. */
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
        reading('bytesIn', 1000 + 100 * seconds + 10 * Math.sin(index)),
        reading('requestTimeCount', requests, total),
        reading('requestTimeMean', (90_000 + 50 * seconds) / requests, total),
      ]),
    ],
  });
}

const recording = (steadyFromPoll) => ({
  format: 1,
  meta: { steadyFromPoll, episodes: [{ startedAt: START + 18_000 }] },
  polls: Array.from({ length: 40 }, (_, i) => recordedPoll(i)),
});
const steadyAt = START + 86_400_000;
const options = { from: steadyAt - 200_000, steadyAt, intervalMs: 4000 };

it('leads up to the recording and plays on past it, with its rates, no restart and no loop', () => {
  const [steps, addUp] = [playEndlessly(recording(10), options), createTotals()];
  const observe = createObserver(DEFAULT_LIMITS);
  const [first, ...rest] = Array.from(
    { length: 200 },
    () => observe(addUp(steps.next().value)).writes,
  );

  expect(first.at).toBeLessThanOrEqual(options.from);
  rest.forEach(({ at, marks, nodes: [{ signals }], offsets }, index) => {
    expect([at - first.at, marks]).toEqual([4000 * (index + 1), []]);
    expect(Math.abs(signals.bytesInPerSec - 100)).toBeLessThan(5);
    expect(signals.produceTotalMeanMs).toBeCloseTo(5);
    if (!offsets) return;
    expect(offsets.partitionRates[0].recordsPerSec).toEqual([20]);
    // The group falls behind from the recording's start on.
    const behind = Math.max(0, (5 * (at - steadyAt + 20_000)) / 1000);
    expect(Math.abs(offsets.groupLag[0].lagRecords[0] - behind)).toBeLessThan(10);
  });
  expect(rest.filter(({ offsets }) => offsets)).toHaveLength(66);
  const later = rest.slice(-100).map(({ nodes }) => nodes[0].signals.bytesInPerSec.toFixed(3));
  expect(uniq(later).length).toBeGreaterThan(80);
});

it('refuses a recording with nothing to go on from', () => {
  expect(() => playEndlessly(recording(38), options).next()).toThrow('one while steady');
});
