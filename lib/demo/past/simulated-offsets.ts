import type { PollBatch } from '@/lib/model/poll-batch';
import { createNoise } from '../noise';
import { bytesPerSecOf, FLOWS, type Story } from './story';

/** The partitions' rates and the groups' lag of a calm round, at the traffic of another time. */
export function createOffsetSimulator(calm: PollBatch[], story: Story) {
  const noise = createNoise('offsets');
  const rounds = calm.flatMap(({ at, offsets }) => (offsets ? { at, ...offsets } : []));
  return (at: number, seconds: number): PollBatch['offsets'] => {
    const round = noise.pick(rounds);
    function scaled(topic: string, values: (number | null)[]) {
      const flow = FLOWS.find((each) => each.topic === topic);
      const gain = flow ? bytesPerSecOf(flow, at, story) / bytesPerSecOf(flow, round.at, story) : 1;
      return values.map((value) => value && value * gain);
    }
    return {
      seconds,
      partitionRates: round.partitionRates.map(({ topic, recordsPerSec }) => ({
        topic,
        seconds,
        recordsPerSec: scaled(topic, recordsPerSec),
      })),
      groupLag: round.groupLag.map((lag) => ({
        ...lag,
        lagRecords: scaled(lag.topic, lag.lagRecords).map((count) => count && Math.round(count)),
        consumedPerSec: scaled(lag.topic, lag.consumedPerSec),
      })),
    };
  };
}
