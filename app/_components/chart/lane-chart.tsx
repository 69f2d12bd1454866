'use client';

import type { ReactNode } from 'react';
import type { TroubleLane } from '@/lib/answer/incidents/timeline';
import { useChartScope } from './chart-scope';
import { placeIn } from './place';
import { TimeAxis } from './time-axis';
import { TimeOverlay } from './time-overlay';

const ROW = 'grid grid-cols-1 items-center gap-x-6 pr-7 pl-4 md:grid-cols-[21rem_1fr]';
/** Hatched, plain or thin, so that severity reads without its colour. */
const BARS = {
  critical: 'hatched h-3.5',
  warning: 'bg-warn/35 border-warn h-3.5 border',
  info: 'bg-accent h-1.5',
};

interface Lane extends Pick<TroubleLane, 'key' | 'spans'> {
  title: string;
  caption: ReactNode;
}

export function LaneChart({ lanes }: { lanes: Lane[] }) {
  const { range, marks } = useChartScope();
  return (
    <>
      <div className={`${ROW} pt-1 ${marks.length > 0 ? 'md:pb-5' : 'pb-1'}`}>
        <div className="md:col-start-2">
          <TimeAxis />
        </div>
      </div>
      {lanes.map(({ key, title, caption, spans }, index) => (
        <div key={key} className={ROW}>
          <p
            className={`flex max-h-10 flex-wrap gap-x-2 overflow-hidden text-[13px] leading-5 ${index === 0 && marks.length > 0 ? 'max-md:mb-5' : ''}`}
          >
            <span className="font-medium">{title}</span>
            {caption}
          </p>
          <div className="relative flex min-h-7 items-center self-stretch">
            <span className="bg-line h-px w-full" />
            {spans
              .filter(({ from, to }) => to >= range.from && from <= range.to)
              .map((span) => (
                <span
                  key={span.from}
                  className={`absolute min-w-1.5 rounded-xs ${BARS[span.severity]}`}
                  style={placeIn(range, span)}
                />
              ))}
            <TimeOverlay
              label={title}
              quiet={index > 0}
              describe={(at) => (
                <p>
                  {title}:{' '}
                  {spans.find(({ from, to }) => from <= at && at <= to)?.severity ?? 'not found'}
                </p>
              )}
            />
          </div>
        </div>
      ))}
    </>
  );
}
