import type { ConsumerGroup } from '@/lib/model/admin-snapshot';
import type { GroupLag } from '@/lib/model/samples';
import { OffsetHistory } from './offset-history';
import { offsetDistance, offsetRate, type Offsets } from './offsets';

interface Position {
  committed: Offsets;
  /** It had no lag and consumed nothing, which has been reported. */
  resting: boolean;
}

function committedByTopic({ committed }: ConsumerGroup, ends: Map<string, Offsets>) {
  const topics = new Map<string, Offsets>();
  for (const { topic, partition, offset } of committed) {
    const offsets: Offsets | undefined = topics.get(topic) ?? ends.get(topic)?.map(() => null);
    if (!offsets || partition >= offsets.length || offset.startsWith('-')) continue;
    offsets[partition] = offset;
    topics.set(topic, offsets);
  }
  return topics;
}

function lagOf(committed: Offsets, ends: Offsets, history: OffsetHistory) {
  // Commits are read after the end offsets, and may be ahead of them.
  const lagRecords = committed.map((offset, partition) => {
    const end = ends[partition];
    return offset === null || end == null ? null : Math.max(0, offsetDistance(offset, end));
  });
  const lagSeconds = lagRecords.map(
    (lag, partition) => lag && history.ageSeconds(partition, Number(committed[partition])),
  );
  return { lagRecords, lagSeconds };
}

/** A group is reported while it lags or consumes, and once more when it has come to rest. */
export function createGroupLag() {
  let positions = new Map<string, Position>();
  let histories = new Map<string, OffsetHistory>();

  return (
    groups: ConsumerGroup[],
    ends: Map<string, Offsets>,
    nowSeconds: number,
    passedSeconds: number,
  ): GroupLag[] => {
    const earlier = { positions, histories };
    positions = new Map();
    histories = new Map();
    for (const [topic, offsets] of ends) {
      const history = earlier.histories.get(topic) ?? new OffsetHistory();
      history.add(
        nowSeconds,
        new Float64Array(offsets.map((end) => (end === null ? NaN : Number(end)))),
      );
      histories.set(topic, history);
    }

    const rows: GroupLag[] = [];
    for (const group of groups) {
      for (const [topic, committed] of committedByTopic(group, ends)) {
        const key = `${topic} ${group.groupId}`;
        const past = earlier.positions.get(key);
        const lag = lagOf(
          committed,
          ends.get(topic) ?? [],
          histories.get(topic) ?? new OffsetHistory(),
        );
        const consumedPerSec = committed.map((offset, partition) =>
          offsetRate(past?.committed[partition], offset, passedSeconds),
        );
        const resting = committed.every(
          (offset, i) => offset === null || (lag.lagRecords[i] === 0 && consumedPerSec[i] === 0),
        );
        positions.set(key, { committed, resting });
        if (!resting || !past?.resting)
          rows.push({ groupId: group.groupId, topic, ...lag, consumedPerSec });
      }
    }
    return rows;
  };
}
