import { sum } from 'es-toolkit';
import { median } from '@/lib/analysis/statistics';
import { MINUTE_MS } from '@/lib/model/time-range';
import { REFERENCE_BROKERS as brokers, times } from '../fleet/shape';
import { dashboardRows } from '../history/dashboards';
import { latencyRow, measureLatencies, reviewRow } from '../history/latency';
import { PAGES, REQUESTS, timeEach } from '../history/requests';
import { sizeRows } from '../history/sizes';
import { beginHistory } from '../history/stored-history';
import { atMost, type Part } from '../support/rows';

/** One of each API request, over the same 15 minutes. */
async function quarterHourMs(url: string, to: number): Promise<number> {
  const medians: number[] = [];
  for (const request of REQUESTS.filter((each) => !each.startsWith(PAGES))) {
    const range = `from=${to - 15 * MINUTE_MS}&to=${to}`;
    medians.push(median((await timeEach(times(8, () => url + request + range))).slice(3)) ?? NaN);
  }
  return sum(medians);
}

/** Sizes and answers with 35 days of the fleet stored. The clocks run at their real speed. */
export const history: Part = async (bed) => {
  const location = await bed.place('postgres');
  const { database, begunAt, growTo } = await beginHistory(bed, location, { brokers });
  const sql = database.connection.writes;
  const fleet = await bed.fleet({ brokers });
  const web = await bed.brakelight('web', location, fleet);

  await growTo(0.1);
  const withATenthMs = await quarterHourMs(web.url, begunAt);
  await growTo(1);
  const withAllMs = await quarterHourMs(web.url, begunAt);
  const sizes = await sizeRows(sql, brokers);

  await bed.brakelight('collect', location, fleet);
  return [
    ...sizes,
    atMost('15-minute queries, with ten times the history', withAllMs / withATenthMs, 1.5, '×'),
    ...(await measureLatencies(web.url, 5)).map(latencyRow),
    await reviewRow(web.url),
    ...(await dashboardRows(web.url, sql)),
  ];
};
