import { defineClusterRoute } from '@/app/api/_lib/define-route';
import { loadReview } from '@/lib/queries/review';
import { reviewCsv } from '@/lib/review/csv';
import { reviewMarkdown } from '@/lib/review/markdown';
import {
  REVIEW_FILE_TYPES,
  reviewFile,
  reviewItem,
  reviewQuery,
  reviewRequest,
} from './review-replies';
import { reviewReply } from './review-schema';

export const GET = defineClusterRoute({
  summary: 'The capacity review of the week that ends at `to`',
  query: reviewQuery,
  reply: reviewReply,
  alsoServes: REVIEW_FILE_TYPES,
  async load({ query, ...scope }) {
    const review = await loadReview(scope, reviewRequest(scope.range.to, query));
    if (query.format === 'json') return reviewItem(review);
    const write = query.format === 'csv' ? reviewCsv : reviewMarkdown;
    return reviewFile(scope.cluster.name, review, query, write(review));
  },
});
