import type { StoredRange } from '@/lib/answer/answer-facts';
import { pollsFor } from '@/lib/answer/scrape-times';
import { isThrottling } from '@/lib/causes/causes';
import type { FindingKind } from '@/lib/model/finding';
import type { QuotaChange } from '@/lib/model/quota';
import { HOUR_MS, type TimeRange } from '@/lib/model/time-range';
import type { Sql } from '../sql';
import { documentsOf, type DocumentRow } from '../stored-forms';
import { coverage } from './coverage';
import { findings } from './findings';
import { marks } from './marks';
import { quotaSetup } from './quota-setup';

/** More than three of the longest interval, so that no later change of interval alters what is read. */
const MARGIN_MS = HOUR_MS / 3;

/** All that an answer about the whole cluster is made from. */
export async function storedRange(
  sql: Sql,
  clusterId: number,
  range: TimeRange,
  now: number,
  /** Saves the reads that only a quota's advice needs. */
  withoutAdvice = false,
): Promise<StoredRange> {
  const runs = await coverage(sql, clusterId, {
    from: range.from - MARGIN_MS,
    to: range.to + MARGIN_MS,
  });
  const found = await findings(sql, clusterId, pollsFor(range, runs));
  const throttledSince = found.find(({ kind }) => isThrottling(kind))?.since;
  const edits =
    throttledSince === undefined
      ? []
      : await sql.rows<DocumentRow>(
          'SELECT document FROM quota_changes WHERE cluster_id = $1 AND at >= $2 ORDER BY at, quota_id',
          [clusterId, Math.floor(throttledSince)],
        );
  const has = (wanted: FindingKind) => found.some(({ kind }) => kind === wanted);
  const advisesOnQuotas = throttledSince !== undefined || has('no-default-quota');
  return {
    range,
    now,
    findings: found,
    coverage: runs,
    marks: await marks(sql, clusterId, range),
    quotaEdits: documentsOf<QuotaChange>(edits),
    quotaSetup:
      advisesOnQuotas && !withoutAdvice
        ? await quotaSetup(sql, clusterId, has('client-throttled') ? range.to : undefined)
        : undefined,
  };
}
