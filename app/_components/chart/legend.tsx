'use client';

import { formatClock, formatMoment } from '@/app/_lib/clock';
import { DAY_MS } from '@/lib/model/time-range';
import { UNIT_FORMATS, type Unit } from '@/lib/model/units';
import { useZone } from '../preferences';
import { bucketAt, latestOf, type ColoredLine } from './chart-line';
import { useCrosshair } from './crosshair';

/** How many characters a value may take, and the width of one. */
const VALUE_LENGTHS: Partial<Record<Unit, number>> = {
  bytesPerSec: 10,
  bytes: 8,
  seconds: 11,
  share: 5,
};
const CHARACTER_EM = 0.56;

export function Swatch({ line: { kind = 'line', color } }: { line: ColoredLine }) {
  const shapes = {
    line: 'w-3 border-t-2',
    dashed: 'w-3 border-t-2 border-dotted',
    limit: 'w-4 border-t-2 border-dashed',
    area: 'rounded-xs border-5',
    bar: 'rounded-xs border-5',
    band: 'rounded-xs border-5 opacity-40',
  };
  return (
    <span
      aria-hidden
      className={`inline-block shrink-0 ${shapes[kind]}`}
      style={{ borderColor: color }}
    />
  );
}

/** A line's value in one step, or the two edges of a band. Null where there is none. */
export function readingOf({ values, floor }: ColoredLine, index: number, unit: Unit) {
  const [low, high] = [floor?.[index], values[index]].map((value) =>
    value == null ? null : UNIT_FORMATS[unit](value),
  );
  return low && low !== high ? `${low} to ${high}` : (high ?? null);
}

interface LegendProps {
  lines: ColoredLine[];
  times: number[];
  stepMs: number;
  unit: Unit;
  restAt?: number;
  /** Such as "peak". */
  extremeName: string;
  isolated: string[];
  onIsolate: (labels: string[]) => void;
}

/** Each line's value under the crosshair, or else its latest, beside the worst of the range. */
export function Legend(props: LegendProps) {
  const { lines, times, stepMs, unit, restAt, extremeName, isolated, onIsolate } = props;
  const [moment, zone] = [useCrosshair() ?? restAt, useZone()];
  const formatTime = times.length * stepMs > DAY_MS ? formatMoment : formatClock;

  function valueOf(line: ColoredLine) {
    if (moment !== undefined) return readingOf(line, bucketAt(times, stepMs, moment), unit) ?? '–';
    if (line.kind === 'limit') return readingOf(line, times.length - 1, unit) ?? 'none now';
    const { index, isOld } = latestOf(line.values);
    const reading = readingOf(line, index, unit);
    if (reading === null) return 'not measured';
    return isOld ? `${reading} at ${formatTime(times[index] ?? 0, zone)}` : reading;
  }
  function choose(label: string, adding: boolean) {
    const others = isolated.filter((other) => other !== label);
    const wasOn = others.length < isolated.length;
    if (adding) onIsolate(wasOn ? others : [...others, label]);
    else onIsolate(wasOn && others.length === 0 ? [] : [label]);
  }

  return (
    <ul className="flex flex-wrap gap-x-0.5 px-3 pb-1.5 text-xs">
      {lines.map((line) => {
        const extreme =
          line.extreme === undefined
            ? ''
            : `${line.kind === 'bar' ? 'total' : extremeName} ${UNIT_FORMATS[unit](line.extreme)}`;
        // Fixed, or the legend would wrap anew and move the page as the crosshair changes the values.
        const length = (VALUE_LENGTHS[unit] ?? 7) * (line.floor ? 2.2 : 1) + extreme.length;
        const minWidth = `${(length * CHARACTER_EM).toFixed(1)}em`;
        const pressed = isolated.includes(line.label);
        return (
          <li key={line.label} className="max-w-full">
            <button
              type="button"
              aria-pressed={pressed}
              title="Show only this line. With Shift, add it."
              onClick={(event) =>
                choose(line.label, event.shiftKey || event.ctrlKey || event.metaKey)
              }
              className={`hover:bg-sunken aria-pressed:bg-sunken flex h-6 max-w-full items-center gap-1.5 rounded px-1 -outline-offset-2 ${isolated.length > 0 && !pressed && line.kind !== 'limit' ? 'line-through' : ''}`}
            >
              <Swatch line={line} />
              <span className="text-muted max-w-64 truncate">{line.label}</span>
              <span
                className="shrink-0 text-left whitespace-nowrap tabular-nums"
                style={{ minWidth }}
              >
                <span className="font-medium">{valueOf(line)}</span>{' '}
                <span className="text-muted">{extreme}</span>
              </span>
            </button>
          </li>
        );
      })}
    </ul>
  );
}
