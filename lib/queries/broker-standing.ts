import { SECOND_MS } from '@/lib/model/time-range';
import { loadIsrMap } from './isr';
import type { ClusterScope } from './scope';

/** A reading stands for so many polls, and at least this long. */
const STANDS = { polls: 3, leastMs: 30 * SECOND_MS };

/** How each broker stood at the end of the range. What was not measured then is null. */
export async function loadBrokerStanding(scope: ClusterScope) {
  const { store, cluster } = scope;
  const to = Math.max(scope.range.from, Math.min(scope.range.to, cluster.lastPollAt ?? 0));
  const standsMs = Math.max(STANDS.polls * (cluster.intervalMs ?? 0), STANDS.leastMs);
  const range = { from: to - standsMs, to };
  const [{ lines }, { brokers }] = await Promise.all([
    store.brokerSeries(cluster.id, range, { signals: ['uptimeSeconds', 'leaderCount'] }),
    loadIsrMap({ ...scope, range }, {}),
  ]);
  const isIsrKnown = brokers.some(({ atEnd }) => atEnd);

  return (id: number, isRead: boolean) => {
    function latest(signal: 'uptimeSeconds' | 'leaderCount') {
      const line = lines.find((each) => each.brokerId === id && each.signal === signal);
      const value = line?.values.findLast((each) => each !== null);
      return isRead && value != null ? Math.round(value) : null;
    }
    const replicas = brokers.find(({ broker }) => broker === id)?.atEnd;
    return {
      uptimeSeconds: latest('uptimeSeconds'),
      leaders: latest('leaderCount'),
      outOfSyncReplicas: isIsrKnown ? (replicas?.out ?? 0) : null,
    };
  };
}

export type BrokerStanding = ReturnType<Awaited<ReturnType<typeof loadBrokerStanding>>>;
