'use client';

import { useChartScope } from '@/app/_components/chart/chart-scope';
import { placeIn } from '@/app/_components/chart/place';
import { TimeAxis } from '@/app/_components/chart/time-axis';
import { TimeOverlay } from '@/app/_components/chart/time-overlay';
import type { Answer, Verdict } from '@/lib/model/triage';

/** Each has a shape of its own, so that the strip reads without its colours. */
const LOOKS: Record<Verdict, { label: string; shape: string }> = {
  both: { label: 'Slow and throttled', shape: 'hatched h-full' },
  slow: { label: 'Slow', shape: 'bg-bad h-full' },
  throttled: { label: 'Throttled', shape: 'bg-warn/35 border-warn h-3/5 border' },
  healthy: { label: 'Kafka fine', shape: 'bg-good h-1' },
  unknown: { label: 'Cannot tell', shape: 'border-muted h-3/5 border border-dashed' },
};

type Timeline = Pick<Answer, 'timeline'>;

/** The verdict at each time of the range, on the charts' axis and with their marks. */
export function VerdictStrip({ timeline }: Timeline) {
  const { range } = useChartScope();
  const verdictAt = (at: number) =>
    timeline.findLast(({ from }) => from <= at)?.verdict ?? 'unknown';
  return (
    <div>
      <div className="relative flex h-5 items-center">
        {timeline.map((span) => (
          <span
            key={span.from}
            data-span={span.verdict}
            // A minute of trouble in a month must not vanish under its neighbours.
            className={`absolute ${LOOKS[span.verdict].shape} ${span.verdict === 'healthy' || span.verdict === 'unknown' ? '' : 'z-1 min-w-0.75'} pointer-events-none`}
            style={placeIn(range, span)}
          />
        ))}
        <TimeOverlay
          label="Verdicts over the range"
          describe={(at) => <p>{LOOKS[verdictAt(at)].label}</p>}
        />
      </div>
      <TimeAxis />
    </div>
  );
}

export function VerdictLegend({ timeline }: Timeline) {
  const shown = Object.entries(LOOKS).filter(([verdict]) =>
    timeline.some((span) => span.verdict === verdict),
  );
  return (
    <ul className="text-muted flex flex-wrap gap-x-2.5 text-xs leading-6">
      {shown.map(([verdict, { label, shape }]) => (
        <li key={verdict} className="flex items-center gap-1">
          <span aria-hidden className="flex h-3.5 items-center">
            <span className={`w-3 ${shape}`} />
          </span>
          {label}
        </li>
      ))}
    </ul>
  );
}
