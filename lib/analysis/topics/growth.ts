import type { Advice } from '@/lib/model/finding';
import { InputError } from '@/lib/model/input-error';
import { kafkaTool } from '@/lib/text/kafka-command';
import { shellQuote } from '@/lib/text/shell-quote';
import { formatShare } from '@/lib/model/units';
import { canBePasted } from '../quotas/as-code/shell';

const greatestCommonDivisor = (a: number, b: number): number =>
  b === 0 ? a : greatestCommonDivisor(b, a % b);

/** A key goes to its hash modulo the count, and the two remainders agree for gcd / after of all hashes. */
export const movedKeyShare = (before: number, after: number): number =>
  1 - greatestCommonDivisor(before, after) / after;

export const ORDER_WARNING =
  'A key that moves has older records in one partition and newer ones in another, so a consumer may read the newer first. Records without a key are not affected.';

export interface GrowthPlan {
  before: number;
  after: number;
  movedKeyShare: number;
  /** A count at least as large that moves fewer keys, where there is one. */
  gentler: { partitions: number; movedKeyShare: number } | null;
  summary: string;
  steps: Advice[];
}

interface GrowthQuestion {
  topic: string;
  before: number;
  after: number;
  bootstrap: string | null;
  groupIds: string[];
  compacted: boolean;
}

function safeSteps({ topic, after, bootstrap, groupIds, compacted }: GrowthQuestion): Advice[] {
  const canBeNamed = groupIds.length > 0 && groupIds.every(canBePasted);
  const groups = canBeNamed
    ? groupIds.map((id) => `--group ${shellQuote(id)}`).join(' ')
    : '--all-groups';
  // The tool reads the name as a regular expression.
  const onlyThisTopic = shellQuote(topic.replaceAll('.', '\\.'));
  const compaction =
    'This topic is compacted. The old value of a key that moves stays in its old partition, where no later record replaces or deletes it: copy the data to a new topic instead.';
  return [
    ...(compacted ? [{ text: compaction }] : []),
    { text: 'Stop the producers.' },
    {
      text: 'Wait until the lag of every group is zero.',
      command: `${kafkaTool('kafka-consumer-groups', bootstrap)} --describe ${groups}`,
    },
    {
      text: 'Add the partitions. This cannot be undone.',
      command: `${kafkaTool('kafka-topics', bootstrap)} --alter --topic ${onlyThisTopic} --partitions ${after}`,
    },
    {
      text: 'Restart the consumers, then the producers. A consumer with auto.offset.reset=latest skips what reaches a new partition before it does.',
    },
  ];
}

export function planGrowth(question: GrowthQuestion): GrowthPlan {
  const { topic, before, after } = question;
  if (after <= before) {
    throw new InputError(
      'bad-partitions',
      `Topic “${topic}” has ${before} partitions and Kafka cannot remove any: plan for more than ${before}.`,
    );
  }
  const share = movedKeyShare(before, after);
  const multiple = Math.ceil(after / before) * before;
  const multipleShare = movedKeyShare(before, multiple);
  return {
    before,
    after,
    movedKeyShare: share,
    gentler: multipleShare < share ? { partitions: multiple, movedKeyShare: multipleShare } : null,
    summary: `Going from ${before} to ${after} partitions moves about ${formatShare(share)} of the keys under default partitioning.`,
    steps: safeSteps(question),
  };
}
