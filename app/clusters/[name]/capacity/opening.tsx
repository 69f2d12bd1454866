import type { ReactNode } from 'react';
import { Answer } from '@/app/_components/answer';
import { Link } from '@/app/_components/link';
import { LinkScope } from '@/app/_components/link-scope';
import { Prose } from '@/app/_components/prose';
import { clusterLinks } from '@/app/_lib/links';
import { firstLimit } from '@/lib/analysis/capacity/first-limit';
import type { FleetReview } from '@/lib/analysis/capacity/fleet-review';
import { isEmpty, type Review } from '@/lib/analysis/capacity/review';
import { Actions } from './action-list';
import { TrendChart } from './trend-chart';

function DecidingForecast({ reviews, ofFleet }: { reviews: Review[]; ofFleet: boolean }) {
  const first = firstLimit(reviews.filter((review) => !isEmpty(review)));
  if (!first) return null;
  const { review, forecast, tone, sentence } = first;
  const { cluster, week, asOf } = review;
  return (
    <LinkScope cluster={cluster} {...week}>
      <Answer
        question="Which limit is reached first?"
        tone={tone}
        answer={
          <>
            {ofFleet && (
              <>
                <Link href={clusterLinks(cluster, { to: week.to }).capacity()}>{cluster}</Link>
                {': '}
              </>
            )}
            <Prose>{sentence}</Prose>
          </>
        }
      />
      {forecast && <TrendChart forecast={forecast} asOf={asOf} />}
    </LinkScope>
  );
}

/** A review's first screen: its answers and actions, with the deciding forecast beside them. */
export function Opening({ review, answers }: { review: Review | FleetReview; answers: ReactNode }) {
  const ofFleet = 'reviews' in review;
  return (
    <div className="grid grid-cols-1 items-start gap-3 lg:grid-cols-[3fr_2fr]">
      <div className="min-w-0 space-y-3">
        <div className="grid grid-cols-1 gap-3 sm:grid-cols-2">{answers}</div>
        <Actions review={review} />
      </div>
      <div id="first-limit" className="min-w-0 space-y-3">
        <DecidingForecast reviews={ofFleet ? review.reviews : [review]} ofFleet={ofFleet} />
      </div>
    </div>
  );
}
