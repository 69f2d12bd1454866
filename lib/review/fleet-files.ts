import { formatWeek } from '@/lib/analysis/capacity/calendar';
import type { FleetReview } from '@/lib/analysis/capacity/fleet-review';
import { toCsv } from '@/lib/text/csv';
import { markdownList, markdownText } from '@/lib/text/markdown';
import { say } from '@/lib/text/words';
import { CSV_HEADER, reviewCsvRows } from './csv';
import { detailBlocks, meetingBlocks } from './markdown';

/** One list of what needs doing, and then each cluster's figures. */
export function fleetReviewMarkdown(fleet: FleetReview): string {
  const { title, week, zone, summary, reviews, unread } = fleet;
  const blocks = [
    `# ${markdownText(title)}`,
    markdownText(`${formatWeek(week, zone)}.`),
    markdownText(summary),
    ...(reviews.length + unread.length > 0 ? ['## Clusters'] : []),
    markdownList([
      ...unread.map(({ cluster, problem }) => `${cluster}: Cannot tell. ${problem}`),
      ...reviews.map(
        ({ cluster, simulated, summary }) =>
          say`${cluster}${simulated ? ' (simulated history)' : ''}: ${summary}`,
      ),
    ]),
    ...meetingBlocks(fleet),
    ...reviews.flatMap((review) => {
      const details = detailBlocks(review);
      return details.length > 0 ? [`# ${markdownText(review.title)}`, ...details] : [];
    }),
  ];
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}

/** Each cluster's own rows, with its name in a column of its own. */
export const fleetReviewCsv = ({ reviews, unread }: FleetReview): string =>
  toCsv([
    [...CSV_HEADER, 'cluster'],
    ...unread.map(({ cluster, problem }) => [
      ...['notChecked', cluster, 'summary', problem, null],
      cluster,
    ]),
    ...reviews.flatMap((review) => reviewCsvRows(review).map((row) => [...row, review.cluster])),
  ]);
