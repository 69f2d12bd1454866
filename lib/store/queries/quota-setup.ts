import { noticeStrimzi } from '@/lib/analysis/quotas/as-code/strimzi';
import { BY_HAND, type QuotaSetup } from '@/lib/analysis/quotas/commands';
import { mostThreads } from '@/lib/analysis/quotas/quota-settings';
import type { Sql } from '../sql';
import { clusterWithId } from './clusters';
import { configs } from './configs';
import { LATEST } from './in-range';
import { knownBrokers } from './node-states';
import { quotasAt } from './quotas-at';
import { recentRoom } from './room';

/** With `roomAt`, it also has what the cluster could carry by then. */
export async function quotaSetup(sql: Sql, id: number, roomAt?: number): Promise<QuotaSetup> {
  const cluster = await clusterWithId(sql, id);
  if (!cluster) return BY_HAND;
  const tool = cluster.diagnosis.quotaTool ?? null;
  const [quotas, brokers, settings, room] = await Promise.all([
    // Only these two write a command from the other quotas.
    tool === 'terraform' || tool === 'strimzi' ? quotasAt(sql, id, LATEST) : null,
    knownBrokers(sql, id),
    configs(sql, id, 'broker'),
    roomAt === undefined ? undefined : recentRoom(sql, cluster, roomAt),
  ]);
  const hosts = [...brokers.map(({ host }) => host), ...(cluster.bootstrap ?? [])];
  return {
    tool,
    strimzi: noticeStrimzi(hosts, settings.values()),
    quotas: quotas ?? [],
    room,
    threads: mostThreads(settings.values()),
  };
}
