import { expect, test } from 'vitest';
import { DEFAULT_THRESHOLDS } from '@/lib/causes/causes';
import { plainText } from '@/lib/text/plain-text';
import { MIB, PRODUCE } from '../../quotas/testing/quota-builders';
import { WEEK_MS } from '../calendar';
import { resourceLimits } from '../resources';
import { fitOf } from './fit';
import { remarkOnLimit, summariseFit } from './fit-text';
import { roomOf } from './room';

/** Three brokers, each of which leads two partitions with different heirs. Handlers may be 80% busy. */
function roomWith({ busy = 0.2, bytesIn = 10 * MIB, link = null, ids = [1, 2, 3], ...odd } = {}) {
  const partitions = ids
    .flatMap((leader) => {
      const others = ids.filter((id) => id !== leader);
      return [others, others.toReversed()].map((followers) => [leader, ...followers]);
    })
    .map((replicas, partition) => ({
      topic: 't',
      partition,
      leader: replicas[0],
      replicas,
      isr: replicas,
    }));
  const signals = {
    bytesInPerSec: bytesIn,
    bytesOutPerSec: 0,
    replicationBytesInPerSec: 2 * bytesIn,
    replicationBytesOutPerSec: 2 * bytesIn,
    handlerIdle: busy === null ? null : 1 - busy,
  };
  const brokers = new Map(
    (odd.measured ?? ids).map((id) => [id, (signal) => signals[signal] ?? null]),
  );
  const placed = odd.unplaced ? [] : partitions;
  return roomOf({
    peak: { range: { from: 0, to: 1 }, brokers },
    measuredMs: odd.measuredMs ?? WEEK_MS,
    traffic: { brokers, topics: [], rates: [] },
    placement: { atPeak: placed, latest: placed },
    listed: ids,
    limits: resourceLimits({
      thresholds: { ...DEFAULT_THRESHOLDS, handlerIdle: 0.2 },
      linkBytesPerSec: link,
    }),
  });
}

// A broker down leaves 30% on each; every further 30 MiB/s adds 30%, or 20% with all three.
test.each([
  [{}, 49, true, true, /^Yes.*the week’s peak.*from 30% to 79%, within its limit of 80%/],
  [{ measuredMs: 180_000 }, 1, true, true, /fits at the peak of the 3 min measured,/],
  [{}, 51, true, false, /only while every broker is up.*room for about 50 MiB\/s in/],
  [{}, 91, false, false, /even with every broker up/],
  [{ busy: 0.6 }, 1, true, false, /comes to 90% with today’s load alone/],
  [
    { link: 50 * MIB },
    11,
    false,
    false,
    /inbound traffic of broker 1 would go from 30 MiB\/s to 41/,
  ],
  [{ ids: [1] }, 1, true, false, /no second broker/],
  [{ busy: null }, 1, null, null, /handler use was not measured/],
  [{ measured: [1, 2] }, 1, null, null, /traffic of broker 3 was not measured/],
  [{ unplaced: true }, 1, true, null, /With one down, the leaders and replicas/],
  [{ unplaced: true }, 91, false, false, /even with every broker up/],
  [{ busy: 0.02, bytesIn: 1000 }, 5, null, null, /says too little/],
  [{ busy: 0, bytesIn: 0 }, 5, null, null, /says too little/],
  [{ busy: 0.02, bytesIn: 1000 }, 5000, false, false, /beyond a link of 10 Gbit/],
])(
  'on %j, %d MiB/s more fits at the peak: %s, and with a broker down: %s',
  (cluster, mib, atPeak, brokerDown, words) => {
    const added = { bytesIn: mib * MIB, bytesOut: 0 };
    const room = roomWith(cluster);
    const fit = fitOf(room, added);
    expect(fit).toMatchObject({ atPeak: { fits: atPeak }, brokerDown: { fits: brokerDown } });
    expect(plainText(summariseFit(room, fit, added))).toMatch(words);
  },
);

test.each([
  [{}, 500, /^The cluster cannot carry that much\. .* peaks at 30 MiB\/s in/],
  [{}, 30, /^The cluster cannot carry that much with a broker down/],
  [{}, 15, null],
  [{ busy: 0.6 }, 4, null],
  [{ ids: [1] }, 10, null],
  [{ busy: 0.02, bytesIn: 1000 }, 100, /^Nothing shows that the cluster can carry/],
  [{ busy: 0.02, bytesIn: 1000 }, 6, null],
])('on %j, a limit of %d MiB/s for a client that uses 5 draws %s', (cluster, mib, words) => {
  const remark = remarkOnLimit(roomWith(cluster), { key: PRODUCE, value: mib * MIB }, 5 * MIB);
  expect(remark && plainText(remark)).toEqual(words && expect.stringMatching(words));
});
