import { delay, sum } from 'es-toolkit';
import { measured } from '@/lib/analysis/statistics';
import { moreUrgentFirst, noAnswer } from '@/lib/answer/across-clusters';
import type { Severity } from '@/lib/model/finding';
import { worseSeverity } from '@/lib/model/finding';
import type { ClusterRecord } from '@/lib/model/history';
import type { Silence } from '@/lib/model/silence';
import { DAY_MS, DEFAULT_SPAN_MS, MINUTE_MS, type TimeRange } from '@/lib/model/time-range';
import type { Answer } from '@/lib/model/triage';
import { parseTimeRange } from '@/lib/model/typed-time';
import { loadClusterSilence } from '../alerts';
import { loadClusters, type ClusterScope, type Viewer } from '../scope';
import { timesOf, type AskedTime } from '../sharing/asked';
import { loadVerdict } from '../verdict';
import { askEachCluster, keptByCluster, problemOf } from './each-cluster';
import { nearestLimitOf, type NearestLimit } from './nearest-limit';

/** All but `day` is as of the range's end. */
export interface ClusterRow {
  cluster: ClusterRecord;
  /** Of its last 15 minutes, as triage opens on. */
  latest: Answer;
  /** Of the whole range, which is a day unless another is asked for. */
  day: Answer;
  /** Null where the cluster's history could not be read, or none is open and nothing was in sight. */
  openIncidents: number | null;
  worstOpen: Severity | null;
  /** From and to clients. Null unless every broker that is up was measured. */
  bytesInPerSec: number | null;
  bytesOutPerSec: number | null;
  /** `pending` while its forecast is still being made. */
  nearestLimit: NearestLimit | 'pending';
  silence: Silence | null;
}

/** A day, where only its end or nothing is given. */
export const parseDayRange = (time: AskedTime, now: number): TimeRange =>
  parseTimeRange(time, now, 'UTC', DAY_MS);

async function loadTraffic({ store, cluster, range: { to } }: ClusterScope) {
  const from = to - Math.max(MINUTE_MS, 3 * (cluster.intervalMs ?? 0));
  const nodes = await store.brokerSummaries(cluster.id, { from, to }, [
    'bytesInPerSec',
    'bytesOutPerSec',
  ]);
  const brokers = nodes.filter(({ role, up }) => role === 'broker' && up !== false);
  const total = (signal: 'bytesInPerSec' | 'bytesOutPerSec') => {
    const known = measured(brokers.map(({ signals }) => signals[signal]));
    return known.length > 0 && known.length === brokers.length ? sum(known) : null;
  };
  return { bytesInPerSec: total('bytesInPerSec'), bytesOutPerSec: total('bytesOutPerSec') };
}

const daysFor = keptByCluster<{ to: number; key: string; day: Answer }>();

/** New trouble shows in the last minutes first, so while those read the same, the day's is kept for a minute. */
async function loadVerdicts(scope: ClusterScope): Promise<Pick<ClusterRow, 'latest' | 'day'>> {
  const { cluster, range } = scope;
  const { to } = range;
  const verdictSince = (from: number) =>
    loadVerdict({ ...scope, range: { from, to }, withoutAdvice: true });
  const latest = await verdictSince(Math.max(range.from, to - DEFAULT_SPAN_MS));
  const key = `${to - range.from} ${latest.headline}`;
  const kept = daysFor(scope).get(cluster.id);
  const isLive = to === scope.now;
  if (isLive && kept?.key === key && Math.abs(to - kept.to) < MINUTE_MS)
    return { latest, day: kept.day };
  const day = await verdictSince(range.from);
  if (isLive) daysFor(scope).set(cluster.id, { to, key, day });
  return { latest, day };
}

async function loadRow(scope: ClusterScope): Promise<ClusterRow> {
  const { store, cluster, range } = scope;
  const [{ latest, day }, incidents, traffic, silence] = await Promise.all([
    loadVerdicts(scope),
    store.incidents(cluster.id, { from: range.to, to: range.to }),
    loadTraffic(scope),
    loadClusterSilence(scope, Date.now()),
  ]);
  const open = incidents.map(({ severity }) => severity);
  // Without sight, that no incident is open says nothing.
  const isBlind =
    open.length === 0 &&
    latest.timeline.at(-1)?.verdict === 'unknown' &&
    latest.verdict !== 'healthy';
  return {
    ...{ cluster, latest, day, silence, nearestLimit: null, ...traffic },
    openIncidents: isBlind ? null : open.length,
    worstOpen: open.length > 0 ? open.reduce(worseSeverity) : null,
  };
}

function unreadRow(cluster: ClusterRecord, range: TimeRange, problem: string): ClusterRow {
  const answer = noAnswer(range, problem);
  return {
    ...{ cluster, latest: answer, day: answer, openIncidents: null, worstOpen: null },
    ...{ bytesInPerSec: null, bytesOutPerSec: null, nearestLimit: null, silence: null },
  };
}

/** Those that are not ready within `waitMs` go on being made, for the next time that this is asked. */
async function withLimits(viewer: Viewer, rows: ClusterRow[], range: TimeRange, waitMs?: number) {
  const deadline = waitMs === undefined ? [] : [delay(waitMs).then(() => 'pending' as const)];
  return Promise.all(
    rows.map(async (row): Promise<ClusterRow> => {
      const { cluster } = row;
      if (cluster.retiredAt !== null || (cluster.lastPollAt ?? 0) < range.to - DAY_MS) return row;
      const { found, atHand } = nearestLimitOf({ ...viewer, cluster }, range.to);
      const made = found.catch((error: unknown) => void problemOf(cluster, error));
      if (atHand && waitMs !== undefined) return { ...row, nearestLimit: atHand };
      return { ...row, nearestLimit: (await Promise.race([made, ...deadline])) ?? null };
    }),
  );
}

/**
 * A row for each cluster, the most urgent first and the retired last. `waitMs` bounds the wait for
 * forecasts, and counts from the start.
 */
export async function loadOverview(viewer: Viewer, time: AskedTime, waitMs?: number) {
  const now = Date.now();
  const range = parseDayRange(time, now);
  const clusters = await loadClusters(viewer);
  const { replies, unread } = await askEachCluster(clusters, (cluster) => {
    const times = timesOf({ ...viewer, cluster }, time, (asked, present) => ({
      range: parseDayRange(asked, present),
    }));
    return loadRow({ ...viewer, cluster, ...times });
  });
  const failed = clusters.flatMap((cluster) =>
    unread
      .filter((each) => each.cluster === cluster.name)
      .map(({ problem }) => unreadRow(cluster, range, problem)),
  );
  const rows = [...failed, ...replies].sort(
    (a, b) =>
      Number(a.cluster.retiredAt !== null) - Number(b.cluster.retiredAt !== null) ||
      moreUrgentFirst(a.latest, b.latest) ||
      (b.openIncidents ?? 0) - (a.openIncidents ?? 0) ||
      moreUrgentFirst(a.day, b.day),
  );
  // A forecast reads every team's topics.
  return {
    rows:
      viewer.role === 'member'
        ? rows
        : await withLimits(viewer, rows, range, waitMs && Math.max(0, now + waitMs - Date.now())),
    range,
    now,
  };
}
