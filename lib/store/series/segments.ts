import type { TimeRange } from '@/lib/model/time-range';
import type { Sql } from '../sql';
import { ALL_TIERS, ceilTo, finer, floorTo, POLLS, TIERS, type Tier } from './tiers';

/** The frames of a tier from `from` up to, but not including, `before`. */
export interface Segment {
  tier: Tier;
  from: number;
  before: number;
}

export interface TierState {
  /** By tier: frames before this time are gone. */
  horizons: number[];
  pending: { tier: Tier; at: number }[];
}

export async function loadTierState(sql: Sql, clusterId: number): Promise<TierState> {
  const rows = await sql.rows<{ tier: Tier; at: number; pending: boolean }>(
    `SELECT tier, at, true AS pending FROM pending_folds WHERE cluster_id = $1
     UNION ALL SELECT tier, expired_before, false FROM tier_horizons WHERE cluster_id = $1
     ORDER BY at`,
    [clusterId],
  );
  return {
    horizons: ALL_TIERS.map((tier) => rows.find((r) => !r.pending && r.tier === tier)?.at ?? 0),
    pending: rows.filter((row) => row.pending),
  };
}

/**
 * Covers a range exactly once with as few frames as it can: whole periods from `coarsest`, and the
 * edges and whatever is not yet folded from finer tiers. Where those have expired, an edge grows to
 * the whole period.
 */
export function planSegments(range: TimeRange, coarsest: Tier, state: TierState): Segment[] {
  const first = Math.ceil(range.from);

  function cover(tier: Tier, from: number, before: number): Segment[] {
    if (from >= before) return [];
    if (tier === POLLS) return [{ tier, from, before }];
    const { periodMs } = TIERS[tier];
    const below = finer(tier);
    const horizon = Math.min(...state.horizons.slice(0, tier));
    const start = from < horizon ? floorTo(from, periodMs) : ceilTo(from, periodMs);
    // A range that ends on a period's first millisecond does not take in that whole period.
    const grownEnd = ceilTo(from === first ? Math.max(before - 1, from + 1) : before - 1, periodMs);
    const end = before <= horizon ? grownEnd : floorTo(before, periodMs);
    if (start >= end) return before <= horizon ? [] : cover(below, from, before);

    const segments = cover(below, from, start);
    let next = start;
    for (const pending of state.pending) {
      const period = floorTo(pending.at, periodMs);
      if (pending.tier > tier || period < Math.max(next, horizon) || period >= end) continue;
      segments.push(
        { tier, from: next, before: period },
        ...cover(below, period, period + periodMs),
      );
      next = period + periodMs;
    }
    segments.push({ tier, from: next, before: end });
    return before <= horizon ? segments : [...segments, ...cover(below, end, before)];
  }
  return joinNeighbours(cover(coarsest, first, Math.floor(range.to) + 1));
}

function joinNeighbours(segments: Segment[]): Segment[] {
  const joined: Segment[] = [];
  for (const segment of segments.filter(({ from, before }) => from < before)) {
    const last = joined.at(-1);
    if (last?.tier === segment.tier && last.before === segment.from) last.before = segment.before;
    else joined.push({ ...segment });
  }
  return joined;
}
