import type { PollBatch } from '@/lib/model/poll-batch';
import { DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS } from '@/lib/model/time-range';
import type { Database } from '@/lib/store/database';
import { importPolls } from '@/lib/store/past/import-polls';
import { importHistory } from '@/lib/store/writes/import-history';
import { LOG_DIRECTORY } from '../demo-cluster';
import { judgementOf, marksOf } from './simulated-events';
import { createNodeSimulator, type Stage } from './simulated-nodes';
import { createOffsetSimulator } from './simulated-offsets';
import type { Story } from './story';

/** Each stretch is as fine as the charts of the ranges that reach back to it. */
const POLLED_MS = 50 * MINUTE_MS;
const DETAILED_MS = 2 * DAY_MS;
const POLL_MS = 20 * SECOND_MS;

function stageOf(opening: PollBatch, calm: PollBatch[]): Stage {
  const quotas = opening.quotaChanges.flatMap(({ entity, key, after }) =>
    after === null ? [] : { entity, key, value: after },
  );
  return { calm, quotas, partitions: opening.changedPartitions };
}

/**
 * Stores the story's weeks, right up to the polls that are played. `opening` is the first of those,
 * which finds the brokers, topics and quotas, and `calm` are some that follow it.
 */
export async function simulatePast(
  database: Database,
  clusterId: number,
  { story, opening, calm }: { story: Story; opening: PollBatch; calm: PollBatch[] },
): Promise<void> {
  const end = Math.floor((story.to - POLLED_MS) / HOUR_MS) * HOUR_MS;
  const fiveMinutesFrom = end - DETAILED_MS;
  const nodesAt = createNodeSimulator(stageOf(opening, calm), story);
  const offsetsAt = createOffsetSimulator(calm, story);
  function pollAt(at: number, spanMs: number): PollBatch {
    const seconds = spanMs / SECOND_MS;
    const nodes = nodesAt(at, seconds);
    const volumes = nodes.flatMap(({ nodeId, signals: { diskUsedBytes, diskTotalBytes } }) =>
      diskUsedBytes === null || diskTotalBytes === null
        ? []
        : {
            brokerId: nodeId,
            path: LOG_DIRECTORY,
            usedBytes: diskUsedBytes,
            totalBytes: diskTotalBytes,
          },
    );
    const volumeRound = { seconds, volumes, contents: null };
    return { ...opening, at, nodes, offsets: offsetsAt(at, seconds), volumeRound };
  }

  const [folded, polled]: [PollBatch[], PollBatch[]] = [[], []];
  for (let at = story.from, stepMs = 0; at < end; at += stepMs) {
    stepMs = (at < fiveMinutesFrom ? 30 : 5) * MINUTE_MS;
    folded.push(pollAt(at, stepMs));
  }
  for (let at = story.to; at >= end; at -= POLL_MS) polled.unshift(pollAt(at, POLL_MS));
  await importHistory(database, clusterId, { polls: folded, fiveMinutesFrom, end });

  const at = story.from;
  await database.writer.writePoll(clusterId, {
    ...pollAt(at, opening.intervalMs),
    offsets: null,
    quotaChanges: opening.quotaChanges.map((change) => ({ ...change, at })),
    configChanges: opening.configChanges.map((change) => ({ ...change, at })),
    groupRound: opening.groupRound && { ...opening.groupRound, holdsUntil: story.to + MINUTE_MS },
    marks: marksOf(story),
    judgement: judgementOf(story, opening.intervalMs),
  });
  await importPolls(database, clusterId, polled);
}
