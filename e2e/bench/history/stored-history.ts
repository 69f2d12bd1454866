import { DEFAULT_RETENTION } from '@/lib/model/cluster-settings';
import { DAY_MS, HOUR_MS, MINUTE_MS } from '@/lib/model/time-range';
import type { Location } from '@/lib/store/testing/places';
import type { FleetShape } from '../fleet/shape';
import type { Bed } from '../support/bed';
import { catchUp, copyFrames } from './copy-frames';
import { endEarlierStates, troubleCopier } from './copy-trouble';
import { collectTemplate, HISTORY_MS } from './template';

/** A database that is ready to be given history, newest first. */
export async function beginHistory(bed: Bed, location: Location, shape: FleetShape) {
  const { database, midnight } = await collectTemplate(bed, location, shape);
  const pool = database.connection.writes;
  const cluster = await database.store.cluster('default');
  const copyTrouble = await troubleCopier(pool, cluster?.id ?? NaN);
  const begunAt = Date.now();
  let [share, end, troubleAt] = [0, begunAt, begunAt - 2 * HOUR_MS];

  return {
    database,
    begunAt,
    /** In the latest trouble, while a follower is out of its ISRs. */
    laggingAt: troubleAt - 2 * MINUTE_MS,
    /** Until each tier holds this share of what it has after 35 days. Trouble comes once a day. */
    async growTo(wanted: number): Promise<void> {
      await copyFrames(pool, begunAt, share, wanted);
      share = wanted;
      for (; troubleAt > begunAt - share * HISTORY_MS; troubleAt -= DAY_MS) {
        await copyTrouble(troubleAt - midnight);
      }
      await database.connection.withoutDeadline(endEarlierStates);
      for (const table of ['isr_events', 'partition_changes', 'series', 'series_lists']) {
        await pool.run(`VACUUM ANALYZE ${table}`);
      }
      // As autovacuum would have. A small sample, as the whole of it takes a minute.
      await pool.transaction(async (sql) => {
        await sql.run('SET LOCAL default_statistics_target = 10');
        await sql.run('ANALYZE frames');
      });
      const now = Date.now();
      await catchUp(pool, end, now);
      end = now;
      await database.writer.maintain(DEFAULT_RETENTION, now);
    },
  };
}
