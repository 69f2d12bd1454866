import type { TroubleLane } from '@/lib/analysis/incidents/timeline';
import { FINDING_TITLES } from '@/lib/model/finding-titles';
import { formatNumber } from '@/lib/model/units';
import { LaneChart } from './chart/lane-chart';
import { SubjectLinks } from './names';

const MOST_LANES = 10;

/** When each trouble held, on the same time axis and with the same marks as the charts. */
export function TroubleLanes({ lanes }: { lanes: TroubleLane[] }) {
  const captioned = lanes.slice(0, MOST_LANES).map(({ key, kind, subject, spans }) => ({
    key,
    title: FINDING_TITLES[kind],
    spans,
    caption: <SubjectLinks subject={subject} />,
  }));
  return (
    <div className="card pb-1.5">
      <LaneChart lanes={captioned} />
      {lanes.length > MOST_LANES && (
        <p className="text-muted px-4 py-1 text-xs">
          And {formatNumber(lanes.length - MOST_LANES)} more, which are listed below.
        </p>
      )}
    </div>
  );
}
