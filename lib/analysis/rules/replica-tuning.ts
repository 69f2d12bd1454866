import type { Advice } from '@/lib/model/finding';
import type { RuleContext } from './rule';
import { settingWithValue } from './wording';

/** The lag limit is the leader's setting; the fetchers are the follower's. */
export const replicaTuningAdvice = (
  context: RuleContext,
  { leader, follower }: { leader: number; follower: number },
): Advice[] => [
  {
    text: `Raising ${settingWithValue(context, leader, 'replica.lag.time.max.ms')} keeps a lagging follower in the ISR for longer. The cost: acks=all writes wait that much longer for a stuck one.`,
  },
  {
    text: `Raising ${settingWithValue(context, follower, 'num.replica.fetchers')} lets a follower copy more partitions at once. The cost: more connections, CPU and heap, and no gain if the link or the disk is full.`,
  },
];
