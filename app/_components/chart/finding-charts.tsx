import { Suspense } from 'react';
import type { ClusterView } from '@/app/_data/cluster-view';
import type { Thresholds } from '@/lib/model/thresholds';
import type { ChosenCharts, LoadedChart } from '@/lib/queries/chosen-charts';
import { named } from '@/lib/text/named';
import { Section } from '../section';
import { ChartGrid } from './chart-grid';
import { ChartsPending } from './charts-pending';
import { brokerChart, clientCharts, groupChart, topicChart } from './signal-charts';
import type { Chart } from './time-chart';

interface FindingChartsProps {
  view: Pick<ClusterView, 'cluster' | 'query'>;
  title: string;
  hint?: string;
  /** The page does not wait for them. */
  charts: Promise<ChosenCharts>;
}

function chartOf(loaded: LoadedChart, culprits: number[], thresholds: Thresholds): Chart {
  switch (loaded.of) {
    case 'brokers':
      return brokerChart(loaded.signal, loaded.series, thresholds, { culprits });
    case 'client':
      return clientCharts(loaded, { owner: named.client(loaded.identity), culprits })[
        loaded.signal
      ];
    case 'topic':
      return topicChart(loaded.signal, loaded.series, {
        owner: named.topic(loaded.topic),
        culprits,
      });
    case 'group':
      return groupChart(loaded.signal, loaded.series, {
        owner: named.group(loaded.group),
        topic: loaded.topic,
      });
  }
}

async function LoadedCharts({ view, title, hint, charts }: FindingChartsProps) {
  const { chosen, culprits } = await charts;
  if (chosen.length === 0) return null;
  const drawn = chosen.map((loaded): Chart => {
    const chart = chartOf(loaded, culprits, view.cluster.diagnosis.thresholds);
    if (loaded.role === 'context') return chart;
    // Traffic that stands at the speed of its link is flat too, so only a zero folds.
    return { ...chart, foldsFlat: loaded.role === 'lead' ? 'never' : undefined };
  });
  return (
    <Section title={title} hint={hint}>
      <ChartGrid charts={drawn} only={view.query.only} oneRow />
    </Section>
  );
}

/** The series that back a verdict or an incident: a row of the most telling, and the rest folded. */
export const FindingCharts = (props: FindingChartsProps) => (
  <Suspense fallback={<ChartsPending />}>
    <LoadedCharts {...props} />
  </Suspense>
);
