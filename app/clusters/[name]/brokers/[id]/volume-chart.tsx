import { ChartGrid } from '@/app/_components/chart/chart-grid';
import type { Chart } from '@/app/_components/chart/time-chart';
import type { TimeSeries, VolumeLine } from '@/lib/model/history';
import { fullness } from '@/lib/queries/volumes';
import { formatBytes } from '@/lib/model/units';

/** How full each volume of one broker is. */
export function VolumeChart({ series, limit }: { series: TimeSeries<VolumeLine>; limit: number }) {
  const chart: Chart = {
    title: 'How full each volume is',
    unit: 'share',
    source: 'DescribeLogDirs',
    times: series.times,
    stepMs: series.stepMs,
    threshold: { label: 'Limit', value: limit },
    lines: series.lines.map((line) => ({
      label: `${line.path} (${formatBytes(line.totalBytes.findLast(Boolean) ?? 0)})`,
      values: fullness(line),
    })),
  };
  return <ChartGrid charts={[chart]} withoutChanges />;
}
