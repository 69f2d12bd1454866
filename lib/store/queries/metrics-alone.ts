import type { TimeRange } from '@/lib/model/time-range';
import type { Sql } from '../sql';
import { COVERAGE_IN_RANGE, rangeValues } from './in-range';

/** Whether the range has polls, and none of them asked the admin API, as in a backfilled time. */
export async function isMetricsAlone(
  sql: Sql,
  clusterId: number,
  range: TimeRange,
): Promise<boolean> {
  const [row] = await sql.rows<{ alone: boolean }>(
    `SELECT EXISTS (SELECT FROM coverage WHERE ${COVERAGE_IN_RANGE})
       AND NOT EXISTS (SELECT FROM coverage WHERE ${COVERAGE_IN_RANGE}
         AND document NOT LIKE '%"metricsOnly":true%') AS alone`,
    rangeValues(clusterId, range),
  );
  return row?.alone ?? false;
}
