import { topicName } from '../fleet/shape';

export const API = '/api/v1/clusters/default';
export const PAGES = '/clusters/default';
export const REVIEW = [`${API}/capacity?`, `${PAGES}/capacity?`];

/** Each ends where a range can be added. Charts come with the pages that show them. */
export const REQUESTS = [
  ...['triage?', 'triage?client=service-99&', 'brokers?', 'clients?', 'quotas?', 'topics?']
    .concat('groups?', 'partitions?', 'isr-events?', 'incidents?')
    .map((path) => `${API}/${path}`),
  `${PAGES}?`,
  ...['brokers?', 'brokers/1?', 'clients?', 'clients/detail?client=service-99&', 'quotas?']
    .concat('topics?', `topics/${topicName(1)}?`, 'groups?', 'isr?', 'incidents?')
    .map((path) => `${PAGES}/${path}`),
];

export const nameOf = (request: string): string =>
  request.replace(API, 'API ').replace(PAGES, 'page ').replace(/ \?$/, ' /').replace(/[?&]$/, '');

/** To the last byte of the reply. */
export async function timed(url: string): Promise<number> {
  const startedAt = performance.now();
  const response = await fetch(url);
  const body = await response.text();
  const ms = performance.now() - startedAt;
  // A page that fails after it has begun to stream still has status 200.
  if (!response.ok || /data-dgst="\d/.test(body)) {
    throw new Error(`${url} failed with ${response.status}: ${body.slice(0, 200)}`);
  }
  return ms;
}

/** One after another. */
export async function timeEach(urls: string[]): Promise<number[]> {
  const durations: number[] = [];
  for (const url of urls) durations.push(await timed(url));
  return durations;
}

/** By nearest rank, so of fewer than 20 it is the slowest. */
export const p95 = (values: number[]): number =>
  values.toSorted((a, b) => a - b)[Math.ceil(0.95 * values.length) - 1] ?? NaN;
