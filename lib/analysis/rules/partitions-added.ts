import type { Condition } from '@/lib/model/finding';
import { formatName } from '@/lib/model/names';
import type { TopicGrowth } from '@/lib/model/samples';
import { capitalised, formatShare } from '@/lib/model/units';
import { movedKeyShare, ORDER_WARNING } from '../topics/growth';
import type { Rule } from './rule';

const kind = 'partitions-added';

function condition({ topic, before, after }: TopicGrowth): Condition {
  const moved = formatShare(movedKeyShare(before, after));
  const summary = `${capitalised(formatName('topic', topic))} grew from ${before} to ${after} partitions, which moved about ${moved} of its keys and broke their order.`;
  return {
    kind,
    key: `${kind}:${topic}:${after}`,
    severity: 'info',
    subject: { topic },
    reach: { brokers: [], topics: [topic] },
    summary,
    pastSummary: summary,
    evidence: [
      { label: 'Partitions', observed: `${after}, up from ${before}`, source: 'Metadata request' },
      { label: 'Keys that moved', observed: `about ${moved}, under default partitioning` },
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
}

/** An event, so it holds for the one poll that saw it. */
export const partitionsAdded: Rule = ({ topicGrowth, gaps }) => ({
  conditions: topicGrowth.map(condition),
  made: gaps.metadata ? [] : [{ kind, brokers: [] }],
  blindSpots: [],
  releases: (finding) => finding.kind === kind,
});
