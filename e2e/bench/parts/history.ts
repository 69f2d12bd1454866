import { median, sum } from 'es-toolkit';
import { MINUTE_MS } from '@/lib/model/time-range';
import { REFERENCE_BROKERS as brokers, times } from '../fleet/shape';
import { everythingOn } from '../headline/everything-on';
import { crowdRows } from '../history/crowd';
import { latencyRows } from '../history/latency';
import { Reader } from '../history/reader';
import { API } from '../history/requests';
import { sizeRows } from '../history/sizes';
import { beginHistory } from '../history/stored-history';
import { atMost, type Part } from '../support/rows';

const LISTS = ['triage', 'brokers', 'clients', 'topics', 'groups', 'partitions', 'incidents'];

/** One of each, over the same 15 minutes. */
async function quarterHourMs(reader: Reader, to: number): Promise<number> {
  const medians: number[] = [];
  for (const list of LISTS) {
    const request = `${API}/${list}?from=${to - 15 * MINUTE_MS}&to=${to}`;
    medians.push(median((await reader.timeAfresh(times(8, () => request))).slice(3)));
  }
  return sum(medians);
}

/** Sizes and answers with 35 days of the fleet stored. The clocks run at their real speed. */
export const history: Part = async (bed) => {
  const location = await bed.place('postgres');
  const { database, begunAt, growTo } = await beginHistory(bed, location, { brokers });
  const { path, headers } = await everythingOn(bed, await bed.fleet({ brokers }));
  const start = (command: string) => bed.run([command, '--config', path], location, null);
  const reader = new Reader(await start('web'), headers);

  await growTo(0.1);
  const withATenthMs = await quarterHourMs(reader, begunAt);
  await growTo(1);
  const withAllMs = await quarterHourMs(reader, begunAt);
  const sizes = await sizeRows(database.connection.writes, brokers);

  await start('collect');
  return [
    ...sizes,
    atMost('15-minute queries, with ten times the history', withAllMs / withATenthMs, 1.5, '×'),
    ...(await latencyRows(reader)),
    ...(await crowdRows(reader)),
  ];
};
