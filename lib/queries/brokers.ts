import { maxBy } from 'es-toolkit';
import type { BrokerSummary } from '@/lib/model/history';
import type { Store } from '@/lib/store/store';
import { loadBrokerStanding, type BrokerStanding } from './broker-standing';
import type { ClusterScope } from './scope';
import { loadVolumes } from './volumes';

const wholeCount = (count: number | null) => (count === null ? null : Math.round(count));

const toBrokerRow = ({ signals, lowest, highest, failure, ...broker }: BrokerSummary) => ({
  ...broker,
  failure: failure?.message ?? null,
  handlerIdle: signals.handlerIdle,
  lowestHandlerIdle: lowest.handlerIdle,
  networkIdle: signals.networkIdle,
  lowestNetworkIdle: lowest.networkIdle,
  bytesInPerSec: signals.bytesInPerSec,
  bytesOutPerSec: signals.bytesOutPerSec,
  peakProduceP99Ms: highest.produceTotalP99Ms,
  isrShrinks: wholeCount(signals.isrShrinks),
  isrExpands: wholeCount(signals.isrExpands),
});

export type BrokerRow = ReturnType<typeof toBrokerRow> &
  BrokerStanding & {
    peakDiskShare: number | null;
    fullestVolume: string | null;
  };

export async function loadBrokers(scope: ClusterScope): Promise<BrokerRow[]> {
  const [nodes, volumes, standingOf] = await Promise.all([
    scope.store.brokerSummaries(scope.cluster.id, scope.range),
    loadVolumes(scope),
    loadBrokerStanding(scope),
  ]);
  return nodes
    .filter(({ role }) => role === 'broker')
    .map((node) => {
      const own = volumes.filter(({ broker }) => broker === node.id);
      const fullest = maxBy(own, ({ peakShare }) => peakShare);
      return {
        ...toBrokerRow(node),
        ...standingOf(node.id, node.up !== false && !node.failure),
        peakDiskShare: fullest?.peakShare ?? null,
        fullestVolume: fullest?.path ?? null,
      };
    });
}

export const loadBrokerSeries = (
  { store, cluster, range }: ClusterScope,
  options: Parameters<Store['brokerSeries']>[2],
) => store.brokerSeries(cluster.id, range, options);

/** The brokers that may have served clients in the range, and whose traffic was never measured in it. */
export async function loadUnmeasuredBrokers({ store, cluster, range }: ClusterScope) {
  const nodes = await store.brokerSummaries(cluster.id, range);
  return nodes.flatMap(({ id, role, up, highest }) =>
    role === 'broker' && up !== false && highest.bytesInPerSec === null ? id : [],
  );
}
