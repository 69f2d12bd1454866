import { latencyRow, measureLatencies, reviewRow } from '../history/latency';
import { beginHistory } from '../history/stored-history';
import { noted, type Part } from '../support/rows';
import { peakResidentMb } from '../support/usage';

/** The most brokers of the fleet's kind for which the embedded database gives no warning. */
const BROKERS = 6;

/** `brakelight serve` on the embedded database, at the size that it is said to hold. */
export const embedded: Part = async (bed) => {
  const location = await bed.place('embedded');
  const { database, growTo } = await beginHistory(bed, location, { brokers: BROKERS });
  await growTo(1);
  await database.close();

  const server = await bed.brakelight('serve', location, await bed.fleet({ brokers: BROKERS }));
  const latencies = await measureLatencies(server.url, 2);
  const slowest = (span: 'dayMs' | 'monthMs') => Math.max(...latencies.map((each) => each[span]));
  const rows = [
    latencyRow({ name: 'slowest request', dayMs: slowest('dayMs'), monthMs: slowest('monthMs') }),
    await reviewRow(server.url),
    noted('peak memory', peakResidentMb(server.pid), 'MB'),
  ];
  if (server.stdout.includes('has outgrown')) throw new Error('It warns at its stated size.');
  return rows.map((row) => ({ ...row, what: `Embedded, ${BROKERS} brokers: ${row.what}` }));
};
