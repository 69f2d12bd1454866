import type { ReactNode } from 'react';
import type { Unit } from '@/lib/model/units';
import type { Words } from '@/lib/model/words';
import { plainText } from '@/lib/text/plain-text';
import { Prose } from '../prose';
import { SourceNote } from '../source-note';
import { ChartBody } from './chart-body';
import { hasData, type BadSide, type ChartLine } from './chart-line';
import { linesToSend } from './lines-to-send';

export interface Chart {
  title: Words;
  hint?: Words;
  unit: Unit;
  times: number[];
  stepMs: number;
  lines: ChartLine[];
  /** A fixed level, drawn like a limit. */
  threshold?: { label: string; value: number };
  /** Whether the legend gives each line's peak, as by default, or its low. */
  bad?: BadSide;
  /** Its steps are means, and the samples behind them are not known. */
  onlyMeans?: boolean;
  /** When a flat chart is folded away. By default, at zero or well clear of its limit. */
  foldsFlat?: 'never' | 'at-any-level';
  /** The moment whose values the legend shows, alone, as for a forecast. */
  legendAt?: number;
  /** The MBeans or requests behind it, one to a line. */
  source: string;
  /** Why there may be no data, and what to do about it. */
  empty?: ReactNode;
}

interface TimeChartProps extends Chart {
  /** The page's parameter of that name. */
  only?: string;
  compact?: boolean;
}

/** The one time chart. Its range and marks come from the nearest `ChartScope`. */
export function TimeChart(props: TimeChartProps) {
  const { title, hint, source, empty, bad = 'high' } = props;
  const lines = linesToSend(props.lines, {
    bad,
    only: props.only,
    withExtremes: props.legendAt === undefined,
  });
  const [ofSamples, ofMeans] = bad === 'low' ? ['low', 'lowest mean'] : ['peak', 'highest mean'];
  return (
    <figure aria-label={plainText(title)} className="card flex break-inside-avoid flex-col">
      <figcaption className="flex items-start justify-between gap-2 pt-2 pr-2.5 pl-4">
        <span className="line-clamp-3 min-w-0 flex-1 pt-0.5 text-[13px] wrap-anywhere">
          <span className="mr-2 font-semibold">
            <Prose>{title}</Prose>
          </span>{' '}
          {hint && (
            <span className="text-muted inline-block text-xs">
              <Prose>{hint}</Prose>
            </span>
          )}
        </span>
        <SourceNote source={source} />
      </figcaption>
      {hasData(lines) ? (
        <ChartBody
          label={plainText(title)}
          unit={props.unit}
          times={props.times}
          stepMs={props.stepMs}
          lines={lines}
          threshold={props.threshold}
          legendAt={props.legendAt}
          extremeName={props.onlyMeans ? ofMeans : ofSamples}
          isCrowded={lines.length < props.lines.length}
          compact={props.compact}
        />
      ) : (
        <div className="text-muted m-auto px-6 py-12 text-center text-[13px]">
          {empty ??
            'Not measured in this range. Try a longer one, or see Setup for what the brokers expose.'}
        </div>
      )}
    </figure>
  );
}
