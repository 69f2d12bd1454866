import { setTimeout as sleep } from 'node:timers/promises';
import { median } from '@/lib/analysis/statistics';
import { HOUR_MS, MINUTE_MS } from '@/lib/model/time-range';
import { KINDS } from '@/lib/store/series/kinds';
import { floorTo, HOURS } from '@/lib/store/series/tiers';
import { INTERVAL_MS, REFERENCE_BROKERS as brokers } from '../fleet/shape';
import { fastClock, pollsStored, refuseFailures } from '../support/bed';
import { MOST_COLLECTOR_MB } from '../support/cost';
import { atMost, figureOf, noted, type Part } from '../support/rows';
import { peakResidentMb, residentMb } from '../support/usage';

const WARM_UP_MS = 3 * MINUTE_MS;

/** A whole hour of client ids that come and go, up to and including that hour's fold. */
export const churn: Part = async (bed, { speed = 18 }) => {
  const postgres = await bed.postgres();
  const sql = postgres.database.connection.writes;
  const hour = floorTo(Date.now(), HOUR_MS);
  const clock = fastClock(speed, hour - WARM_UP_MS);
  const fleet = await bed.fleet({ brokers, churning: true }, clock);
  const collector = await bed.brakelight('collect', postgres.location, fleet);

  const samples: { minute: number; mb: number }[] = [];
  const isFolded = () => sql.run('SELECT FROM frames WHERE tier = $1 AND at = $2', [HOURS, hour]);
  while (!(await isFolded())) {
    const minute = ((Date.now() - clock.realStart) * speed - WARM_UP_MS) / MINUTE_MS;
    if (minute > 90) throw new Error(`The hour was never folded:\n${collector.stdout}`);
    samples.push({ minute, mb: residentMb(collector.pid) });
    await sleep(500);
  }
  await refuseFailures(postgres, WARM_UP_MS / INTERVAL_MS);
  const during = (from: number, to: number) =>
    samples.filter(({ minute }) => minute >= from && minute < to).map(({ mb }) => mb);
  const [early, late] = [median(during(10, 25)) ?? NaN, median(during(45, 60)) ?? NaN];
  const [series] = await sql.rows<{ count: number }>(
    'SELECT count(*) FROM series WHERE kind = $1',
    [KINDS.client.code],
  );
  return [
    {
      what: 'An hour of churn: polls, client series seen',
      figure: `${await pollsStored(postgres, 0)}, ${figureOf(series?.count ?? NaN, '')}`,
    },
    atMost('Under churn: peak memory', peakResidentMb(collector.pid), MOST_COLLECTOR_MB, 'MB'),
    noted('Under churn: most seen after the first three minutes', Math.max(...during(0, 90)), 'MB'),
    noted('Under churn: median memory, minutes 10 to 25', early, 'MB'),
    atMost('Under churn: minutes 45 to 60 against those', late / early, 1.1, '×'),
  ];
};
