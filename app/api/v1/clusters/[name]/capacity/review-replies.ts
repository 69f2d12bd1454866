import { z } from 'zod';
import { bomQuery } from '@/app/api/_lib/csv-reply';
import type { QueryOf } from '@/app/api/_lib/define-route';
import { localTime, parseZone } from '@/lib/analysis/capacity/calendar';
import { OPERATORS, type Action, type Review } from '@/lib/analysis/capacity/review';
import { parseGrowthPercent } from '@/lib/analysis/capacity/sizing';
import type { ReviewRequest } from '@/lib/queries/review';
import { BYTE_ORDER_MARK } from '@/lib/text/csv';

export const reviewQuery = {
  zone: z.string().default('UTC').describe('For the heat maps and for times in sentences.'),
  growth: z.string().optional().describe('A growth in traffic to size for, in percent.'),
  format: z.enum(['json', 'markdown', 'csv']).default('json'),
  ...bomQuery,
};
type ReviewQuery = QueryOf<typeof reviewQuery>;

export const REVIEW_FILE_TYPES = ['text/markdown', 'text/csv'];

export const reviewRequest = (to: number, { zone, growth }: ReviewQuery): ReviewRequest => ({
  to,
  zone: parseZone(zone),
  growth: growth ? parseGrowthPercent(growth) : undefined,
});

const withOwner = <Listed extends Action>(action: Listed) => ({
  ...action,
  owner: action.team ?? OPERATORS,
});

export const actionItems = <Listed extends Action>(
  lists: Record<'actions' | 'earlierActions', Listed[]>,
) => ({
  actions: lists.actions.map(withOwner),
  earlierActions: lists.earlierActions.map(withOwner),
});

export const reviewItem = (review: Review) => ({
  ...review,
  ...actionItems(review),
  brokers: review.brokers.map((broker) => ({ ...broker, ...broker.thisWeek })),
  pressedClients: review.pressedClients.map((client) =>
    client.throttlingMeasured ? client : { ...client, throttledSeconds: null },
  ),
});

/** `of` names the file, with the week's last day. */
export function reviewFile(
  of: string,
  { week, zone }: Pick<Review, 'week' | 'zone'>,
  { format, bom }: ReviewQuery,
  text: string,
): Response {
  const isCsv = format === 'csv';
  const name = `capacity-${of}-${localTime(week.to - 1, zone).toISODate()}`;
  return new Response(isCsv && bom === 'true' ? BYTE_ORDER_MARK + text : text, {
    headers: {
      'content-type': `text/${format}; charset=utf-8`,
      'content-disposition': `attachment; filename="${name.replace(/[^\w.-]/g, '_')}.${isCsv ? 'csv' : 'md'}"`,
      'cache-control': 'no-store',
    },
  });
}
