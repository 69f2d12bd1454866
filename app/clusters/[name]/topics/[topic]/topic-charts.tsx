import { ChartGrid } from '@/app/_components/chart/chart-grid';
import { topicChart } from '@/app/_components/chart/signal-charts';
import { Section } from '@/app/_components/section';
import type { ClusterView } from '@/app/_data/cluster-view';
import type { TimeSeries, TopicLine } from '@/lib/model/history';
import { loadCulprits } from '@/lib/queries/broker-charts';

const SIGNALS = [
  'topicMessagesInPerSec',
  'topicRecordsPerBatch',
  'topicBytesInPerSec',
  'topicBytesOutPerSec',
] as const;

export async function TopicCharts({
  view,
  series,
}: {
  view: ClusterView;
  series: TimeSeries<TopicLine>;
}) {
  const culprits = await loadCulprits(view);
  return (
    <Section title="Traffic per broker">
      <ChartGrid
        charts={SIGNALS.map((signal) => topicChart(signal, series, { culprits }))}
        only={view.query.only}
      />
    </Section>
  );
}
