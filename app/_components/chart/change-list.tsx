'use client';

import { formatCount } from '@/lib/model/units';
import { MARK_LABELS } from '@/lib/text/mark-labels';
import { Fold } from '../fold';
import { Prose } from '../prose';
import { Time } from '../time';
import { useChartScope } from './chart-scope';

const MOST_LISTED = 30;

/** The marks on the charts above it, in full. */
export function ChangeList() {
  const { range, marks } = useChartScope();
  const within = marks.filter(({ at }) => at >= range.from && at <= range.to);
  if (within.length === 0) return null;
  return (
    <Fold
      plain
      title={`◆ ${formatCount(within.length, 'mark')}`}
      gist={[...new Set(within.map(({ kind }) => MARK_LABELS[kind]))].join(' · ')}
    >
      <ul className="space-y-1 pl-5.5 text-[13px] wrap-anywhere">
        {within.length > MOST_LISTED && (
          <li className="text-muted">The last {MOST_LISTED}. Zoom in for the others.</li>
        )}
        {within.slice(-MOST_LISTED).map(({ at, summary }, index) => (
          <li key={index}>
            <span className="text-muted mr-2">
              <Time at={at} />
            </span>
            <Prose>{summary}</Prose>
          </li>
        ))}
      </ul>
    </Fold>
  );
}
