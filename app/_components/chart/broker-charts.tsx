import { Suspense } from 'react';
import type { ClusterView } from '@/app/_data/cluster-view';
import type { BrokerSignal } from '@/lib/model/broker-signals';
import { loadBrokerCharts } from '@/lib/queries/broker-charts';
import { ChartGrid } from './chart-grid';
import { ChartsPending } from './charts-pending';
import { brokerChart } from './signal-charts';

interface BrokerChartsProps {
  view: ClusterView;
  signals: readonly BrokerSignal[];
  /** By default all nodes, with the controllers. */
  brokers?: number[];
  withoutChanges?: boolean;
}

async function LoadedCharts({ view, signals, brokers, withoutChanges }: BrokerChartsProps) {
  const { series, culprits } = await loadBrokerCharts(view, signals, brokers);
  const { thresholds } = view.cluster.diagnosis;
  return (
    <ChartGrid
      charts={signals.map((signal) => brokerChart(signal, series, thresholds, { culprits }))}
      only={view.query.only}
      withoutChanges={withoutChanges}
    />
  );
}

/** A chart of the brokers for each signal. The rest of the page does not wait for them. */
export const BrokerCharts = (props: BrokerChartsProps) => (
  <Suspense fallback={<ChartsPending />}>
    <LoadedCharts {...props} />
  </Suspense>
);
