import { MINUTE_MS } from '@/lib/model/time-range';
import { CLIENTS_PER_BROKER, times } from '../fleet/shape';
import { LIMITS_MS } from '../history/latency';
import { Reader } from '../history/reader';
import { API, nameOf, p95, PAGES } from '../history/requests';
import { beginHistory } from '../history/stored-history';
import { atMost, noted, type Part, type Row } from '../support/rows';

const LEAST = { 'clients/totals': 10_000, partitions: 20_000 };
const BROKERS = Math.ceil(10_000 / CLIENTS_PER_BROKER);
/** Enough for every poll to be kept back to the latest trouble. */
const SHARE_OF_HISTORY = 0.06;

const REQUESTS = [
  ...['clients?', 'clients?q=service-12&', 'clients?sort=clientId&page=200&']
    .concat('isr?', 'isr?q=events-17&', 'isr?sort=name&page=2000&')
    .map((path) => `${PAGES}/${path}`),
  ...['clients?', 'clients?format=csv&', 'clients/totals?format=csv&']
    .concat('partitions?format=csv&', 'names?q=service-12&')
    .map((path) => `${API}/${path}`),
];

/** Searching, sorting, paging and exporting over 10,000 clients and 20,000 partitions. */
export const lists: Part = async (bed) => {
  const location = await bed.place('postgres');
  const history = await beginHistory(bed, location, { brokers: BROKERS, ownClients: true });
  await history.growTo(SHARE_OF_HISTORY);
  const reader = new Reader(await bed.run(['web'], location, null), {});

  const to = history.laggingAt;
  const inRange = (request: string) => `${request}from=${to - 15 * MINUTE_MS}&to=${to}`;
  const rows: Row[] = [];
  for (const [list, least] of Object.entries(LEAST)) {
    const csv = await reader.text(inRange(`${API}/${list}?format=csv&`));
    const count = csv.trimEnd().split('\n').length - 1;
    if (count < least) throw new Error(`The list of ${list} has only ${count} rows.`);
    rows.push(noted(`Long lists, ${list}`, count, 'rows'));
  }
  for (const request of REQUESTS) {
    const [, ...durations] = await reader.timeAfresh(times(21, () => inRange(request)));
    rows.push(atMost(`Long lists, ${nameOf(request)}: p95`, p95(durations), LIMITS_MS.day, 'ms'));
  }
  return rows;
};
