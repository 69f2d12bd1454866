import { uniq } from 'es-toolkit';
import { Badge } from '@/app/_components/badge';
import { clusterPage } from '@/app/_components/cluster-page';
import { DownloadLink } from '@/app/_components/download-link';
import { EmptyState } from '@/app/_components/empty-state';
import { Fold } from '@/app/_components/fold';
import { LinkScope } from '@/app/_components/link-scope';
import { Prose } from '@/app/_components/prose';
import { QueryForm } from '@/app/_components/query-form';
import { PageHeader } from '@/app/_components/section';
import { loadPreferences } from '@/app/_data/preferences';
import { clusterLinks, type ClusterLinks } from '@/app/_lib/links';
import { zoneInUse } from '@/app/_lib/preferences';
import type { Query } from '@/app/_lib/search-params';
import { formatWeek } from '@/lib/analysis/capacity/calendar';
import { isEmpty, type Review } from '@/lib/analysis/capacity/review';
import { MOST_GROWTH_PERCENT, parseGrowthPercent } from '@/lib/analysis/capacity/sizing';
import { formatCount } from '@/lib/model/units';
import { loadReview } from '@/lib/queries/review';
import { forecastTable, notableForecasts, peakTable } from '@/lib/review/tables/broker-tables';
import { incidentTable } from '@/lib/review/tables/incident-table';
import { lossTable, sizeTable } from '@/lib/review/tables/loss-tables';
import * as traffic from '@/lib/review/tables/traffic-tables';
import { plainText } from '@/lib/text/plain-text';
import { EarlierActions } from './action-list';
import { Answers } from './answers';
import { HeatGrid } from './heat-grid';
import { Opening } from './opening';
import './print.css';
import { ReviewFold, ReviewSection } from './review-section';
import { TrendChart } from './trend-chart';
import { WeekControls } from './week-controls';

export const metadata = { title: 'Capacity' };

const MOST_CHARTS = 9;

/** Each resource gets a chart before any gets a second. */
function chartedForecasts(review: Review) {
  const all = notableForecasts(review).filter(({ trend }) => trend);
  const first = all.filter(
    (each) => each === all.find(({ resource }) => resource === each.resource),
  );
  const shown = new Set(uniq([...first, ...all]).slice(0, MOST_CHARTS));
  return all.filter((each) => shown.has(each));
}

const GrowthForm = ({ query }: { query: Query }) => (
  <QueryForm query={query} className="flex items-center gap-2 text-[13px] print:hidden">
    <label htmlFor="growth-percent">Another growth, in %</label>
    <input
      id="growth-percent"
      name="growth"
      type="number"
      min={0}
      max={MOST_GROWTH_PERCENT}
      step="any"
      defaultValue={query.growth}
      className="field w-20"
    />
    <button className="button">Size it</button>
  </QueryForm>
);

function Details({
  review,
  view,
}: {
  review: Review;
  view: { links: ClusterLinks; query: Query };
}) {
  const { blindSpots, heatMaps, zone, asOf } = review;
  return (
    <div className="space-y-1.5">
      {blindSpots.length > 0 && (
        <Fold id="not-checked" title="Not checked" gist={formatCount(blindSpots.length, 'thing')}>
          <ul className="list-disc space-y-1 pl-5 text-[13px]">
            {blindSpots.map((text, index) => (
              <li key={index}>
                <Prose>{text}</Prose>
              </li>
            ))}
          </ul>
        </Fold>
      )}
      <ReviewSection table={forecastTable(review)} view={view}>
        <div className="chart-grid empty:hidden xl:grid-cols-3">
          {chartedForecasts(review).map((forecast) => (
            <TrendChart
              key={[forecast.resource, forecast.broker, forecast.volume].join()}
              forecast={forecast}
              asOf={asOf}
            />
          ))}
        </div>
      </ReviewSection>
      <ReviewSection table={lossTable(review)} view={view} />
      <ReviewSection table={sizeTable(review)} view={view} open={view.query.growth !== undefined}>
        <GrowthForm query={view.query} />
      </ReviewSection>
      <ReviewSection table={peakTable(review)} view={view} />
      <ReviewFold id="heat" title="By hour and weekday" lead={`Times are in ${zone}.`}>
        <div className="chart-grid">
          {heatMaps.map((map) => (
            <HeatGrid key={map.unit} map={map} />
          ))}
        </div>
      </ReviewFold>
      <ReviewSection table={traffic.quotaTable(review)} view={view} />
      <ReviewSection table={traffic.growingClientTable(review)} view={view} />
      <ReviewSection table={traffic.growingTopicTable(review)} view={view} />
      <ReviewSection table={incidentTable(review)} view={view} />
    </div>
  );
}

const PARAMETERS = ['growth'];

export default clusterPage(async (scope) => {
  const {
    cluster,
    range: { to },
    now,
    query,
  } = scope;
  const zone = zoneInUse(await loadPreferences());
  const growth = query.growth ? parseGrowthPercent(query.growth) : undefined;
  const review = await loadReview(scope, { to, zone, growth });
  const { week, summary } = review;
  const links = clusterLinks(cluster.name, week);
  const download = (format: string, label: string) => (
    <DownloadLink
      href={links.api('/capacity', {
        from: null,
        zone,
        growth,
        format,
        bom: format === 'csv' ? 'true' : null,
      })}
    >
      {label}
    </DownloadLink>
  );

  // The heading keeps its place in an empty week too, or its date field would lose the focus.
  return (
    <LinkScope cluster={cluster.name} {...week}>
      <div className="review space-y-3">
        <PageHeader
          title={
            <>
              Capacity review of {cluster.name}{' '}
              {review.simulated && <Badge tone="info">Simulated history</Badge>}
            </>
          }
          hint={formatWeek(week, zone)}
          actions={
            <>
              <WeekControls to={to} now={now} writtenIn={zone} />
              {download('markdown', 'Markdown')}
              {download('csv', 'CSV')}
            </>
          }
        />
        {isEmpty(review) ? (
          <EmptyState title="Nothing to review">
            <p data-answer>{plainText(summary)} Choose another week.</p>
          </EmptyState>
        ) : (
          <>
            <Opening review={review} answers={<Answers review={review} />} />
            <Details review={review} view={{ links, query }} />
          </>
        )}
        <EarlierActions review={review} />
      </div>
    </LinkScope>
  );
}, PARAMETERS);
