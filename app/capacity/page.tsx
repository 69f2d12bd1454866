import { Badge, SeverityBadge } from '@/app/_components/badge';
import { DownloadLink } from '@/app/_components/download-link';
import { EmptyState } from '@/app/_components/empty-state';
import { fleetPage, UnreadNotices } from '@/app/_components/fleet-page';
import { Link } from '@/app/_components/link';
import { LinkScope } from '@/app/_components/link-scope';
import { Prose } from '@/app/_components/prose';
import { PageHeader, Section } from '@/app/_components/section';
import { DataTable, type Column } from '@/app/_components/table/data-table';
import { loadPreferences } from '@/app/_data/preferences';
import { clusterLinks } from '@/app/_lib/links';
import { zoneInUse } from '@/app/_lib/preferences';
import { withQuery } from '@/app/_lib/search-params';
import { formatWeek } from '@/lib/analysis/capacity/calendar';
import { survivalSentence } from '@/lib/analysis/capacity/conclude';
import { quarterAnswer } from '@/lib/analysis/capacity/quarter-answer';
import { isEmpty, type Review } from '@/lib/analysis/capacity/review';
import { parseTimeRange } from '@/lib/model/typed-time';
import { formatCount } from '@/lib/model/units';
import { loadFleetReview } from '@/lib/queries/fleet/review';
import { plainText } from '@/lib/text/plain-text';
import { EarlierActions } from '../clusters/[name]/capacity/action-list';
import { Opening } from '../clusters/[name]/capacity/opening';
import '../clusters/[name]/capacity/print.css';
import { WeekControls } from '../clusters/[name]/capacity/week-controls';
import { FleetAnswers } from './fleet-answers';

export const metadata = { title: 'Capacity of all clusters' };

const reviewLink = ({ cluster, week }: Review) => clusterLinks(cluster, { to: week.to }).capacity();

const COLUMNS: Column<Review>[] = [
  {
    key: 'cluster',
    label: 'Cluster',
    value: ({ cluster }) => cluster,
    cell: (review) => (
      <>
        <Link href={reviewLink(review)} className="link font-semibold wrap-anywhere">
          {review.cluster}
        </Link>{' '}
        {review.simulated && <Badge tone="info">Simulated history</Badge>}
      </>
    ),
  },
  {
    key: 'actions',
    label: 'To do',
    answers: true,
    value: (review) => (isEmpty(review) ? null : review.actions.length),
    cell(review) {
      const { actions } = review;
      if (isEmpty(review)) return <Badge tone="unknown">Nothing measured</Badge>;
      return (
        <span className="whitespace-nowrap">
          {actions[0] && <SeverityBadge severity={actions[0].severity} />}{' '}
          {actions[0] ? formatCount(actions.length, 'action') : 'None found'}
        </span>
      );
    },
  },
  {
    key: 'survival',
    label: 'Losing a broker',
    value: survivalSentence,
    cell: (review) => (
      <p className="min-w-48">
        <LinkScope cluster={review.cluster} {...review.week}>
          <Prose>{survivalSentence(review)}</Prose>
        </LinkScope>
      </p>
    ),
  },
  { key: 'quarter', label: 'The next quarter', value: (review) => quarterAnswer(review).sentence },
  {
    key: 'notChecked',
    label: 'Not checked',
    value: (review) => (isEmpty(review) ? null : review.blindSpots.length),
    cell: (review) =>
      review.blindSpots.length > 0 && (
        <Link href={`${reviewLink(review)}#not-checked`} className="link whitespace-nowrap">
          {formatCount(review.blindSpots.length, 'thing')}
        </Link>
      ),
  },
];

export default fleetPage(
  async ({ viewer, query }) => {
    const now = Date.now();
    const { to } = parseTimeRange(query, now);
    const zone = zoneInUse(await loadPreferences());
    const fleet = await loadFleetReview(viewer, { to, zone });
    const file = (format: string, bom?: string) =>
      withQuery('/api/v1/capacity', { to, zone, format, bom });
    return (
      <div className="review space-y-6">
        <div className="space-y-3">
          <PageHeader
            title="Capacity review of all clusters"
            hint={formatWeek(fleet.week, zone)}
            actions={
              <>
                <WeekControls to={to} now={now} writtenIn={zone} />
                <DownloadLink href={file('markdown')}>Markdown</DownloadLink>
                <DownloadLink href={file('csv', 'true')}>CSV</DownloadLink>
              </>
            }
          />
          <UnreadNotices unread={fleet.unread} />
          {fleet.reviews.every(isEmpty) ? (
            <EmptyState title="Nothing to review">
              <p data-answer>{plainText(fleet.summary)}</p>
            </EmptyState>
          ) : (
            <Opening review={fleet} answers={<FleetAnswers fleet={fleet} />} />
          )}
        </div>
        <Section
          id="clusters"
          title="Clusters"
          hint="Each links to its own review, with all its figures."
        >
          <DataTable
            id="clusters"
            noun="cluster"
            rows={fleet.reviews}
            columns={COLUMNS}
            query={query}
            pageSize={100}
          />
        </Section>
        <EarlierActions review={fleet} />
      </div>
    );
  },
  { span: 'week' },
);
