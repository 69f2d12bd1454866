import { clamp } from 'es-toolkit';
import pLimit from 'p-limit';
import type { BrokerForecast } from '@/lib/analysis/capacity/broker-forecasts';
import { MINUTE_MS, SECOND_MS } from '@/lib/model/time-range';
import { loadOutlook } from '../review-outlook';
import type { ClusterViewer } from '../scope';
import { keptByCluster } from './each-cluster';

/** Null where no resource that has a limit was measured. */
export type NearestLimit = BrokerForecast | null;

/** Forecasts are made from hourly means, so this changes little. A young history's is kept for less. */
const KEPT_MS = { least: 30 * SECOND_MS, most: 10 * MINUTE_MS };
const KEPT_SHARE_OF_HISTORY = 0.1;

interface Kept {
  asOf: number;
  limits: string;
  found: Promise<NearestLimit>;
  /** Undefined while it is being made. */
  settled?: NearestLimit;
  /** The one before, to show meanwhile. */
  previous?: NearestLimit;
}

const keptFor = keptByCluster<Kept>();
/** Each reads five weeks. One at a time leaves room for the pages. */
const inTurn = pLimit(1);

async function findNearest(viewer: ClusterViewer, to: number): Promise<NearestLimit> {
  return (await loadOutlook(viewer, to)).forecasts.find(({ limit }) => limit !== null) ?? null;
}

/** The first of the capacity review's forecasts that has a limit. `atHand` may be the one before it. */
export function nearestLimitOf(viewer: ClusterViewer, to: number) {
  const { cluster } = viewer;
  const kept = keptFor(viewer);
  const asOf = Math.min(to, cluster.lastPollAt ?? to);
  const historyMs = asOf - (cluster.firstPollAt ?? asOf);
  const keptMs = clamp(KEPT_SHARE_OF_HISTORY * historyMs, KEPT_MS.least, KEPT_MS.most);
  const limits = JSON.stringify(cluster.diagnosis);

  let entry = kept.get(cluster.id);
  const ageMs = entry?.limits === limits ? Math.abs(asOf - entry.asOf) : Infinity;
  const isRecent = ageMs <= 2 * keptMs;
  // One that is still waiting its turn is not queued again, and "none" is tried again at each poll.
  const lastsMs = entry?.settled === undefined ? KEPT_MS.most : entry.settled ? keptMs : 0;
  if (!entry || ageMs > lastsMs) {
    const made: Kept = {
      ...{ asOf, limits, found: inTurn(() => findNearest(viewer, to)) },
      previous: isRecent ? entry?.settled : undefined,
    };
    made.found.then(
      (nearest) => (made.settled = nearest),
      () => kept.delete(cluster.id),
    );
    kept.set(cluster.id, (entry = made));
  }
  return { found: entry.found, atHand: entry.settled ?? entry.previous };
}
