import type { PollBatch } from '@/lib/model/poll-batch';
import { FrameBuilder, SLOTS_PER_FRAME } from '../series/frame-format';
import { KINDS } from '../series/kinds';
import { DAYS, partitionEnd, POLLS } from '../series/tiers';
import { writeFrames, writeLists, type NewFrame, type SeriesList } from '../series/write-frames';
import type { Sql } from '../sql';
import { Layout, type Additions, type NewSeries } from './layout';
import { pollSeries, type Readings } from './poll-series';
import { inStatements } from './put-rows';

const isNotNull = (value: number | null) => value !== null;

function framesOf(
  { kind: name, source, seconds, readings }: Readings,
  layout: Layout,
  additions: Additions,
) {
  const kind = KINDS[name];
  const seats = layout.seat(
    readings.map(({ key }) => key),
    additions,
  );
  const frames: (NewFrame | undefined)[] = layout.lists.map(() => undefined);
  let index = 0;
  for (const { values, throttleMs } of readings) {
    const seat = seats[index++] as number;
    const frameIndex = (seat / SLOTS_PER_FRAME) | 0;
    const isMeasured = values.some(isNotNull);
    if (!isMeasured && typeof throttleMs !== 'number') continue;

    let frame = frames[frameIndex];
    if (!frame) {
      const list = layout.lists[frameIndex] as SeriesList;
      const builder = new FrameBuilder(kind.polls, list.ids.length * kind.fields);
      frames[frameIndex] = frame = { kind, source, seconds, list, builder };
    }
    const slot = (seat - frameIndex * SLOTS_PER_FRAME) * kind.fields;
    for (let field = 0; field < values.length; field++) {
      frame.builder.set(slot + field, values[field] ?? null);
    }
    if (throttleMs === undefined || (throttleMs === 0 && isMeasured)) continue;
    const peakThrottleMs = throttleMs !== null && Number.isFinite(throttleMs) ? throttleMs : NaN;
    const throttledSeconds = peakThrottleMs > 0 ? seconds : 0;
    frame.builder.except({ slot, seconds, peakThrottleMs, throttledSeconds });
  }
  return frames.filter((frame) => frame !== undefined);
}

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

/** `layouts` must be fresh for each table partition, so that its lists and series are kept for it. */
export function packSamples(batch: PollBatch, layouts: Map<string, Layout>, additions: Additions) {
  const frames: NewFrame[] = [];
  for (const readings of pollSeries(batch)) {
    if (readings.readings.length === 0) continue;
    const name = `${readings.kind} ${readings.source}`;
    const layout = layouts.get(name) ?? new Layout(KINDS[readings.kind]);
    layouts.set(name, layout);
    frames.push(...framesOf(readings, layout, additions));
  }
  return frames;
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
