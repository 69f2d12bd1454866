'use client';

import { useState, type KeyboardEvent, type PointerEvent, type ReactNode } from 'react';
import { formatClock, formatMoment } from '@/app/_lib/clock';
import { absoluteParams } from '@/app/_lib/range-input';
import { SECOND_MS } from '@/lib/model/time-range';
import { plainText } from '@/lib/text/plain-text';
import { useZone } from '../preferences';
import { useNavigation } from '../use-navigation';
import { useChartScope } from './chart-scope';
import { moveCrosshair, useCrosshair } from './crosshair';
import { MarkLabels } from './mark-labels';

/** As shares of the range. */
const LEAST_DRAG = 0.015;
const MARK_REACH = 0.012;
const KEY_STEP = 0.01;
const MARK_SLOTS = 150;
const MARKS_IN_TOOLTIP = 4;

interface TimeOverlayProps {
  label: string;
  /** What the tooltip says about a moment. */
  describe: (at: number) => ReactNode;
  /** For one of many rows: marks are lines without heads or labels. */
  quiet?: boolean;
}

/** Fills a plot area with what all time views share: marks, crosshair, tooltip and drag to zoom. */
export function TimeOverlay({ label, describe, quiet = false }: TimeOverlayProps) {
  const { range, marks, fixed } = useChartScope();
  const [zone, crosshair, navigation] = [useZone(), useCrosshair(), useNavigation()];
  const [height, setHeight] = useState<number | null>(null);
  const [anchor, setAnchor] = useState<number | null>(null);

  const span = Math.max(range.to - range.from, 1);
  const shareOf = (at: number) => (at - range.from) / span;
  const within = (at: number) => Math.round(Math.min(Math.max(at, range.from), range.to));
  const percent = (share: number) => `${(share * 100).toFixed(2)}%`;
  const at = crosshair !== null && within(crosshair) === crosshair ? crosshair : null;

  function point(event: PointerEvent) {
    const box = event.currentTarget.getBoundingClientRect();
    const moment = within(range.from + ((event.clientX - box.left) / box.width) * span);
    setHeight((event.clientY - box.top) / box.height);
    moveCrosshair(moment);
    return moment;
  }
  function leave() {
    setHeight(null);
    setAnchor(null);
    moveCrosshair(null);
  }
  function zoom(start: number | null, end: number) {
    setAnchor(null);
    if (fixed || start === null || Math.abs(end - start) < span * LEAST_DRAG) return;
    const from = Math.floor(Math.min(start, end) / SECOND_MS) * SECOND_MS;
    const to = Math.ceil(Math.max(start, end) / SECOND_MS) * SECOND_MS;
    navigation.change(absoluteParams({ from, to }));
  }
  function onKeyDown(event: KeyboardEvent) {
    const current = at ?? range.to;
    const direction = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (direction) {
      event.preventDefault();
      setHeight(0);
      setAnchor(event.shiftKey ? (anchor ?? current) : null);
      moveCrosshair(within(current + direction * span * KEY_STEP));
    }
    if (event.key === 'Enter') zoom(anchor, current);
    if (event.key === 'Escape') leave();
  }

  const visible = marks.filter((mark) => within(mark.at) === mark.at);
  const slots = new Map(
    visible.map((mark) => [Math.round(shareOf(mark.at) * MARK_SLOTS), mark.at]),
  );
  const near =
    at === null ? [] : visible.filter((mark) => Math.abs(mark.at - at) <= span * MARK_REACH);

  return (
    <div
      role="group"
      tabIndex={0}
      aria-label={`${label}. Arrow keys read values${fixed ? '' : '; with Shift they select, and Enter zooms'}.`}
      data-plot
      className="absolute inset-0 cursor-crosshair touch-pan-y select-none"
      onPointerMove={point}
      onPointerDown={(event) => {
        if (event.button !== 0) return;
        event.currentTarget.setPointerCapture(event.pointerId);
        setAnchor(point(event));
      }}
      onPointerUp={(event) => zoom(anchor, point(event))}
      onPointerLeave={(event) => event.pointerType === 'mouse' && leave()}
      onPointerCancel={leave}
      onBlur={leave}
      onKeyDown={onKeyDown}
    >
      {[...slots.values()].map((time) => (
        <div
          key={time}
          data-mark
          className="border-muted/45 absolute inset-y-0 border-l border-dotted"
          style={{ left: percent(shareOf(time)) }}
        >
          {!quiet && (
            <div className="bg-muted absolute -top-1.5 -left-[3.5px] size-1.5 rotate-45" />
          )}
        </div>
      ))}
      {!quiet && <MarkLabels marks={visible} range={range} />}
      {at !== null && (
        <div
          data-crosshair
          className="bg-ink/50 absolute inset-y-0 w-px"
          style={{ left: percent(shareOf(at)) }}
        />
      )}
      {at !== null && anchor !== null && !fixed && (
        <div
          className="bg-accent/15 absolute inset-y-0"
          style={{
            left: percent(shareOf(Math.min(at, anchor))),
            width: percent(Math.abs(at - anchor) / span),
          }}
        />
      )}
      {at !== null && height !== null && (
        <div
          role="status"
          className="card pointer-events-none absolute z-20 mx-3 w-max max-w-56 space-y-1 px-2.5 py-2 text-xs shadow-lg sm:max-w-72"
          style={{
            top: percent(Math.min(Math.max(height, 0), 1)),
            ...(shareOf(at) < 0.4
              ? { left: percent(shareOf(at)) }
              : { right: percent(1 - shareOf(at)) }),
          }}
        >
          <p className="text-muted tabular-nums">{formatMoment(at, zone)}</p>
          {describe(at)}
          {near.slice(0, MARKS_IN_TOOLTIP).map((mark, index) => (
            <p key={index} className="border-t pt-1 wrap-anywhere">
              <span className="text-muted">◆ {formatClock(mark.at, zone)}</span>{' '}
              {plainText(mark.summary)}
            </p>
          ))}
          {near.length > MARKS_IN_TOOLTIP && (
            <p className="text-muted">and {near.length - MARKS_IN_TOOLTIP} more changes</p>
          )}
        </div>
      )}
      {navigation.progress}
    </div>
  );
}
