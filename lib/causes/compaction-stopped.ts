import { z } from 'zod';
import { formatCount } from '@/lib/model/units';
import { named } from '@/lib/text/named';
import { say, verb } from '@/lib/text/words';
import { defineCause, WARNING } from './cause';
import { eachBroker, whyMissing } from './shared/each-broker';
import { figure, figureLine, sourceOf } from './shared/evidence';

declare module '@/lib/model/finding' {
  interface CauseThresholds {
    'compaction-stopped': never;
  }
}

const schema = z.object({ broker: z.number(), partitions: figure, deadThreads: figure });

export const compactionStopped = defineCause({
  ...WARNING,
  kind: 'compaction-stopped',
  title: 'Compaction stopped',
  confirmed: 'as-info',
  thresholds: {},
  charts: { signals: ['uncleanablePartitions', 'deadCleanerThreads'], isr: false },
  facts: { version: 1, schema },
  judge: eachBroker<z.infer<typeof schema>>(
    {
      of: 'log compaction',
      whyBlind(broker) {
        const { uncleanablePartitions, deadCleanerThreads } = broker.now.signals;
        const figures = [uncleanablePartitions, deadCleanerThreads];
        return figures.includes(null) && !figures.some(Boolean)
          ? whyMissing(broker, 'the log cleaner')
          : null;
      },
    },
    ({ id, now }) => {
      const { uncleanablePartitions: partitions, deadCleanerThreads: deadThreads } = now.signals;
      if (!partitions && !deadThreads) return null;
      return { delayMs: null, facts: { broker: id, partitions, deadThreads } };
    },
  ),
  words: ({ broker, partitions, deadThreads }) => ({
    summary: partitions
      ? say`The log cleaner of ${named.broker(broker)} ${verb('has', 'had')} given up compacting ${formatCount(partitions, 'partition')} after an error.`
      : say`The log cleaner of ${named.broker(broker)} ${verb('has', 'had')} lost ${formatCount(deadThreads ?? 0, 'thread')}.`,
    evidence: [
      ...figureLine('Partitions given up', partitions, 'count', {
        source: sourceOf('uncleanablePartitions'),
      }),
      ...figureLine('Dead cleaner threads', deadThreads, 'count', {
        source: sourceOf('deadCleanerThreads'),
      }),
    ],
    advice: [
      {
        text: 'A log that is not compacted keeps growing. If it belongs to __consumer_offsets, its groups wait for all of it to be read whenever their coordinator moves.',
      },
      {
        text: say`The metrics do not name the partitions. Search log-cleaner.log on ${named.broker(broker)} for “uncleanable”, or for the error that ended the thread. Remove that cause, such as a damaged segment, and restart the broker: it does not try again before.`,
      },
    ],
  }),
  passed: { words: say`The log cleaner ${verb('has', 'had')} given up nothing`, beliedBy: [] },
  forTeam: () => ({
    seen: 'Reading a compacted topic from its start may take longer.',
    change: null,
  }),
  action: 'Find the error in log-cleaner.log, remove its cause and restart the broker.',
  brief: ({ partitions, deadThreads }) => ({
    figure: partitions
      ? `${formatCount(partitions, 'partition')} no longer compacted`
      : `${formatCount(deadThreads ?? 0, 'cleaner thread')} lost`,
  }),
});
