import pLimit from 'p-limit';
import { messageOf } from '@/lib/io/error-text';
import type { ClusterRecord } from '@/lib/model/history';
import { InputError } from '@/lib/model/input-error';
import type { TimeRange } from '@/lib/model/time-range';
import { isCutOff } from '@/lib/store/sql-state';
import type { Store } from '@/lib/store/store';
import { loadClusters, type ClusterScope, type Viewer } from '../scope';
import { timesOf, type AskedTime } from '../sharing/asked';

/** Leaves connections for other pages, however many clusters there are. */
const AT_ONCE = 4;

export interface UnreadCluster {
  cluster: string;
  /** A sentence. It says nothing about Kafka. */
  problem: string;
}

export type FleetScope = ClusterScope & { now: number; moment?: number };

export function scopeIn(viewer: Viewer, cluster: ClusterRecord, time: AskedTime): FleetScope {
  return { ...viewer, cluster, ...timesOf({ ...viewer, cluster }, time) };
}

/** Those that are watched, and the retired ones that still were in the range. */
export const clustersDuring = async (viewer: Viewer, { from }: TimeRange) =>
  (await loadClusters(viewer)).filter(
    ({ retiredAt, lastPollAt }) => retiredAt === null || (lastPollAt ?? 0) >= from,
  );

/** A memory for each cluster's id. It goes by store, so nothing passes between viewers whose stores differ. */
export function keptByCluster<Value>(): (viewer: Viewer) => Map<number, Value> {
  const byStore = new WeakMap<Store, Map<number, Value>>();
  return ({ store }) => {
    const kept = byStore.get(store) ?? new Map<number, Value>();
    byStore.set(store, kept);
    return kept;
  };
}

export function problemOf({ name }: ClusterRecord, error: unknown): string {
  if (isCutOff(error)) return messageOf(error);
  // eslint-disable-next-line no-console -- The request is answered, so Next would not log it.
  console.error(`Cannot read cluster ${JSON.stringify(name)}`, error);
  return 'Brakelight failed to read its history of this cluster. Its log has the cause.';
}

/** One cluster's failure spoils no other's answer. A mistake in the question is thrown. */
export async function askEachCluster<Reply>(
  clusters: ClusterRecord[],
  ask: (cluster: ClusterRecord) => Promise<Reply>,
): Promise<{ replies: Reply[]; unread: UnreadCluster[] }> {
  const cutOffs = new Set<unknown>();
  const unread: UnreadCluster[] = [];
  async function replyOf(cluster: ClusterRecord, mayRetry = true): Promise<Reply[]> {
    try {
      return [await ask(cluster)];
    } catch (error) {
      if (error instanceof InputError) throw error;
      // The embedded database gives one slow read's error to all that waited behind it.
      if (mayRetry && cutOffs.has(error)) return replyOf(cluster, false);
      if (isCutOff(error)) cutOffs.add(error);
      unread.push({ cluster: cluster.name, problem: problemOf(cluster, error) });
      return [];
    }
  }
  const replies = await pLimit(AT_ONCE).map(clusters, (cluster) => replyOf(cluster));
  return {
    replies: replies.flat(),
    unread: unread.sort((a, b) => a.cluster.localeCompare(b.cluster)),
  };
}
