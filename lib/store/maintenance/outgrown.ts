import type { Logger } from '@/lib/model/logger';
import { MINUTE_MS } from '@/lib/model/time-range';
import { formatBytes } from '@/lib/model/units';
import type { Connection } from '../connection';
import { KIND_CODES } from '../series/kinds';
import { POLLS } from '../series/tiers';
import type { Sql } from '../sql';

/** The size at which `npm run bench -- embedded` measures, and a little more. */
const MOST_BYTES_PER_MINUTE = 256 * 2 ** 10;
const IN_OTHER_WORDS =
  'about 6 brokers with 300 clients each and 4,000 partitions, polled every 10 s';
const WINDOW_MINUTES = 2;
/** So that a cluster at the limit does not have the warning come and go. */
const CLEARS_BELOW = 0.75;

async function bytesPerMinute(sql: Sql, now: number): Promise<number> {
  const [row] = await sql.rows<{ bytes: number }>(
    `SELECT coalesce(sum(length(dense) + length(sparse)), 0) AS bytes FROM frames
     WHERE cluster_id = ANY(ARRAY(SELECT id FROM clusters WHERE NOT demo)) AND kind = ANY($3)
       AND tier = ${POLLS} AND at > $1 AND at <= $2`,
    [now - WINDOW_MINUTES * MINUTE_MS, now, KIND_CODES],
  );
  return (row?.bytes ?? 0) / WINDOW_MINUTES;
}

const WARNING =
  `What is collected has outgrown the embedded database, which is meant for ${formatBytes(MOST_BYTES_PER_MINUTE)} of samples a minute: ${IN_OTHER_WORDS}. ` +
  'Nothing is lost, but pages will grow slow. Set DATABASE_URL to a PostgreSQL server, or poll less often.';

/** Warns in the log and on the pages for as long as the embedded database is given too much. */
export function createGrowthWatch(sql: Sql, kind: Connection['kind'], logger: Logger) {
  // Unknown at first, as a warning may be left from an earlier run or have come with a backup.
  let wasOutgrown: boolean | null = null;

  return async (now: number): Promise<void> => {
    const bytes = kind === 'embedded' ? await bytesPerMinute(sql, now) : 0;
    const isOutgrown = bytes > MOST_BYTES_PER_MINUTE * (wasOutgrown ? CLEARS_BELOW : 1);
    if (isOutgrown === wasOutgrown) return;
    await sql.run("DELETE FROM cluster_documents WHERE name = 'outgrown'");
    if (isOutgrown) {
      await sql.run(
        `INSERT INTO cluster_documents (cluster_id, name, document)
         SELECT id, 'outgrown', $1 FROM clusters WHERE NOT demo`,
        [JSON.stringify(WARNING)],
      );
      logger.warn(WARNING, { bytesPerMinute: Math.round(bytes) });
    } else if (wasOutgrown) {
      logger.info('What is collected fits the embedded database again.');
    }
    wasOutgrown = isOutgrown;
  };
}
