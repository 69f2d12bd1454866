import type { TopicOnBroker } from '@/lib/model/history';
import type { TimeRange } from '@/lib/model/time-range';
import { meanOf, reported } from '../series/cell-values';
import { keysById } from '../series/series-keys';
import { summarize } from '../series/summarize';
import type { Sql } from '../sql';

export async function topicSummaries(
  sql: Sql,
  clusterId: number,
  range: TimeRange,
  topic?: string,
): Promise<(TopicOnBroker & { peakBytesInPerSec: number | null })[]> {
  const only = topic === undefined ? undefined : keysById<'topic'>([[topic]]);
  const totals = await summarize(sql, clusterId, 'topic', range, only);
  return totals
    .sort((a, b) => a.source - b.source)
    .map(({ key, source, cell }) => ({
      topic: key[0],
      brokerId: source,
      bytesInPerSec: meanOf(cell(0)),
      bytesOutPerSec: meanOf(cell(1)),
      messagesInPerSec: meanOf(cell(2)),
      batchesPerSec: meanOf(cell(3)),
      peakBytesInPerSec: reported(cell(0).peak),
    }));
}
