'use client';

import type { ReactNode } from 'react';
import { useChartScope } from '@/app/_components/chart/chart-scope';
import { placeIn } from '@/app/_components/chart/place';
import { TimeAxis } from '@/app/_components/chart/time-axis';
import { TimeOverlay } from '@/app/_components/chart/time-overlay';
import { Link } from '@/app/_components/link';
import { useZone } from '@/app/_components/preferences';
import { formatSpan } from '@/app/_lib/clock';
import { changeQuery, type Query } from '@/app/_lib/search-params';
import type { BrokerRow, IsrMap, OutSpan } from '@/lib/analysis/isr/broker-map';
import { MINUTE_MS, type TimeRange } from '@/lib/model/time-range';
import { formatCount, formatNumber } from '@/lib/model/units';

/** More brokers than this that were never out share one row. */
const MOST_CALM_ROWS = 6;
const MOST_IN_TOOLTIP = 10;
const SIDES = '[--left:4.5rem] [--right:3rem] sm:[--left:11rem] sm:[--right:11rem]';
const ROW = 'grid h-6 grid-cols-[var(--left)_1fr_var(--right)] items-center text-xs';
const IN_SYNC = 'bg-good/60 h-0.5';
const UNSEEN = 'bg-sunken border-muted/60 border border-dashed';
const CELL = 'border-bad rounded-xs border';
/** Filled as well as darker, and with its count written in wherever there is room. */
const SOME = 'bg-bad-soft text-bad';
const MOST = 'bg-bad text-surface';

const describeSpan = ({ out, held, isPeak }: OutSpan) =>
  `out of ${isPeak ? 'up to ' : ''}${formatNumber(out)} of its ${formatCount(held, 'partition')}`;

/** On a phone, whether a broker is out at the end shows in its bar alone. */
const Figures = ({ most, end }: { most: ReactNode; end: ReactNode }) => (
  <span className="text-muted grid text-right tabular-nums sm:grid-cols-[4rem_1fr]">
    <span>{most}</span>
    <span className="max-sm:hidden">{end}</span>
  </span>
);

function Row({
  label,
  seen,
  most,
  end,
  children,
}: {
  label: ReactNode;
  seen: TimeRange[];
  most: ReactNode;
  end: ReactNode;
  children?: ReactNode;
}) {
  const { range } = useChartScope();
  return (
    <li className={ROW}>
      <span className="truncate pr-2">{label}</span>
      <span className="relative flex h-full items-center">
        {seen.map((span) => (
          <span
            key={`${span.from} ${span.to}`}
            className={`absolute ${IN_SYNC}`}
            style={placeIn(range, span)}
          />
        ))}
        {children}
      </span>
      <Figures most={most} end={end} />
    </li>
  );
}

function OneBroker({ row, query }: { row: BrokerRow; query: Query }) {
  const { broker, rack, seen, spans, mostOut, atEnd } = row;
  const [{ range }, zone] = [useChartScope(), useZone()];
  const narrowed = { broker, page: null, 'changes.page': null };
  function linkTo({ from, to }: TimeRange) {
    const margin = Math.max(MINUTE_MS, (to - from) / 10);
    const time = (at: number) => new Date(at).toISOString();
    const around = { from: time(from - margin), to: time(Math.min(to + margin, range.to)) };
    return changeQuery(query, { ...narrowed, ...around });
  }
  const label = (
    <>
      <Link href={changeQuery(query, narrowed)} className="link-quiet py-1 font-medium">
        Broker {broker}
      </Link>
      {rack !== null && <span className="text-muted max-sm:hidden"> rack {rack}</span>}
    </>
  );
  const end = atEnd ? (
    <>
      <span className={atEnd.out > 0 ? 'text-bad font-semibold' : undefined}>
        {formatNumber(atEnd.out)}
      </span>{' '}
      of {formatNumber(atEnd.held)}
    </>
  ) : (
    '–'
  );
  return (
    <Row
      label={label}
      seen={seen}
      most={
        mostOut ? (
          <b className="text-ink font-semibold">{formatNumber(mostOut)}</b>
        ) : (
          (mostOut ?? '–')
        )
      }
      end={end}
    >
      {spans.map((span) => {
        const text = `Broker ${broker} was ${describeSpan(span)}, ${formatSpan(span, zone)}`;
        const count = `${span.isPeak ? '≤' : ''}${formatNumber(span.out)}`;
        return (
          <Link
            key={span.from}
            href={linkTo(span)}
            title={text}
            aria-label={text}
            // The row's link, and the arrow keys on the plot, serve a keyboard with fewer stops.
            tabIndex={-1}
            data-out={span.out}
            data-broker={broker}
            className={`${CELL} ${2 * span.out >= span.held ? MOST : SOME} @container absolute z-1 h-4.5 min-w-1.5 text-center text-[11px] leading-4 font-semibold tabular-nums`}
            style={placeIn(range, span)}
          >
            <span className={count.length > 2 ? '@max-[2.5rem]:hidden' : '@max-[0.9rem]:hidden'}>
              {count}
            </span>
          </Link>
        );
      })}
    </Row>
  );
}

const KEY = [
  [`${CELL} ${MOST} h-3`, 'out of half or more of its partitions'],
  [`${CELL} ${SOME} h-3`, 'out of fewer'],
  [IN_SYNC, 'in sync'],
  [`${UNSEEN} h-3`, 'not seen'],
];

export function BrokerMap({ map: { brokers, unseen }, query }: { map: IsrMap; query: Query }) {
  const { range } = useChartScope();
  const calm = brokers.filter(({ mostOut }) => mostOut === 0);
  const merged = calm.length > MOST_CALM_ROWS ? calm : [];
  const mergedSeen = new Map(
    merged.flatMap(({ seen }) => seen.map((span) => [`${span.from} ${span.to}`, span])),
  );

  function describe(at: number) {
    const holds = ({ from, to }: TimeRange) => from <= at && at <= to;
    if (unseen.some(holds)) return <p>Not seen at this time.</p>;
    const out = brokers.flatMap(({ broker, spans }) =>
      spans
        .filter(holds)
        .slice(-1)
        .map((span) => `Broker ${broker}: ${describeSpan(span)}`),
    );
    if (out.length === 0) return <p>No replica was out of sync.</p>;
    const more = out.length > MOST_IN_TOOLTIP ? [`and ${out.length - MOST_IN_TOOLTIP} more`] : [];
    return [...out.slice(0, MOST_IN_TOOLTIP), ...more].map((text) => <p key={text}>{text}</p>);
  }

  return (
    <figure aria-label="Brokers out of sync" className={`card px-3 py-2 ${SIDES}`}>
      <div className={ROW}>
        <div className="col-start-2">
          <TimeAxis />
        </div>
        <Figures most="Peak" end="At the end" />
      </div>
      <div className="relative mt-4">
        <ul>
          {brokers
            .filter((row) => !merged.includes(row))
            .map((row) => (
              <OneBroker key={row.broker} row={row} query={query} />
            ))}
          {merged.length > 0 && (
            <Row
              label={
                merged.length < brokers.length ? `${merged.length} others` : `All ${merged.length}`
              }
              seen={[...mergedSeen.values()]}
              most={0}
              end={merged.some(({ atEnd }) => atEnd) ? 0 : '–'}
            />
          )}
        </ul>
        <div className="absolute inset-y-0 right-(--right) left-(--left)">
          {unseen.map((gap) => (
            <span
              key={gap.from}
              data-unseen
              className={`${UNSEEN} text-muted @container absolute inset-y-0 flex min-w-0.5 items-center justify-center text-xs`}
              style={placeIn(range, gap)}
            >
              <span className="@max-[3.5rem]:hidden">Not seen</span>
            </span>
          ))}
          <TimeOverlay label="Brokers out of sync" describe={describe} />
        </div>
      </div>
      <figcaption className="text-muted mt-2 flex flex-wrap gap-x-4 text-xs">
        {KEY.map(([style, label]) => (
          <span key={label} className="flex items-center gap-1.5">
            <span className={`w-5 ${style}`} />
            {label}
          </span>
        ))}
      </figcaption>
    </figure>
  );
}
