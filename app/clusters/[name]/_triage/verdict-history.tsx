import { ChartScope } from '@/app/_components/chart/chart-scope';
import { Fold } from '@/app/_components/fold';
import { Link } from '@/app/_components/link';
import { Prose } from '@/app/_components/prose';
import { Time } from '@/app/_components/time';
import type { ClusterView } from '@/app/_data/cluster-view';
import type { Answer } from '@/lib/model/triage';
import { formatCount } from '@/lib/model/units';
import { VerdictLegend, VerdictStrip } from './verdict-strip';

const MOST_CHANGES = 12;

/** The strip of verdicts, and the changes that are marked on it. */
export function VerdictHistory({
  view: { range, links },
  triage: { timeline, changes },
}: {
  view: ClusterView;
  triage: Answer;
}) {
  if (range.from === range.to) return null;
  return (
    <section
      aria-label="Over the range"
      className={`card px-3 pb-0.5 max-sm:order-1 sm:px-4 ${changes.length > 0 ? 'pt-6' : 'pt-3'}`}
    >
      <ChartScope range={range} marks={changes}>
        <VerdictStrip timeline={timeline} />
      </ChartScope>
      <div className="flex flex-wrap justify-between gap-x-2">
        <VerdictLegend timeline={timeline} />
        {changes.length > 0 && (
          <Fold plain title={formatCount(changes.length, 'change')} className="open:w-full">
            <ul className="space-y-1 pb-2 text-[13px] wrap-anywhere">
              {changes
                .toReversed()
                .slice(0, MOST_CHANGES)
                .map(({ at, summary }, index) => (
                  <li key={index}>
                    <span className="text-muted mr-1">
                      <Time at={at} />
                    </span>{' '}
                    <Prose>{summary}</Prose>
                  </li>
                ))}
              {changes.length > MOST_CHANGES && (
                <li>
                  <Link href={links.incidents()}>
                    And {formatCount(changes.length - MOST_CHANGES, 'earlier one')}
                  </Link>
                </li>
              )}
            </ul>
          </Fold>
        )}
      </div>
    </section>
  );
}
