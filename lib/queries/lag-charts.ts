import { uniq } from 'es-toolkit';
import type { ClientSeries } from '@/lib/model/quota';
import { loadGroupLagSeries } from './group-lag';
import type { ClusterScope } from './scope';

const MOST_GROUPS = 2;

/** The lag of the groups in which those of these clients that fetch were members. */
export async function loadLagOfConsumers(scope: ClusterScope, clients: ClientSeries[]) {
  const ids = clients.flatMap(
    ({ quotaType, clientId }) => (quotaType === 'fetch' && clientId) || [],
  );
  if (ids.length === 0) return [];
  const states = await scope.store.groupsDuring(scope.cluster.id, scope.range);
  const joined = states.filter(({ members }) =>
    members.some(({ clientId }) => ids.includes(clientId)),
  );
  const groups = uniq(joined.map(({ groupId }) => groupId)).slice(0, MOST_GROUPS);
  const charts = await Promise.all(
    groups.map(async (group) => ({
      group,
      series: await loadGroupLagSeries(scope, { groupId: group }),
    })),
  );
  return charts.filter(({ series }) => series.lines.length > 0);
}
