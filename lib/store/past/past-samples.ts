import { uniq } from 'es-toolkit';
import type { Judgement } from '@/lib/model/finding';
import type { PollBatch } from '@/lib/model/poll-batch';
import type { Mark } from '@/lib/model/samples';
import { HOUR_MS } from '@/lib/model/time-range';
import type { NodeState } from '../queries/node-states';
import { FIVE_MINUTES, floorTo, partitionEnd, POLLS, TIERS } from '../series/tiers';
import { writeFrames, writeLists, type NewFrame } from '../series/write-frames';
import type { Sql } from '../sql';
import { writeJudgement } from '../writes/judgement';
import type { Additions, Layout } from '../writes/layout';
import { packSamples } from '../writes/pack-frames';
import { putRows } from '../writes/put-rows';
import { writeSeries } from '../writes/samples';
import { nodeStatesOf } from '../writes/write-poll';

interface States {
  at: number;
  document: string;
}

/** With fewer, the next five minutes of the same hour join them, as a transaction has its cost. */
const ENOUGH_FRAMES = 500;

/** The polls of whole five minutes, packed. They are written together, so a fold sees all or none. */
export interface PastPeriod {
  from: number;
  to: number;
  times: number[];
  frames: NewFrame[];
  additions: Additions;
  states: States[];
  marks: Mark[];
  measurements: Judgement['measurements'];
}

/** Packs polls as they come, as a large cluster's are too big to keep. */
export function createPeriodPacker() {
  const { periodMs } = TIERS[FIVE_MINUTES];
  let layouts = { end: 0, bySource: new Map<string, Layout>() };
  let period: PastPeriod | null = null;

  function take(): PastPeriod | null {
    const taken = period;
    period = null;
    return taken;
  }

  return {
    take,
    /** Gives the period before, if this poll is the first of another. */
    add(batch: PollBatch, measurements: Judgement['measurements']): PastPeriod | null {
      const { at } = batch;
      const from = floorTo(at, periodMs);
      const joins =
        period &&
        (at < period.to ||
          (period.frames.length < ENOUGH_FRAMES && floorTo(at, HOUR_MS) <= period.from));
      const full = joins ? null : take();
      const end = partitionEnd(POLLS, at);
      if (end !== layouts.end) layouts = { end, bySource: new Map() };
      period ??= {
        ...{ from, to: from, times: [], frames: [], states: [], marks: [], measurements: [] },
        additions: { series: new Map(), lists: [] },
      };
      period.to = from + periodMs;
      period.times.push(at);
      for (const frame of packSamples(batch, layouts.bySource, period.additions))
        period.frames.push({ ...frame, at });
      const document = JSON.stringify(nodeStatesOf(batch));
      if (document !== period.states.at(-1)?.document) period.states.push({ at, document });
      period.marks.push(...batch.marks);
      period.measurements.push(...measurements);
      return full;
    },
  };
}

/** Only changes are stored. Under live polls, a broker that Kafka said was away stays so. */
async function writeStates(sql: Sql, clusterId: number, period: PastPeriod, isUnderLive: boolean) {
  const [first, last] = [period.times[0] ?? 0, period.times.at(-1) ?? 0];
  const stored = await sql.rows<States>(
    `SELECT at, document FROM node_states WHERE cluster_id = $1 AND at <= $3 AND at >= (
       SELECT coalesce(max(at), 0) FROM node_states WHERE cluster_id = $1 AND at <= $2) ORDER BY at`,
    [clusterId, first, last],
  );
  const rowAt = (rows: States[], at: number) => rows.findLast((row) => row.at <= at);
  const nodesAt = (rows: States[], at: number) =>
    JSON.parse(rowAt(rows, at)?.document ?? '[]') as NodeState[];
  const times = uniq([...period.states, ...stored].map(({ at }) => Math.max(at, first)));
  const rows = times.map((at) => {
    const away = isUnderLive ? nodesAt(stored, at).filter(({ up }) => up === false) : [];
    const nodes = nodesAt(period.states, at).filter(({ id }) => !away.some((one) => one.id === id));
    return { at, document: JSON.stringify([...nodes, ...away].sort((a, b) => a.id - b.id)) };
  });
  const changes = rows.filter(({ at, document }) => at > first || document !== stored[0]?.document);
  await putRows(sql, 'node_states', clusterId, changes, ['at']);
}

/** The table partition must exist. Nothing that stands for the present is touched. */
export async function writePeriod(
  sql: Sql,
  clusterId: number,
  period: PastPeriod,
  isUnderLive: boolean,
): Promise<void> {
  const { from, times, frames, additions, marks, measurements } = period;
  // Expiry takes this lock too, and from here on finds the fold that holds it back.
  await sql.run('LOCK TABLE ONLY frames IN ROW EXCLUSIVE MODE');
  await sql.run(
    `INSERT INTO pending_folds (cluster_id, tier, at) SELECT $1, ${FIVE_MINUTES}, unnest($2::bigint[])
     ON CONFLICT (cluster_id, tier, at) DO UPDATE SET at = excluded.at`,
    [clusterId, uniq(times.map((at) => floorTo(at, TIERS[FIVE_MINUTES].periodMs)))],
  );
  await writeSeries(sql, clusterId, from, [...additions.series.values()]);
  // All of them, as those of an earlier period may have expired by now.
  const place = { clusterId, tier: POLLS, at: from };
  await writeLists(
    sql,
    place,
    frames.map(({ list }) => list),
  );
  await writeFrames(sql, place, frames);
  await writeStates(sql, clusterId, period, isUnderLive);
  const timed = marks.map((mark) => ({ at: mark.at, document: JSON.stringify(mark) }));
  await putRows(sql, 'marks', clusterId, timed);
  await writeJudgement(sql, clusterId, { findings: [], incidents: [], measurements, coverage: [] });
  await sql.run('UPDATE clusters SET first_poll_at = $2 WHERE id = $1 AND first_poll_at > $2', [
    clusterId,
    times[0],
  ]);
}
