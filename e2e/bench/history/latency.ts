import { times } from '../fleet/shape';
import { atMost, figureOf, type Row } from '../support/rows';
import { nameOf, p95, REQUESTS, REVIEW, timeEach } from './requests';

const UP_TO_A_DAY = ['15m', '1h', '6h', '1d'];
const LIMITS_MS = { day: 300, month: 1000, review: 3000 };

export interface Latency {
  name: string;
  dayMs: number;
  monthMs: number;
}

/** Each request is sent once beforehand, which loads its code. */
export async function measureLatencies(url: string, rounds: number): Promise<Latency[]> {
  const latencies: Latency[] = [];
  for (const request of REQUESTS) {
    const over = (spans: string[]) => timeEach(spans.map((s) => `${url}${request}from=now-${s}`));
    await over(['1d']);
    const dayMs = p95(await over(times(rounds, () => UP_TO_A_DAY).flat()));
    const monthMs = p95(await over(times(rounds, () => '30d')));
    latencies.push({ name: nameOf(request), dayMs, monthMs });
  }
  return latencies;
}

export const latencyRow = ({ name, dayMs, monthMs }: Latency): Row => ({
  what: `${name}: p95 up to a day, 30 days`,
  figure: `${figureOf(dayMs, 'ms')}, ${figureOf(monthMs, 'ms')}`,
  target: {
    text: `≤ ${figureOf(LIMITS_MS.day, 'ms')}, ${figureOf(LIMITS_MS.month, 'ms')}`,
    met: dayMs <= LIMITS_MS.day && monthMs <= LIMITS_MS.month,
  },
});

export async function reviewRow(url: string): Promise<Row> {
  const durations = await timeEach([...REVIEW, ...REVIEW].map((request) => url + request));
  return atMost('Capacity review: slowest of four', Math.max(...durations), LIMITS_MS.review, 'ms');
}
