import { describe, expect, it } from 'vitest';
import type { NodeSample } from '@/lib/model/samples';
import { createAbsences } from './absences';
import { unreadSample } from './node-tracker';

/** Leaders, partitions short of a replica, and replicas. */
type Broker = [leaders: number, short: number, replicas?: number] | 'silent' | 'unlisted';
const CALM: Broker[] = [
  [10, 0],
  [10, 0],
  [10, 0],
];

function nodeOf(broker: Broker, index: number): NodeSample[] {
  if (broker === 'unlisted') return [];
  const node = unreadSample(index + 1, 'broker', broker === 'silent' ? 'failed' : 'read', 30);
  if (broker === 'silent') return [node];
  const [leaderCount, underReplicatedPartitions, partitionCount = 30] = broker;
  Object.assign(node.signals, { leaderCount, underReplicatedPartitions, partitionCount });
  return [node];
}

/** That of broker 3 after these polls, 30 s apart. */
function absenceAfter(...polls: Broker[][]) {
  const follow = createAbsences();
  const samples = polls.map((brokers, index) =>
    follow(brokers.flatMap(nodeOf), index * 30_000, 30_000),
  );
  return samples.at(-1)?.find(({ nodeId }) => nodeId === 3)?.absence;
}

describe('a broker that gives no metrics', () => {
  const LOST: Broker[] = [[15, 15], [15, 15], 'silent'];

  it.each<[string, Broker[][]]>([
    ['the others have taken over all that it led', [CALM, LOST]],
    ['its target is gone too', [CALM, [[15, 15], [15, 15], 'unlisted']]],
    [
      'the others showed it a poll earlier',
      [
        CALM,
        [
          [15, 15],
          [15, 15],
          [10, 0],
        ],
        LOST,
      ],
    ],
  ])('is surely down if %s', (_, polls) => {
    expect(absenceAfter(...polls)).toMatchObject({ sure: true, leaderless: 0 });
  });

  it.each<[string, Broker[][]]>([
    ['no partition is short', [CALM, [[10, 0], [10, 0], 'silent']]],
    ['it goes on leading while another is behind', [CALM, [[10, 4], [10, 0], 'silent']]],
    ['it was drained and removed', [CALM, [[15, 0], [15, 0], 'unlisted']]],
    [
      'it is back',
      [
        CALM,
        LOST,
        [
          [15, 15],
          [15, 15],
          [0, 0],
        ],
      ],
    ],
  ])('is not down if %s', (_, polls) => {
    expect(absenceAfter(...polls)).toBeUndefined();
  });

  it('is not blamed for what comes long after its exporter failed, until the others lead more', () => {
    const unseen: Broker[] = [[10, 0], [10, 0], 'silent'];
    const before = [unseen, unseen, unseen];
    expect(absenceAfter(...before, [[10, 4], [10, 0], 'silent'])).toBeUndefined();
    expect(absenceAfter(...before, ['silent', [15, 15], 'silent'])).toBeUndefined();
    expect(absenceAfter(...before, LOST)).toMatchObject({ sure: false });
  });

  it.each<[string, Broker]>([
    ['deleted', [10, 10, 20]],
    ['made', [15, 15, 33]],
  ])(
    'stays a blind spot if a topic was %s meanwhile, which can hide an offline one',
    (_, other) => {
      const lost: Broker[] = [other, other, 'silent'];
      expect(absenceAfter(CALM, lost, lost, lost)).toMatchObject({ sure: false, leaderless: 0 });
    },
  );

  it('stays a blind spot if it was never read', () => {
    expect(absenceAfter(LOST, LOST)).toMatchObject({ sure: false });
  });

  it('leaves leaderless what nobody has taken over, once the controller has had time', () => {
    const short: Broker[] = [[14, 14], [14, 14], 'silent'];
    expect(absenceAfter(CALM, short)).toMatchObject({ sure: false, leaderless: 0 });
    expect(absenceAfter(CALM, short, short, short)).toMatchObject({ sure: true, leaderless: 2 });
  });
});
