import { z } from 'zod';
import { movedKeyShare, ORDER_WARNING } from '@/lib/analysis/topics/growth';
import { named } from '@/lib/text/named';
import { capital, quantity, say } from '@/lib/text/words';
import { ADVISORY, defineCause } from './cause';

declare module '@/lib/model/finding' {
  interface CauseThresholds {
    'partitions-added': never;
  }
}

const schema = z.object({ topic: z.string(), before: z.number(), after: z.number() });

export const partitionsAdded = defineCause({
  ...ADVISORY,
  kind: 'partitions-added',
  title: 'Partitions added',
  thresholds: {},
  facts: { version: 1, schema },
  // An event, so it holds for the one poll that saw it.
  judge:
    () =>
    ({ topicGrowth, gaps }) => ({
      conditions: topicGrowth.map(({ topic, before, after }) => ({
        key: `${topic}:${after}`,
        severity: 'info' as const,
        subject: { topic },
        reach: { brokers: [], topics: [topic] },
        facts: { topic, before, after },
      })),
      checked: gaps.metadata ? [] : 'cluster',
      blindSpots: [],
      wasChecked: () => true,
    }),
  settings: () => null,
  words({ topic, before, after }) {
    const moved = quantity(movedKeyShare(before, after), 'share');
    return {
      summary: say`${capital(named.topic(topic))} grew from ${before} to ${after} partitions, which moved about ${moved} of its keys and broke their order.`,
      evidence: [
        {
          label: 'Partitions',
          observed: `${after}, up from ${before}`,
          source: 'Metadata request',
        },
        { label: 'Keys that moved', observed: say`about ${moved}, under default partitioning` },
      ],
      advice: [
        { text: ORDER_WARNING },
        {
          text: 'If order per key matters, check what the consumers read until they had drained the old partitions.',
        },
        {
          text: 'Next time, stop the producers, let the lag reach zero, add the partitions, and then restart.',
        },
      ],
    };
  },
  action: 'If order per key matters, check what the consumers read meanwhile.',
  brief: ({ before, after }) => ({
    figure: `From ${before} to ${after} partitions`,
    outlasts: true,
  }),
});
