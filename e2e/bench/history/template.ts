import { DEFAULT_RETENTION } from '@/lib/model/cluster-settings';
import { DAY_MS, HOUR_MS, MINUTE_MS } from '@/lib/model/time-range';
import type { Database } from '@/lib/store/database';
import { KINDS } from '@/lib/store/series/kinds';
import { floorTo } from '@/lib/store/series/tiers';
import { openAt } from '@/lib/store/testing/places';
import { waitFor } from '@/e2e/lab/wait';
import type { FleetShape } from '../fleet/shape';
import { fastClock, type Bed } from '../support/bed';
import type { Location } from '@/lib/store/testing/places';

export const HISTORY_MS = 35 * DAY_MS;
const SPEED = 15;

/**
 * Has the real collector watch the fleet for ten minutes, just before the history begins. In the
 * first five, a follower falls behind and recovers. The frames of the other five are folded into
 * every tier and kept in the table `template`, from which the history is then copied.
 */
export async function collectTemplate(
  bed: Bed,
  location: Location,
  shape: FleetShape,
): Promise<{ database: Database; midnight: number }> {
  const midnight = floorTo(Date.now() - HISTORY_MS, DAY_MS) - DAY_MS;
  const lagging = { from: midnight - 3 * MINUTE_MS, to: midnight - 1.5 * MINUTE_MS };
  const clock = fastClock(SPEED, midnight - 6 * MINUTE_MS);
  const fleet = await bed.fleet({ ...shape, lagging }, clock);
  const server = await bed.brakelight('serve', location, fleet);
  await waitFor('the template to be collected', async () => {
    const { clusters } = await server.api<{ clusters: { lastPollAt: string }[] }>('/clusters');
    return Date.parse(clusters[0]?.lastPollAt ?? '') >= midnight + 4.5 * MINUTE_MS;
  });
  await server.stop();
  fleet.stop();

  const database = await openAt(location);
  bed.onClose(() => database.close());
  const sql = database.connection.writes;
  await database.writer.maintain(DEFAULT_RETENTION, midnight + DAY_MS + HOUR_MS);
  await sql.run('CREATE TABLE template (LIKE frames INCLUDING STORAGE)');
  await sql.run(
    `INSERT INTO template SELECT * FROM frames
     WHERE at = CASE WHEN tier > 0 THEN $1 ELSE (SELECT max(at) FROM frames WHERE tier = 0 AND kind = $2) END
     ORDER BY tier, kind, list_id, source`,
    [midnight, KINDS.partitionLag.code],
  );
  await sql.run('TRUNCATE frames');
  for (const table of ['series', 'series_lists']) {
    await sql.run(`UPDATE ${table} SET used_until = $1`, [Date.now() + DAY_MS]);
  }
  return { database, midnight };
}
