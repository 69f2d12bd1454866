import type { PeakLag } from '@/lib/model/history';
import { POSITION_STATES } from '@/lib/model/log-position';
import type { GroupLag } from '@/lib/model/samples';
import type { TimeRange } from '@/lib/model/time-range';
import { meanOf, reported } from '../series/cell-values';
import { KINDS, LAG_PARTITIONS } from '../series/kinds';
import { loadTierState } from '../series/segments';
import { findKeys } from '../series/series-keys';
import { summarize } from '../series/summarize';
import { POLLS } from '../series/tiers';
import type { Sql } from '../sql';
import { AT_IN_RANGE, rangeValues } from './in-range';

const COLUMNS = ['lagRecords', 'lagSeconds', 'consumedPerSec'] as const;

/** A topic's name holds no space. */
const nameOf = (topic: string, groupId: string) => `${topic} ${groupId}`;

/** The last round of offsets that had been stored by some time. */
export interface OffsetsRound {
  /** The poll that it came with. */
  at: number;
  readAt: number;
  /** The last poll by that time, and its interval. */
  polledAt: number;
  intervalMs: number;
  /** A later round got no offsets from any broker. */
  failedSince: boolean;
}

/** `expired` where the polls of that time are gone, and null where none had read offsets. */
export async function offsetsRound(
  sql: Sql,
  clusterId: number,
  by: number,
): Promise<OffsetsRound | 'expired' | null> {
  const polls = 'FROM polls WHERE cluster_id = $1 AND at <= $2';
  const [round] = await sql.rows<OffsetsRound>(
    `SELECT round.at,
       coalesce((SELECT offsets_read_at ${polls} AND at = round.at), round.at) AS "readAt",
       coalesce((SELECT max(at) ${polls}), round.at) AS "polledAt",
       (SELECT interval_ms FROM coverage WHERE cluster_id = $1 AND since <= $2
        ORDER BY since DESC LIMIT 1) AS "intervalMs",
       EXISTS (SELECT ${polls} AND at > round.at AND strpos(failures, '"source":"offsets"') > 0) AS "failedSince"
     FROM (SELECT at FROM frames WHERE cluster_id = $1 AND kind = ${KINDS.groupLag.code} AND tier = ${POLLS}
       AND at <= $2 ORDER BY at DESC LIMIT 1) round`,
    [clusterId, Math.floor(by)],
  );
  if (round) return round;
  const { horizons } = await loadTierState(sql, clusterId);
  return by < (horizons[POLLS] ?? 0) ? 'expired' : null;
}

/** As of the last offsets read in the range. A group that was idle and had no lag is left out. */
export async function groupLag(
  sql: Sql,
  clusterId: number,
  range: TimeRange,
  filter: { topic?: string; groupId?: string } = {},
): Promise<(GroupLag & { at: number })[]> {
  const [last] = await sql.rows<{ at: number; hasPositions: boolean }>(
    `SELECT at, EXISTS (SELECT FROM frames own WHERE own.cluster_id = $1 AND own.tier = ${POLLS}
       AND own.kind = ${KINDS.logPosition.code} AND own.at = frames.at) AS "hasPositions"
     FROM frames WHERE ${AT_IN_RANGE} AND kind = ${KINDS.groupLag.code} AND tier = ${POLLS}
     ORDER BY at DESC LIMIT 1`,
    rangeValues(clusterId, range),
  );
  if (!last) return [];
  const { at } = last;
  const lastRead = async <Name extends 'groupLag' | 'partitionLag' | 'logPosition'>(kind: Name) => {
    const { topic } = filter;
    const only =
      topic === undefined
        ? undefined
        : await findKeys(sql, clusterId, kind, { startingWith: [topic] });
    return summarize(sql, clusterId, kind, { from: at, to: at }, only);
  };

  const lags = new Map<string, GroupLag & { at: number }>();
  for (const { key, cell } of await lastRead('groupLag')) {
    if (key.length === 0 || (filter.groupId ?? key[1]) !== key[1]) continue;
    const [topic, groupId] = key;
    const unread = () => new Array<number | null>(cell(LAG_PARTITIONS).peak).fill(null);
    const columns = { lagRecords: unread(), lagSeconds: unread(), consumedPerSec: unread() };
    const positions = last.hasPositions ? unread().map(() => null) : undefined;
    lags.set(nameOf(topic, groupId), { at, groupId, topic, ...columns, positions });
  }
  for (const { key, cell } of await lastRead('partitionLag')) {
    const [topic, groupId, partition] = key;
    const lag = lags.get(nameOf(topic, groupId));
    if (lag) COLUMNS.forEach((column, field) => (lag[column][partition] = meanOf(cell(field))));
  }
  for (const { key, cell } of await lastRead('logPosition')) {
    if (key.length === 0) continue;
    const [topic, groupId, partition] = key;
    const positions = lags.get(nameOf(topic, groupId))?.positions;
    if (!positions) continue;
    positions[partition] = {
      state: POSITION_STATES[meanOf(cell(0)) ?? -1] ?? null,
      lostRecords: meanOf(cell(1)),
      secondsUntilDeleted: meanOf(cell(2)),
    };
  }
  return [...lags.values()];
}

/** A row for each group on each topic that it read in the range. */
export async function peakLags(sql: Sql, clusterId: number, range: TimeRange): Promise<PeakLag[]> {
  const totals = await summarize(sql, clusterId, 'groupLag', range);
  return totals.flatMap(({ key, cell }) =>
    key.length === 0
      ? []
      : { groupId: key[1], lagRecords: reported(cell(0).peak), lagSeconds: reported(cell(1).peak) },
  );
}
