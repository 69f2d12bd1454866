import { clamp } from 'es-toolkit';
import { culpritsOf } from '@/lib/answer/chart-choice';
import { isAdvisory } from '@/lib/causes/causes';
import type { BrokerSignal } from '@/lib/model/broker-signals';
import type { ClusterScope } from './scope';

/** Keeps the read light: a large cluster gets fewer points on each line. */
const POINTS_PER_CHART = 3600;
const MOST_CULPRITS = 4;

/** The brokers that the range's findings blame, the latest first. */
export async function loadCulprits({ store, cluster, range }: ClusterScope): Promise<number[]> {
  const findings = await store.findings(cluster.id, range);
  const latestFirst = findings
    .filter(({ kind }) => !isAdvisory(kind))
    .sort((a, b) => b.lastHeldAt - a.lastHeldAt);
  return culpritsOf(latestFirst).slice(0, MOST_CULPRITS);
}

export async function loadBrokerCharts(
  scope: ClusterScope,
  signals: readonly BrokerSignal[],
  brokers?: number[],
) {
  const points = brokers && clamp(Math.round(POINTS_PER_CHART / brokers.length), 30, 360);
  const [series, culprits] = await Promise.all([
    scope.store.brokerSeries(scope.cluster.id, scope.range, { signals, brokers, points }),
    loadCulprits(scope),
  ]);
  return { series, culprits };
}
