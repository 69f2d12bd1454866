import { everythingOn } from '../headline/everything-on';
import { crowdRows } from '../history/crowd';
import { latencyRows } from '../history/latency';
import { Reader } from '../history/reader';
import { beginHistory } from '../history/stored-history';
import { noted, type Part } from '../support/rows';
import { peakResidentMb } from '../support/usage';

/** The most brokers of the fleet's kind for which the embedded database gives no warning. */
const BROKERS = 6;
const LONGEST_WAIT_MS = 5000;

/** `brakelight serve` on the embedded database, at the size that it is said to hold. */
export const embedded: Part = async (bed) => {
  const location = await bed.place('embedded');
  const { database, growTo } = await beginHistory(bed, location, { brokers: BROKERS });
  await growTo(1);
  await database.close();

  const { path, headers } = await everythingOn(bed, await bed.fleet({ brokers: BROKERS }));
  const server = await bed.run(['serve', '--config', path], location, null);
  const reader = new Reader(server, headers);
  const rows = [
    ...(await latencyRows(reader)),
    ...(await crowdRows(reader, LONGEST_WAIT_MS)),
    noted('peak memory', peakResidentMb(server.pid), 'MB'),
  ];
  if (server.stdout.includes('has outgrown')) throw new Error('It warns at its stated size.');
  return rows.map((row) => ({ ...row, what: `Embedded, ${BROKERS} brokers: ${row.what}` }));
};
