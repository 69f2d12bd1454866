import { groupBy } from '@/lib/analysis/group-by';
import type { PartitionId, PartitionOffsets } from '@/lib/model/admin-snapshot';
import { offsetDistance } from '@/lib/model/offset-distance';
import { isDenied, refusal } from '../protocol/error-codes';
import type { Sender } from '../protocol/request';

const AS_CONSUMER = -1;
const [READ_UNCOMMITTED, READ_COMMITTED] = [0, 1];
const [LATEST, EARLIEST] = [-1, -2];

/** The offset is null where no record is that recent. */
type Found = (topic: string, partition: number, offset: string | null, timestamp: number) => void;

/** A partition whose leader has just moved is left out. */
function ask<T extends PartitionId>(
  leader: Sender,
  topics: [string, T[]][],
  isolation: number,
  timeOf: (partition: T) => number,
  found: Found,
): Promise<void> {
  return leader.send({
    api: 'ListOffsets',
    version: 3,
    write(writer) {
      writer.int32(AS_CONSUMER);
      writer.int8(isolation);
      writer.structs(topics, ([topic, partitions]) => {
        writer.string(topic);
        writer.structs(partitions, (each) => {
          const time = timeOf(each);
          writer.int32(each.partition);
          writer.int32(Math.floor(time / 2 ** 32)); // in halves, which is far cheaper
          writer.int32(time | 0);
        });
      });
    },
    read(reader) {
      let [denial, answered] = [0, false];
      reader.int32(); // throttle time
      reader.structs(() => {
        const topic = reader.string();
        reader.structs(() => {
          const partition = reader.int32();
          const errorCode = reader.int16();
          const timestamp = reader.size();
          const offset = reader.logOffset();
          if (isDenied(errorCode)) denial = errorCode;
          if (errorCode) return;
          answered = true;
          found(topic, partition, offset, timestamp);
        });
      });
      if (denial && !answered) throw refusal(denial, 'offsets', 'Describe on topics');
    },
  });
}

/** Start, end and last stable offset, in that order: then none that moves meanwhile looks wrong. */
export async function listOffsets(
  leader: Sender,
  partitions: PartitionId[],
): Promise<PartitionOffsets[]> {
  const topics = [...groupBy(partitions, ({ topic }) => topic)];
  const starts = new Map(topics.map(([topic]) => [topic, [] as string[]]));
  const rows = new Map(topics.map(([topic]) => [topic, [] as PartitionOffsets[]]));
  const offsets: PartitionOffsets[] = [];
  const read = (isolation: number, time: number, found: Found) =>
    ask(leader, topics, isolation, () => time, found);

  await read(READ_UNCOMMITTED, EARLIEST, (topic, partition, offset) => {
    const own = starts.get(topic);
    if (own && offset !== null) own[partition] = offset;
  });
  await read(READ_UNCOMMITTED, LATEST, (topic, partition, offset) => {
    const own = rows.get(topic);
    if (!own || offset === null) return;
    const startOffset = starts.get(topic)?.[partition];
    const row = { topic, partition, endOffset: offset, startOffset, stableOffset: undefined };
    offsets.push((own[partition] = row));
  });
  await read(READ_COMMITTED, LATEST, (topic, partition, offset) => {
    const row = rows.get(topic)?.[partition];
    if (!row || offset === null) return;
    row.stableOffset = offsetDistance(offset, row.endOffset) > 0 ? offset : row.endOffset;
  });
  return offsets;
}

export interface TimedOffset {
  /** -1 where no record is that recent. */
  offset: bigint;
  timestamp: number;
}

async function askEach<T extends PartitionId>(
  leader: Sender,
  partitions: T[],
  isolation: number,
  timeOf: (partition: T) => number,
): Promise<Map<T, TimedOffset>> {
  const answers = new Map<T, TimedOffset>();
  if (partitions.length === 0) return answers;
  const topics = groupBy(partitions, ({ topic }) => topic);
  await ask(leader, [...topics], isolation, timeOf, (topic, partition, offset, timestamp) => {
    const asked = topics.get(topic)?.find((each) => each.partition === partition);
    if (asked) answers.set(asked, { offset: BigInt(offset ?? -1), timestamp });
  });
  return answers;
}

/** The first record of each with that timestamp or a later one. Name a partition only once. */
export const offsetsForTimes = <T extends PartitionId>(
  leader: Sender,
  partitions: T[],
  timeOf: (partition: T) => number,
) => askEach(leader, partitions, READ_UNCOMMITTED, (each) => Math.max(0, timeOf(each)));

export const lastStableOffsets = <T extends PartitionId>(leader: Sender, partitions: T[]) =>
  askEach(leader, partitions, READ_COMMITTED, () => LATEST);
