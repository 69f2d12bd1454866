'use client';

import dynamic from 'next/dynamic';
import type { ReactNode } from 'react';
import { UNIT_FORMATS, type Unit } from '@/lib/model/units';
import type { Words } from '@/lib/model/words';
import { plainText } from '@/lib/text/plain-text';
import { Prose } from '../prose';
import { SourceNote } from '../source-note';
import { bucketAt, peakOf, withColors, withoutFarLimits, type ChartLine } from './chart-line';
import { useChartScope } from './chart-scope';
import { Legend, Swatch } from './legend';
import { LineEnds } from './line-ends';
import { placeIn } from './place';
import { TimeAxis } from './time-axis';
import { TimeOverlay } from './time-overlay';
import { useIsolated } from './use-isolated';
import { valueTicks } from './value-axis';

// It draws nothing until it knows its size, so the server is spared it and the verdict need not wait.
const Plot = dynamic(async () => (await import('./plot')).Plot, { ssr: false });

const LINES_IN_TOOLTIP = 12;

export interface TimeChartProps {
  title: Words;
  hint?: Words;
  unit: Unit;
  times: number[];
  stepMs: number;
  lines: ChartLine[];
  /** A fixed level, drawn like a limit. */
  threshold?: { label: string; value: number };
  /** The moment whose values the legend shows at rest, where that is not the end. */
  legendAt?: number;
  /** The MBeans or requests behind it, one to a line. */
  source: string;
  /** Why there may be no data, and what to do about it. */
  empty?: ReactNode;
}

/** The one time chart. Its range and marks come from the nearest `ChartScope`. */
export function TimeChart({
  title,
  hint,
  unit,
  times,
  stepMs,
  lines,
  threshold,
  legendAt,
  source,
  empty,
}: TimeChartProps) {
  const { range, shaded } = useChartScope();
  const format = UNIT_FORMATS[unit];
  const level: ChartLine[] = threshold
    ? [{ label: threshold.label, kind: 'limit', values: times.map(() => threshold.value) }]
    : [];
  const all = withColors([...lines, ...level]);
  const [isolated, isolate] = useIsolated(all.map(({ label }) => label));
  const shown = all.filter(
    ({ label, kind }) => isolated.length === 0 || isolated.includes(label) || kind === 'limit',
  );
  const hasData = lines.some(
    ({ kind, values }) => kind !== 'limit' && values.some((value) => value !== null),
  );

  const drawn = unit === 'share' ? shown : withoutFarLimits(shown, isolated);
  const ticks = valueTicks(peakOf(drawn), unit);
  const top = ticks.at(-1) ?? 1;

  function describe(at: number) {
    const index = bucketAt(times, stepMs, at);
    const largestFirst = shown.toSorted(
      (a, b) => (b.values[index] ?? -1) - (a.values[index] ?? -1),
    );
    return (shown.length > LINES_IN_TOOLTIP ? largestFirst.slice(0, LINES_IN_TOOLTIP) : shown).map(
      (line) => {
        const value = line.values[index];
        return (
          <p key={line.label} className="flex items-center gap-1.5">
            <Swatch line={line} />
            <span className="truncate">{line.label}</span>
            <span className="ml-auto pl-3 font-medium whitespace-nowrap tabular-nums">
              {value == null
                ? line.kind === 'limit'
                  ? 'none known'
                  : 'not measured'
                : format(value)}
            </span>
          </p>
        );
      },
    );
  }

  return (
    <figure aria-label={plainText(title)} className="card flex break-inside-avoid flex-col">
      <figcaption className="flex items-start justify-between gap-2 pt-2.5 pr-2.5 pl-4">
        <span className="line-clamp-3 min-w-0 flex-1 pt-0.5 text-[13px] wrap-anywhere">
          <span className="mr-2 font-semibold">
            <Prose>{title}</Prose>
          </span>{' '}
          {hint && (
            <span className="text-muted text-xs">
              <Prose>{hint}</Prose>
            </span>
          )}
        </span>
        <SourceNote source={source} />
      </figcaption>
      {hasData ? (
        <>
          <div className="mt-4 mr-7 mb-1 ml-[4.5rem]">
            <div className="relative h-36">
              {shaded && (
                <div className="bg-warn/10 absolute inset-y-0" style={placeIn(range, shaded)} />
              )}
              {ticks.map((tick) => (
                <div
                  key={tick}
                  aria-hidden
                  className="border-line/70 absolute inset-x-0 border-t"
                  style={{ top: `${(100 - (tick / top) * 100).toFixed(2)}%` }}
                >
                  <span className="text-muted absolute right-full -translate-y-1/2 pr-2 text-[11px] whitespace-nowrap tabular-nums">
                    {tick === 0 ? 0 : format(tick)}
                  </span>
                </div>
              ))}
              <Plot times={times} lines={drawn} range={range} top={top} />
              <LineEnds lines={drawn} top={top} />
              <TimeOverlay label={plainText(title)} describe={describe} />
            </div>
            <TimeAxis />
          </div>
          <Legend
            lines={all}
            times={times}
            stepMs={stepMs}
            unit={unit}
            restAt={legendAt}
            isolated={isolated}
            onIsolate={isolate}
          />
        </>
      ) : (
        <div className="text-muted m-auto px-6 py-12 text-center text-[13px]">
          {empty ??
            'Not measured in this range. Try a longer one, or see Setup for what the brokers expose.'}
        </div>
      )}
    </figure>
  );
}
