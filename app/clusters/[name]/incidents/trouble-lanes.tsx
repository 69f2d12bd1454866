'use client';

import type { ReactNode } from 'react';
import { useChartScope } from '@/app/_components/chart/chart-scope';
import { TimeAxis } from '@/app/_components/chart/time-axis';
import { TimeOverlay } from '@/app/_components/chart/time-overlay';
import { placeIn } from '@/app/_components/chart/place';
import type { TroubleLane } from '@/lib/analysis/incidents/timeline';
import { FINDING_TITLES } from '@/lib/model/finding-titles';

const ROW = 'grid grid-cols-1 items-center gap-x-6 pr-5 pl-4 md:grid-cols-[20rem_1fr]';
/** Solid, hatched or thin, so that severity reads without its colour. */
const BARS = {
  critical: 'hatched h-3.5',
  warning: 'bg-warn h-3.5',
  info: 'bg-accent h-1.5',
};

/** A row for each trouble, on the same time axis and with the same marks as the charts. */
export function TroubleLanes({ lanes }: { lanes: (TroubleLane & { caption: ReactNode })[] }) {
  const { range } = useChartScope();
  return (
    <div className="card pb-1.5">
      <div className={`${ROW} pb-1.5`}>
        <div className="md:col-start-2">
          <TimeAxis />
        </div>
      </div>
      {lanes.map(({ key, kind, caption, spans }, index) => (
        <div key={key} className={ROW}>
          <p className="flex items-center gap-2 text-[13px] whitespace-nowrap *:last:truncate">
            {caption}
          </p>
          <div className="relative flex h-8 items-center">
            <span className="bg-line h-px w-full" />
            {spans
              .filter(({ from, to }) => to >= range.from && from <= range.to)
              .map((span) => (
                <span
                  key={span.from}
                  className={`absolute min-w-1 rounded-xs ${BARS[span.severity]}`}
                  style={placeIn(range, span)}
                />
              ))}
            <TimeOverlay
              label={FINDING_TITLES[kind]}
              quiet={index > 0}
              describe={(at) => (
                <p>
                  {FINDING_TITLES[kind]}:{' '}
                  {spans.find(({ from, to }) => from <= at && at <= to)?.severity ?? 'not found'}
                </p>
              )}
            />
          </div>
        </div>
      ))}
    </div>
  );
}
