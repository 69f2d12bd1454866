import { median } from 'es-toolkit';
import { times } from '../fleet/shape';
import { atMost, figureOf, type Row } from '../support/rows';
import type { Reader } from './reader';
import { API_VIEWS, nameOf, p95, REVIEW } from './requests';

const UP_TO_A_DAY = times(5, () => ['15m', '1h', '6h', '1d']).flat();
export const LIMITS_MS = { day: 300, month: 1000, review: 3000 };

/** Each view is asked for once beforehand, which loads its code. */
async function latencyRow(reader: Reader, view: string): Promise<Row> {
  const over = (spans: string[]) => reader.timeAfresh(spans.map((s) => `${view}from=now-${s}`));
  await over(['1d']);
  const durations = await over(UP_TO_A_DAY);
  const [dayMs, monthMs] = [p95(durations), Math.max(...(await over(['30d'])))];
  return {
    what: `${nameOf(view)}: median and p95 up to a day, 30 days`,
    figure: [median(durations), dayMs, monthMs].map((ms) => figureOf(ms, 'ms')).join(', '),
    target: {
      text: `p95 ≤ ${figureOf(LIMITS_MS.day, 'ms')}, ${figureOf(LIMITS_MS.month, 'ms')}`,
      met: dayMs <= LIMITS_MS.day && monthMs <= LIMITS_MS.month,
    },
  };
}

/** One view that fails should not cost the minutes that the others took. */
function failedRow(view: string, error: unknown): Row {
  console.error(error);
  return { what: nameOf(view), figure: 'failed', target: { text: 'answers', met: false } };
}

/** A row for each route and page, and one for the review. */
export async function latencyRows(reader: Reader): Promise<Row[]> {
  const rows: Row[] = [];
  for (const view of [...API_VIEWS, ...(await reader.pageViews())]) {
    rows.push(await latencyRow(reader, view).catch((error: unknown) => failedRow(view, error)));
  }
  const reviewMs = Math.max(...(await reader.timeAfresh(REVIEW)));
  return [...rows, atMost('Capacity review: slowest view', reviewMs, LIMITS_MS.review, 'ms')];
}
