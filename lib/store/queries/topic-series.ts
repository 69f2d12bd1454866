import type { TimeSeries, TopicLine } from '@/lib/model/history';
import type { TimeRange } from '@/lib/model/time-range';
import { meanOf } from '../series/cell-values';
import { chart } from '../series/chart';
import type { ChartOptions } from '../series/resolution';
import { keysById } from '../series/series-keys';
import type { Sql } from '../sql';

export async function topicSeries(
  sql: Sql,
  clusterId: number,
  range: TimeRange,
  options: ChartOptions & { topic: string },
): Promise<TimeSeries<TopicLine>> {
  const keys = keysById<'topic'>([[options.topic]]);
  const found = await chart(sql, clusterId, 'topic', range, { ...options, keys });
  const lines = found.lines.map(({ source, cells }) => ({
    topic: options.topic,
    brokerId: source,
    bytesInPerSec: cells(0).map(meanOf),
    bytesOutPerSec: cells(1).map(meanOf),
    messagesInPerSec: cells(2).map(meanOf),
    batchesPerSec: cells(3).map(meanOf),
  }));
  return { ...found, lines };
}
