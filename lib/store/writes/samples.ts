import type { PollBatch } from '@/lib/model/poll-batch';
import { DAYS, partitionEnd, POLLS } from '../series/tiers';
import { writeFrames, writeLists } from '../series/write-frames';
import type { Sql } from '../sql';
import type { Additions, Layout, NewSeries } from './layout';
import { packSamples } from './pack-frames';
import { inStatements } from './put-rows';

export async function writeSeries(sql: Sql, clusterId: number, at: number, added: NewSeries[]) {
  for (const series of inStatements(added))
    await sql.run(
      `INSERT INTO series (cluster_id, used_until, kind, id, key)
     SELECT $1, $2, * FROM unnest($3::smallint[], $4::bigint[], $5::text[])
     ON CONFLICT (cluster_id, kind, id) DO UPDATE SET used_until = excluded.used_until
       WHERE series.used_until < excluded.used_until`,
      [
        clusterId,
        // As long as the last frame that can come of this poll.
        partitionEnd(DAYS, at),
        series.map(({ kind }) => kind.code),
        series.map(({ id }) => id),
        series.map(({ key }) => key),
      ],
      'write-series',
    );
}

export async function writeSamples(
  sql: Sql,
  clusterId: number,
  batch: PollBatch,
  layouts: Map<string, Layout>,
): Promise<void> {
  const additions: Additions = { series: new Map(), lists: [] };
  const frames = packSamples(batch, layouts, additions);
  const place = { clusterId, tier: POLLS, at: batch.at };
  await writeSeries(sql, clusterId, batch.at, [...additions.series.values()]);
  await writeLists(sql, place, additions.lists);
  await writeFrames(sql, place, frames);
}
