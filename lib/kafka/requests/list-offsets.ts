import { once } from 'es-toolkit';
import { groupBy } from '@/lib/analysis/group-by';
import { oncePer } from '@/lib/analysis/once-per';
import { partitionName, type PartitionId, type PartitionOffsets } from '@/lib/model/admin-snapshot';
import { offsetDistance } from '@/lib/model/offset-distance';
import { isDenied, refusal } from '../protocol/error-codes';
import type { Sender } from '../protocol/request';
import { Writer } from '../protocol/writer';

const AS_CONSUMER = -1;
const [READ_UNCOMMITTED, READ_COMMITTED] = [0, 1];
const [LATEST, EARLIEST] = [-1, -2];

/** By its place among those asked for. The offset is null where no record is that recent. */
type Found = (place: number, offset: string | null, timestamp: number) => void;

function encodeTimes<T extends PartitionId>(partitions: T[], timeOf: (partition: T) => number) {
  const writer = new Writer();
  writer.structs([...groupBy(partitions, ({ topic }) => topic)], ([topic, own]) => {
    writer.string(topic);
    writer.structs(own, (each) => {
      writer.int32(each.partition);
      writer.int64(timeOf(each));
    });
  });
  return writer.written();
}

/** Kafka mostly answers in the order in which it was asked, so a place is seldom looked up. */
function createPlaceFinder(asked: PartitionId[]) {
  const places = once(() => new Map(asked.map((each, place) => [partitionName(each), place])));
  let next = 0;
  return (topic: string, partition: number): number | undefined => {
    const expected = asked[next];
    if (expected?.partition === partition && expected.topic === topic) return next++;
    const place = places().get(partitionName({ topic, partition }));
    next = (place ?? next) + 1;
    return place;
  };
}

/** A partition whose leader has just moved is left out. */
function ask(
  leader: Sender,
  asked: PartitionId[],
  isolation: number,
  times: Buffer,
  found: Found,
): Promise<void> {
  return leader.send({
    api: 'ListOffsets',
    version: 3,
    write(writer) {
      writer.int32(AS_CONSUMER);
      writer.int8(isolation);
      writer.append(times);
    },
    read(reader) {
      const placeOf = createPlaceFinder(asked);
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
            const place = placeOf(topic, partition);
            if (place !== undefined) found(place, offset, timestamp);
          } else if (isDenied(errorCode)) denial = errorCode;
        }
      }
      if (denial && !answered) throw refusal(denial, 'offsets', 'Describe on topics');
    },
  });
}

/** A leader's partitions are the same list for as long as the metadata holds. */
const timesFor = oncePer((partitions: PartitionId[]) => ({
  earliest: encodeTimes(partitions, () => EARLIEST),
  latest: encodeTimes(partitions, () => LATEST),
}));

/** Start, end and last stable offset, in that order: then none that moves meanwhile looks wrong. */
export async function listOffsets(
  leader: Sender,
  partitions: PartitionId[],
): Promise<PartitionOffsets[]> {
  const { earliest, latest } = timesFor(partitions);
  async function read(isolation: number, times: Buffer) {
    const offsets = new Array<string | null>(partitions.length).fill(null);
    await ask(leader, partitions, isolation, times, (place, offset) => (offsets[place] = offset));
    return offsets;
  }

  const starts = await read(READ_UNCOMMITTED, earliest);
  const ends = await read(READ_UNCOMMITTED, latest);
  const stables = await read(READ_COMMITTED, latest);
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
  const times = encodeTimes(partitions, timeOf);
  await ask(leader, partitions, isolation, times, (place, offset, timestamp) =>
    answers.set(partitions[place] as T, { offset: BigInt(offset ?? -1), timestamp }),
  );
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
