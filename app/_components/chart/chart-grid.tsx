import { shortenWords } from '@/app/_lib/short-name';
import { formatCount } from '@/lib/model/units';
import { plainText } from '@/lib/text/plain-text';
import { Fold } from '../fold';
import { ChangeList } from './change-list';
import { hasData } from './chart-line';
import { flatLevel } from './flat-chart';
import { OnceInSight } from './in-sight';
import { TimeChart, type Chart } from './time-chart';

const IN_A_ROW = 3;

interface ChartGridProps {
  /** The most telling first. */
  charts: Chart[];
  /** The page's parameter of that name. */
  only?: string;
  /** Shows one low row, and folds the rest. */
  oneRow?: boolean;
  /** For all but one of a page's grids: the marks are listed once. */
  withoutChanges?: boolean;
}

const titleOf = ({ title }: Chart) => shortenWords(plainText(title));

function Grid({ charts, only, oneRow }: ChartGridProps) {
  if (charts.length === 0) return null;
  const columns =
    charts.length % IN_A_ROW === 0 || (oneRow && charts.length > IN_A_ROW)
      ? 'xl:grid-cols-3'
      : 'lg:*:last:odd:col-span-2';
  return (
    <div className={`chart-grid ${columns}`}>
      {charts.map((chart, index) => (
        <TimeChart key={`${titleOf(chart)} ${index}`} {...chart} only={only} compact={oneRow} />
      ))}
    </div>
  );
}

/** Charts side by side. Flat and empty ones fold away, to a line that says what they held. */
export function ChartGrid(props: ChartGridProps) {
  const { charts, oneRow } = props;
  const empty = charts.filter(({ lines }) => !hasData(lines));
  const levels = new Map(charts.map((chart) => [chart, flatLevel(chart)]));
  const flat = charts.filter((chart) => levels.get(chart) !== null);
  const telling = charts.filter((chart) => !empty.includes(chart) && !flat.includes(chart));
  const shown = oneRow ? telling.slice(0, IN_A_ROW) : telling;
  const more = telling.slice(shown.length);

  const folded = [...more, ...flat, ...empty];
  const held = flat.map((chart) => `${titleOf(chart)} ${levels.get(chart)}`);
  const gist = [
    flat.length > 0 && `Flat where measured: ${held.join('; ')}.`,
    empty.length > 0 && `Not measured: ${empty.map(titleOf).join('; ')}.`,
  ];
  return (
    <div className="space-y-1.5">
      <Grid {...props} charts={shown} />
      {folded.length > 0 && (
        <Fold
          plain
          data-folded-charts
          title={formatCount(folded.length, shown.length > 0 ? 'more chart' : 'chart')}
          gist={gist.filter(Boolean).join(' ')}
        >
          <OnceInSight>
            <Grid {...props} charts={folded} />
          </OnceInSight>
          {oneRow && <ChangeList />}
        </Fold>
      )}
      {!props.withoutChanges && !oneRow && shown.length > 0 && <ChangeList />}
    </div>
  );
}
