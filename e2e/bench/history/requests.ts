import { topicName } from '../fleet/shape';

export const API = '/api/v1/clusters/default';
export const PAGES = '/clusters/default';
export const REVIEW = [`${API}/capacity?`, `${PAGES}/capacity?`, '/capacity?'];

const [CLIENT, TEAM, TOPIC] = ['client=service-99&', 'team=team-9&', topicName(1)];
const IN_BOTH = [
  ...['brokers?', 'clients?', 'topics?', 'groups?', 'incidents?', 'teams?', 'quotas?'],
  ...['quotas/plan?', 'quotas/fit?bytesIn=5000000&', `quotas/what-if?${CLIENT}`],
];

/** Each ends where a range can be added. Charts come with the pages that show them. */
export const API_VIEWS = [
  ...['triage?', `triage?${CLIENT}`, `triage?${TEAM}`, ...IN_BOTH, 'partitions?', 'isr-events?'],
  ...['isr-map?', 'teams/unowned?', 'series?signal=handlerIdle&'],
].map((path) => `${API}/${path}`);

export const pageViews = (incidentId: string): string[] => [
  ...['', CLIENT, TEAM].map((question) => `${PAGES}?${question}`),
  ...[...IN_BOTH, 'brokers/1?', `clients/detail?${CLIENT}`, `topics/${TOPIC}?`, 'isr?']
    .concat(`groups?topic=${TOPIC}&`, `incidents/${encodeURIComponent(incidentId)}?`, 'alerts?')
    .map((path) => `${PAGES}/${path}`),
  ...['/clusters?', '/triage?', '/incidents?'],
];

export const nameOf = (request: string): string =>
  (request.startsWith(API) ? `API ${request.slice(API.length)}` : `page ${request}`)
    .replace(PAGES, '/…')
    .replace(/(incidents\/).*/, '$1ID')
    .replace(/[?&]$/, '');

/** To the last byte of the reply. */
export async function timed(url: string, headers?: HeadersInit): Promise<number> {
  const startedAt = performance.now();
  const response = await fetch(url, { headers });
  const body = await response.text();
  const ms = performance.now() - startedAt;
  // A page that fails after it has begun to stream still has status 200.
  if (!response.ok || /data-dgst="\d/.test(body)) {
    throw new Error(`${url} failed with ${response.status}: ${body.slice(0, 200)}`);
  }
  return ms;
}

/** By nearest rank, so of fewer than 20 it is the slowest. */
export const p95 = (values: number[]): number =>
  values.toSorted((a, b) => a - b)[Math.ceil(0.95 * values.length) - 1] ?? NaN;
