import { mapValues, pick } from 'es-toolkit';
import { gapAfterMs } from '@/lib/diagnosis/coverage';
import type { ClusterRecord } from '@/lib/model/history';
import { SECOND_MS } from '@/lib/model/time-range';
import type { Store } from '@/lib/store/store';
import { KEPT_MS, SharedResults } from './results';

/** The reads worth sharing. Each takes the cluster or its id, and then only what JSON can spell. */
const SHARED_READS = [
  ...(['storedRange', 'findings', 'coverage', 'incidents', 'incident', 'marks'] as const),
  ...(['brokerSummaries', 'brokerSeries', 'volumeSeries', 'configs', 'room'] as const),
  ...(['clientSummaries', 'clientTotals', 'clientSeries', 'clientIdentities'] as const),
  ...(['quotasAt', 'quotaSetup', 'topicSummaries', 'topicSeries', 'sizesOfTopics'] as const),
  ...(['partitions', 'partitionsAt', 'partitionsDuring', 'partitionLeaders'] as const),
  ...(['partitionRates', 'partitionRateSeries', 'isrEventCounts', 'isMetricsAlone'] as const),
  ...(['groups', 'groupsAt', 'groupsDuring', 'groupLag', 'groupLagSeries'] as const),
  ...(['unsettledPartitions', 'partitionCounts', 'peakLags'] as const),
];

type Read = (cluster: number | { id: number }, ...rest: unknown[]) => Promise<unknown>;

/** Once a poll is overdue, the present must move on, or old polls would pass for fresh ones. */
const OVERDUE_PRESENT_MS = 2 * SECOND_MS;

/** A time in which nothing was written about one cluster. */
interface Period {
  /** Never used twice, as revisions may be seen out of order. */
  serial: number;
  revision: string;
  present: number;
}

/**
 * Lets those who ask the same of a cluster share one computation, until anything is written about
 * it. Every request begins by listing the clusters, which is when writes are noticed.
 */
export class Sharing {
  /** The whole store. A member's is narrowed from it afterwards, for each request. */
  readonly store: Store;
  private readonly results = new SharedResults();
  private readonly periods = new Map<number, Period>();
  private serials = 0;

  constructor(readonly source: Store) {
    const reads = mapValues(pick(source, SHARED_READS), (read, name): Read => {
      return (cluster, ...rest) =>
        this.once(typeof cluster === 'number' ? cluster : cluster.id, [name, cluster, rest], () =>
          (read as Read)(cluster, ...rest),
        );
    });
    this.store = { ...source, ...(reads as Partial<Store>), clusters: () => this.clusters() };
  }

  /** `question` must hold all that the result depends on, besides the cluster's history. */
  once<Result>(clusterId: number, question: unknown[], compute: () => Promise<Result>) {
    const period = this.periods.get(clusterId);
    if (!period) return compute();
    return this.results.once(clusterId, JSON.stringify([period.serial, question]), compute);
  }

  /** The time at which the cluster was first asked about since its last write, if that was lately. */
  present({ id, lastPollAt, intervalMs }: ClusterRecord, now: number): number {
    const period = this.periods.get(id);
    if (!period) return now;
    const isOverdue = now - (lastPollAt ?? 0) > gapAfterMs(intervalMs ?? 0);
    const lastsMs = Math.min(intervalMs ?? 0, isOverdue ? OVERDUE_PRESENT_MS : KEPT_MS);
    if (period.present > now || period.present < now - lastsMs) period.present = now;
    return period.present;
  }

  private async clusters(): Promise<ClusterRecord[]> {
    const listed = await this.source.clusterRevisions();
    const written = listed.filter(
      ({ cluster, revision }) => this.periods.get(cluster.id)?.revision !== revision,
    );
    for (const { cluster, revision } of written) {
      this.periods.set(cluster.id, { serial: ++this.serials, revision, present: -Infinity });
    }
    if (written.length > 0) this.results.forget(new Set(written.map(({ cluster }) => cluster.id)));
    return listed.map(({ cluster }) => cluster);
  }
}
