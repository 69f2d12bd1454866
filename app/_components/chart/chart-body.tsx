'use client';

import { UNIT_FORMATS, type Unit } from '@/lib/model/units';
import { bucketAt, peakOf, withoutFarLimits, type ColoredLine } from './chart-line';
import { useChartScope } from './chart-scope';
import { useInSight } from './in-sight';
import { Legend, readingOf, Swatch } from './legend';
import { LineEnds } from './line-ends';
import { placeIn } from './place';
import { Plot } from './plot';
import { TimeAxis } from './time-axis';
import { TimeOverlay } from './time-overlay';
import { useIsolated } from './use-isolated';
import { valueTicks } from './value-axis';

interface ChartBodyProps {
  label: string;
  unit: Unit;
  times: number[];
  stepMs: number;
  lines: ColoredLine[];
  threshold?: { label: string; value: number };
  legendAt?: number;
  extremeName: string;
  /** Some lines were joined into one. */
  isCrowded: boolean;
  compact?: boolean;
}

/** The plot, its axes and its legend. */
export function ChartBody(props: ChartBodyProps) {
  const { label, unit, times, stepMs, lines, threshold } = props;
  const { range, shaded } = useChartScope();
  const [ref, inSight] = useInSight();
  const level: ColoredLine[] = threshold
    ? [
        {
          label: threshold.label,
          kind: 'limit',
          color: 'var(--color-bad)',
          values: times.map(() => threshold.value),
        },
      ]
    : [];
  const all = [...lines, ...level];
  const labels = all.map((line) => line.label);
  const [isolated, isolate] = useIsolated(labels, props.isCrowded);
  const shown = all.filter(
    (line) => isolated.length === 0 || isolated.includes(line.label) || line.kind === 'limit',
  );
  const drawn = unit === 'share' ? shown : withoutFarLimits(shown, isolated);
  const ticks = valueTicks(peakOf(drawn), unit);
  const top = ticks.at(-1) ?? 1;

  const describe = (at: number) =>
    shown.map((line) => (
      <p key={line.label} className="flex items-center gap-1.5">
        <Swatch line={line} />
        <span className="truncate">{line.label}</span>
        <span className="ml-auto pl-3 font-medium whitespace-nowrap tabular-nums">
          {readingOf(line, bucketAt(times, stepMs, at), unit) ??
            (line.kind === 'limit' ? 'none known' : 'not measured')}
        </span>
      </p>
    ));

  return (
    <>
      <div ref={ref} className="mt-5 mr-7 ml-[4.5rem]">
        <div className={`relative ${props.compact ? 'h-24' : 'h-36'}`}>
          {shaded && (
            <div className="bg-warn/10 absolute inset-y-0" style={placeIn(range, shaded)} />
          )}
          {inSight && (
            <>
              {ticks.map((tick) => (
                <div
                  key={tick}
                  aria-hidden
                  className="border-line/70 absolute inset-x-0 border-t"
                  style={{ top: `${(100 - (tick / top) * 100).toFixed(2)}%` }}
                >
                  <span className="text-muted absolute right-full -translate-y-1/2 pr-2 text-[11px] whitespace-nowrap tabular-nums">
                    {tick === 0 ? 0 : UNIT_FORMATS[unit](tick)}
                  </span>
                </div>
              ))}
              <Plot times={times} lines={drawn} range={range} top={top} />
              <LineEnds lines={drawn} top={top} />
            </>
          )}
          <TimeOverlay label={label} describe={describe} />
        </div>
        <div className="h-5">{inSight && <TimeAxis />}</div>
      </div>
      <Legend
        lines={all}
        times={times}
        stepMs={stepMs}
        unit={unit}
        restAt={props.legendAt}
        extremeName={props.extremeName}
        isolated={isolated}
        onIsolate={isolate}
      />
    </>
  );
}
