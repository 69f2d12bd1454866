import { ChartGrid } from '@/app/_components/chart/chart-grid';
import {
  clientCharts,
  groupChart,
  type ClientHistory,
} from '@/app/_components/chart/signal-charts';
import type { Chart } from '@/app/_components/chart/time-chart';
import type { ClusterView } from '@/app/_data/cluster-view';
import { loadCulprits } from '@/lib/queries/broker-charts';
import { loadLagOfConsumers } from '@/lib/queries/lag-charts';
import { named } from '@/lib/text/named';

interface ClientChartsProps {
  view: ClusterView;
  histories: ClientHistory[];
  /** The page is about several identities. */
  namesEach: boolean;
}

/** Usage and throttle time under each kind of quota, and a consumer's lag. */
export async function ClientCharts({ view, histories, namesEach }: ClientChartsProps) {
  const [culprits, lags] = await Promise.all([
    loadCulprits(view),
    loadLagOfConsumers(
      view,
      histories.map(({ identity }) => identity),
    ),
  ]);
  const ofQuotas = histories.flatMap((history): Chart[] => {
    const owner = namesEach ? named.client(history.identity) : undefined;
    const { usage, throttle } = clientCharts(history, { owner, culprits });
    return [usage, throttle];
  });
  const ofGroups = lags.map(({ group, series }) =>
    groupChart('lagSeconds', series, { owner: named.group(group) }),
  );
  return <ChartGrid charts={[...ofGroups, ...ofQuotas]} only={view.query.only} />;
}
