import { groupBy } from '@/lib/analysis/group-by';
import { oncePer } from '@/lib/analysis/once-per';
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
          writer.int32(each.partition);
          writer.int64(timeOf(each));
        });
      });
    },
    read(reader) {
      let [denial, answered] = [0, false];
      reader.int32(); // throttle time
      for (let topicsLeft = reader.count(); topicsLeft > 0; topicsLeft--) {
        const topic = reader.string();
        for (let left = reader.count(); left > 0; left--) {
          const partition = reader.int32();
          const errorCode = reader.int16();
          const timestamp = reader.size();
          const offset = reader.logOffset();
          if (errorCode === 0) {
            answered = true;
            found(topic, partition, offset, timestamp);
          } else if (isDenied(errorCode)) denial = errorCode;
        }
      }
      if (denial && !answered) throw refusal(denial, 'offsets', 'Describe on topics');
    },
  });
}

/** A leader's partitions are the same list for as long as the metadata holds. */
const questionFor = oncePer((partitions: PartitionId[]) => {
  const topics = [...groupBy(partitions, ({ topic }) => topic)];
  const places = new Map(topics.map(([topic]) => [topic, new Map<number, number>()]));
  partitions.forEach(({ topic, partition }, place) => places.get(topic)?.set(partition, place));
  return { topics, places };
});

/** Start, end and last stable offset, in that order: then none that moves meanwhile looks wrong. */
export async function listOffsets(
  leader: Sender,
  partitions: PartitionId[],
): Promise<PartitionOffsets[]> {
  const { topics, places } = questionFor(partitions);
  async function read(isolation: number, time: number) {
    const offsets = new Array<string | null>(partitions.length).fill(null);
    const found: Found = (topic, partition, offset) => {
      const place = places.get(topic)?.get(partition);
      if (place !== undefined) offsets[place] = offset;
    };
    await ask(leader, topics, isolation, () => time, found);
    return offsets;
  }

  const starts = await read(READ_UNCOMMITTED, EARLIEST);
  const ends = await read(READ_UNCOMMITTED, LATEST);
  const stables = await read(READ_COMMITTED, LATEST);
  const rows: PartitionOffsets[] = [];
  partitions.forEach(({ topic, partition }, place) => {
    const [endOffset, stable] = [ends[place], stables[place]];
    if (!endOffset) return;
    const stableOffset = stable && (offsetDistance(stable, endOffset) > 0 ? stable : endOffset);
    rows.push({
      topic,
      partition,
      endOffset,
      startOffset: starts[place] ?? undefined,
      stableOffset: stableOffset ?? undefined,
    });
  });
  return rows;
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
