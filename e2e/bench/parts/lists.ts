import { MINUTE_MS } from '@/lib/model/time-range';
import { CLIENTS_PER_BROKER, INTERVAL_MS, times } from '../fleet/shape';
import { API, nameOf, p95, PAGES, timeEach } from '../history/requests';
import { fastClock, pollsStored } from '../support/bed';
import { atMost, noted, type Part, type Row } from '../support/rows';

const LEAST = { clients: 10_000, partitions: 20_000 };
const BROKERS = Math.ceil(LEAST.clients / CLIENTS_PER_BROKER);
const RANGE_MS = 15 * MINUTE_MS;
const LIMIT_MS = 1000;

const REQUESTS = [
  ...['clients?', 'clients?q=service-12&', 'clients?sort=clientId&page=200&']
    .concat('isr?', 'isr?q=events-17&', 'isr?sort=name&page=2000&')
    .map((path) => `${PAGES}/${path}`),
  ...['clients?format=csv&', 'partitions?format=csv&', 'names?q=service-12&'].map(
    (path) => `${API}/${path}`,
  ),
];

/** Searching, sorting, paging and exporting over 10,000 clients and 20,000 partitions. */
export const lists: Part = async (bed, { speed = 10 }) => {
  const postgres = await bed.postgres();
  const clock = fastClock(speed);
  const range = { from: clock.start, to: clock.start + RANGE_MS };
  const lagging = { from: range.to - 5 * MINUTE_MS, to: range.to + RANGE_MS };
  const fleet = await bed.fleet({ brokers: BROKERS, ownClients: true, lagging }, clock);
  const collector = await bed.brakelight('collect', postgres.location, fleet);
  await pollsStored(postgres, RANGE_MS / INTERVAL_MS);
  await collector.stop();
  fleet.stop();

  const web = await bed.brakelight('web', postgres.location, fleet);
  const inRange = (request: string) => `${web.url}${request}from=${range.from}&to=${range.to}`;
  const rows: Row[] = [];
  for (const [list, least] of Object.entries(LEAST)) {
    const csv = await (await fetch(inRange(`${API}/${list}?format=csv&`))).text();
    const count = csv.trimEnd().split('\n').length - 1;
    if (count < least) throw new Error(`The list of ${list} has only ${count} rows.`);
    rows.push(noted(`Long lists, ${list}`, count, 'rows'));
  }
  for (const request of REQUESTS) {
    const [, ...durations] = await timeEach(times(21, () => inRange(request)));
    rows.push(atMost(`Long lists, ${nameOf(request)}: p95`, p95(durations), LIMIT_MS, 'ms'));
  }
  return rows;
};
