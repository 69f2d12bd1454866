import { Answer } from '@/app/_components/answer';
import { isShort, type RankedPartition } from '@/lib/analysis/isr/ranking';
import { formatCount } from '@/lib/model/units';

export function DataAtRisk({
  partitions,
  unreplicated,
  seenAtEnd,
  isNarrowed,
}: {
  /** At least the troubled ones. */
  partitions: RankedPartition[];
  unreplicated: number;
  seenAtEnd: boolean;
  /** A filter or the viewer's role leaves partitions out. */
  isNarrowed: boolean;
}) {
  const question = 'Is data at risk, at the end of this range?';
  if (!seenAtEnd) {
    return (
      <Answer
        question={question}
        tone="unknown"
        answer="Cannot tell: ISR members were not being read then."
      >
        The states below are the last that were seen.
      </Answer>
    );
  }
  const short = partitions.filter(isShort);
  const count = (test: (partition: RankedPartition) => boolean) => short.filter(test).length;
  const some = (many: number) => formatCount(many, 'partition is', 'partitions are');
  const neverCopied = unreplicated > 0 && (
    <p>{some(unreplicated)} not replicated at all, and would not survive the loss of a disk.</p>
  );
  const deleted = partitions.filter(({ shortWhenDeleted }) => shortWhenDeleted).length;
  const wasShort = `${formatCount(deleted, 'partition was', 'partitions were')} short of a replica until deleted, during this range.`;
  if (short.length === 0 && deleted > 0) {
    return (
      <Answer question={question} tone="warning" answer={wasShort}>
        <p>No partition that was left at its end was short of one.</p>
        {neverCopied}
      </Answer>
    );
  }
  if (short.length === 0) {
    return (
      <Answer
        question={question}
        tone="good"
        answer={`Every replica${isNarrowed ? ' of these partitions' : ''} is in sync.`}
      >
        {neverCopied}
      </Answer>
    );
  }
  const offline = count(({ condition }) => condition === 'offline');
  const refusing = count(({ condition }) => condition === 'under-min-isr');
  const lastCopy = count(({ condition, isr }) => condition !== 'offline' && isr.length === 1);
  const atMinimum = count(
    ({ condition, isr, minIsr }) =>
      condition === 'under-replicated' && isr.length === minIsr && minIsr > 1,
  );
  const grave = offline + refusing + lastCopy > 0;
  const fewest = short.reduce((least, { isr }) => Math.min(least, isr.length), Infinity);
  return (
    <Answer
      question={question}
      tone={grave ? 'critical' : 'warning'}
      answer={
        grave
          ? `Yes. ${some(short.length)} short of a replica.`
          : `${some(short.length)} short of a replica, with at least ${fewest} copies left.`
      }
    >
      {offline > 0 && <p>{some(offline)} offline: no reads and no writes.</p>}
      {refusing > 0 && <p>{some(refusing)} under min ISR: acks=all writes fail.</p>}
      {lastCopy > 0 && <p>{some(lastCopy)} down to one copy: losing that disk loses data.</p>}
      {atMinimum > 0 && (
        <p>{some(atMinimum)} at min ISR: if one more replica drops out, acks=all writes fail.</p>
      )}
      {deleted > 0 && <p>{wasShort}</p>}
      {neverCopied}
    </Answer>
  );
}
