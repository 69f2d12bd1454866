'use client';

import { ChevronDown, Clock, ZoomOut } from 'lucide-react';
import { useRef, useState, type SubmitEvent } from 'react';
import { formatSpan, formatTimestamp } from '@/app/_lib/clock';
import {
  absoluteParams,
  isRelative,
  RANGE_PRESETS,
  rangeOrNull,
  typedMoment,
  typedRange,
  zoomedOut,
} from '@/app/_lib/range-input';
import { changeQuery } from '@/app/_lib/search-params';
import { InputError } from '@/lib/model/input-error';
import { HOUR_MS, type TimeRange } from '@/lib/model/time-range';
import { formatDuration } from '@/lib/model/units';
import { Link } from '../link';
import { closeMenu, Menu } from '../menu';
import { usePreferences, useZone } from '../preferences';
import { useNavigation } from '../use-navigation';
import { Segmented } from './segmented';

interface RangePickerProps {
  renderedAt: number;
  /** Names what a page shows in place of the default range. */
  ownRange?: string;
  /** Of a page whose default range is whole hours, and not 15 minutes. */
  defaultSpanMs?: number;
}

export function RangePicker({ renderedAt, ownRange, defaultSpanMs }: RangePickerProps) {
  const { query, change, progress } = useNavigation();
  const [preferences, zone] = [usePreferences(), useZone()];
  const moment = useRef<HTMLInputElement>(null);
  const [problem, setProblem] = useState('');

  const range = rangeOrNull(query, renderedAt, 'UTC', defaultSpanMs);
  const to = query.to || 'now';
  const defaultFrom = defaultSpanMs ? `now-${defaultSpanMs / HOUR_MS}h` : 'now-15m';
  const from = query.from || (to === 'now' ? defaultFrom : '');
  const preset = RANGE_PRESETS.find((option) => !ownRange && option.from === from && to === 'now');
  const editable = (text: string, at?: number) =>
    isRelative(text) || at === undefined ? text : formatTimestamp(at, zone);
  const typed = { from: editable(from, range?.from), to: editable(to, range?.to) };
  function describe(shown: TimeRange) {
    if (isRelative(from) && to === 'now') return `Last ${formatDuration(shown.to - shown.from)}`;
    return isRelative(from) || isRelative(to)
      ? `${typed.from} to ${typed.to}`
      : formatSpan(shown, zone);
  }

  function submit(event: SubmitEvent<HTMLFormElement>, now: number) {
    event.preventDefault();
    const {
      around,
      from = '',
      to = '',
    } = Object.fromEntries(new FormData(event.currentTarget)) as Record<string, string>;
    try {
      change(
        around === undefined
          ? typedRange({ from, to: to || 'now' }, now, zone)
          : typedMoment(around, now, zone),
      );
      setProblem('');
      closeMenu(event.currentTarget);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      setProblem(error.message);
    }
  }
  function zoomOut() {
    const current = rangeOrNull(query, Date.now(), 'UTC', defaultSpanMs);
    if (!current) return;
    const wider = zoomedOut(current, Date.now());
    const minutes = Math.ceil((wider.to - wider.from) / 60_000);
    change(
      to === 'now'
        ? { from: minutes % 60 ? `now-${minutes}m` : `now-${minutes / 60}h` }
        : absoluteParams(wider),
    );
  }

  return (
    <>
      <Menu
        name="Time range"
        shrinks
        // On a phone, focus would raise the keyboard over the presets.
        onOpen={() => matchMedia('(pointer: coarse)').matches || moment.current?.focus()}
        buttonClassName="button max-w-full"
        panelClassName="flex gap-1.5 max-sm:fixed max-sm:inset-x-2 sm:right-0 sm:w-[30rem]"
        label={
          <>
            <Clock aria-hidden className="text-muted size-3.5 shrink-0" />
            <span className="truncate">
              {ownRange ?? (range ? (preset?.label ?? describe(range)) : 'Choose a range')}
            </span>
            {preferences.clock === 'utc' && <span className="text-muted">UTC</span>}
            <ChevronDown aria-hidden className="text-muted size-3.5 shrink-0" />
          </>
        }
      >
        <ul className="w-32 shrink-0 border-r pr-1.5 sm:w-36">
          {RANGE_PRESETS.map((option) => (
            <li key={option.from}>
              <Link
                href={changeQuery(query, { from: option.from, to: null })}
                scroll={false}
                aria-current={option === preset}
                className="menu-item"
              >
                {option.label}
              </Link>
            </li>
          ))}
        </ul>
        <div className="min-w-0 flex-1 space-y-3 p-1.5">
          <form onSubmit={(event) => submit(event, Date.now())} className="flex items-end gap-1.5">
            <label className="eyebrow grid min-w-0 flex-1 gap-1">
              Around a moment
              <input
                ref={moment}
                name="around"
                required
                placeholder="last night 03:10"
                autoComplete="off"
                className="field text-ink font-normal"
              />
            </label>
            <button className="button">Show</button>
          </form>
          <form
            key={`${query.from} ${query.to} ${zone}`}
            onSubmit={(event) => submit(event, Date.now())}
            className="grid grid-cols-[minmax(0,1fr)_auto] items-end gap-1.5 border-t pt-3"
          >
            {(['from', 'to'] as const).map((end) => (
              <label key={end} className="eyebrow col-start-1 grid gap-1 capitalize">
                {end}
                <input
                  name={end}
                  required={end === 'from'}
                  defaultValue={typed[end]}
                  autoComplete="off"
                  className="field text-ink font-normal tabular-nums"
                />
              </label>
            ))}
            <button className="button">Apply</button>
          </form>
          <p role="alert" className="text-bad text-xs wrap-anywhere empty:hidden">
            {problem}
          </p>
          <Segmented
            label="Time zone"
            value={preferences.clock}
            onChange={(clock) => preferences.choose('clock', clock)}
            options={{ local: 'Local time', utc: 'UTC' }}
          />
        </div>
      </Menu>
      <button
        type="button"
        title="Zoom out"
        aria-label="Zoom out"
        onClick={zoomOut}
        hidden={Boolean(ownRange)}
        className="button w-8 px-0 max-sm:hidden"
      >
        <ZoomOut aria-hidden className="size-3.5" />
      </button>
      {progress}
    </>
  );
}
