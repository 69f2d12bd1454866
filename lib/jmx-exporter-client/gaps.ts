import { MBEANS, type Metric } from '@/lib/model/mbeans';
import { REQUEST_PHASES, REQUEST_TYPES } from '@/lib/model/requests';
import type { Scrape, Tags } from '@/lib/model/scrape';

/** Those beans of a metric that a page does not give. */
export interface Gap {
  metric: Metric;
  /** For the times of requests. */
  phase?: string;
  request?: string;
  /** For a meter of topics, if the page has either the broker's total or each topic's part. */
  only?: 'total' | 'topics';
}

/** Where a page has part of a metric, only the rest is a gap: new rules must leave that part alone. */
export const gapsOf = (metric: Metric, { readings }: Pick<Scrape, 'readings'>): Gap[] =>
  gapsAmong(
    metric,
    readings.filter((reading) => reading.metric === metric).map(({ tags }) => tags),
  );

/** The same, from the tags of the metric's series. */
export function gapsAmong(metric: Metric, read: readonly Tags[]): Gap[] {
  const { tags } = MBEANS[metric];
  if (tags.includes('phase')) {
    return REQUEST_PHASES.flatMap((phase) =>
      REQUEST_TYPES.filter(
        (request) => !read.some((each) => each.phase === phase && each.request === request),
      ).map((request) => ({ metric, phase, request })),
    );
  }
  // Which clients are missing does not show.
  if (read.length === 0 || tags.includes('clientId')) return [{ metric }];
  if (!tags.includes('topic')) return [];
  if (read.every(({ topic }) => topic)) return [{ metric, only: 'total' }];
  return read.some(({ topic }) => topic) ? [] : [{ metric, only: 'topics' }];
}
