import { z } from 'zod';
import { defineRoute } from '@/app/api/_lib/define-route';
import { rangeQuery, unreadClusters } from '@/app/api/_lib/schemas';
import { parseTimeRange } from '@/lib/model/typed-time';
import { loadFleetReview } from '@/lib/queries/fleet/review';
import { fleetReviewCsv, fleetReviewMarkdown } from '@/lib/review/fleet-files';
import {
  actionItems,
  REVIEW_FILE_TYPES,
  reviewFile,
  reviewItem,
  reviewQuery,
  reviewRequest,
} from '../clusters/[name]/capacity/review-replies';
import { action, reviewReply } from '../clusters/[name]/capacity/review-schema';

const cluster = z.string();

export const GET = defineRoute({
  summary: 'One capacity review of all clusters, for the week that ends at `to`',
  query: { ...rangeQuery, ...reviewQuery },
  reply: z.object({
    ...reviewReply.pick({ summary: true, week: true, zone: true, sinceLastWeek: true }).shape,
    actions: z.array(z.object({ cluster, ...action.shape })).describe('The most urgent first.'),
    earlierActions: z.array(z.object({ cluster, ...action.shape })),
    clusters: z
      .array(z.object({ cluster, ...reviewReply.shape }))
      .describe('Each one’s own review, the most urgent first.'),
    unread: unreadClusters,
  }),
  alsoServes: REVIEW_FILE_TYPES,
  async load({ query, ...viewer }) {
    const { to } = parseTimeRange(query, Date.now());
    const fleet = await loadFleetReview(viewer, reviewRequest(to, query));
    if (query.format === 'json')
      return { ...fleet, ...actionItems(fleet), clusters: fleet.reviews.map(reviewItem) };
    const write = query.format === 'csv' ? fleetReviewCsv : fleetReviewMarkdown;
    return reviewFile('all-clusters', fleet, query, write(fleet));
  },
});
