import type { AlertRoute } from '@/lib/model/alert-route';
import type { Logger } from '@/lib/model/logger';
import { MINUTE_MS, SECOND_MS, type TimeRange } from '@/lib/model/time-range';
import type { Viewer } from '@/lib/queries/scope';
import { teamAlertReads } from '@/lib/queries/team-alerts';
import type { WatchedCluster } from '@/lib/store/alerts/facts';
import type { Outbox } from '@/lib/store/alerts/outbox';
import { planIncidentAlerts } from './plan/incident-alerts';
import { takesCluster } from './plan/route-match';
import { createRouteMatcher } from './plan/route-matcher';
import { levelOf, stalledAfterMs } from './plan/sight';
import { planSightAlerts } from './plan/sight-alerts';
import { planUnseenIncidents } from './plan/unseen-incidents';
import { planUnwatchedAlerts } from './plan/unwatched-alerts';

/** Polls that were buffered through a database outage still alert if they are no older than this. Older ones are summed up. */
const STILL_NEWS_MS = 15 * MINUTE_MS;
/** A longer gap between two looks means that this process was frozen, and saw nothing meanwhile. */
const LONGEST_LOOK_MS = 3 * SECOND_MS;
const LOGGED = {
  firing: 'An alert is firing',
  resolved: 'An alert is resolved',
  summary: 'Missed incidents are being reported',
};
const COVERAGE_RUNS = { seeing: 8, blind: 1000 };

/** Compares what is stored about one cluster with what its routes have been told. */
export function createPlanner(
  allRoutes: AlertRoute[],
  first: WatchedCluster,
  { outbox, viewer, logger }: { outbox: Outbox; viewer: Viewer; logger: Logger },
) {
  const { id, name } = first;
  const routes = allRoutes.filter((route) => takesCluster(route, name));
  const matcherFor = createRouteMatcher(routes);
  let polledAt = first.lastPollAt;
  let startedAt = polledAt ?? 0;
  let lookedAt = startedAt;
  let plannedFor: number | string | undefined;
  let stalledMs = 0;

  async function recentCoverage() {
    const runs = await outbox.latestCoverage(id, COVERAGE_RUNS.seeing);
    const goesBack =
      runs.length === COVERAGE_RUNS.seeing && runs.every((run) => levelOf(run) !== 'full');
    return goesBack ? outbox.latestCoverage(id, COVERAGE_RUNS.blind) : runs;
  }

  return {
    /** After a failure of the database, collectors get the time to come back that they get at a start. */
    forgetStall: () => void (stalledMs = 0),

    /** True if it planned any message. */
    async look(cluster: WatchedCluster, sinceLastLookMs: number): Promise<boolean> {
      const advanced = cluster.lastPollAt !== polledAt;
      const { retiredAt } = cluster;
      stalledMs =
        advanced || retiredAt !== null ? 0 : stalledMs + Math.min(sinceLastLookMs, LONGEST_LOOK_MS);
      const at = cluster.lastPollAt ?? 0;
      const leapt = at - (polledAt ?? at) > stalledAfterMs(cluster.intervalMs);
      polledAt = cluster.lastPollAt;
      // Buffered polls are still being written, and what is old news shows only at their end.
      if (leapt && Date.now() - at > stalledAfterMs(cluster.intervalMs)) return false;
      const state = retiredAt === null ? at : `retired at ${retiredAt}`;
      if (state === plannedFor && stalledMs < stalledAfterMs(cluster.intervalMs)) return false;

      // Polls that were dated far ahead may have been moved back since the start.
      startedAt = Math.min(startedAt, at);
      const since = Math.max(startedAt, at - STILL_NEWS_MS);
      const news = { since, lookedAt: Math.min(lookedAt, since) };
      const facts = await outbox.facts(id, news.lookedAt);
      const coverage = await recentCoverage();
      // A poll may have been stored since the cluster was read.
      const newest = coverage[0]?.until ?? at;
      const read = (range: TimeRange) => outbox.storedRange(id, range, newest);
      const asTeams = (names: string[]) => teamAlertReads(viewer, names, id, newest);
      const latest = { cluster: name, at: newest, coverage, teams: viewer.teams, read, asTeams };
      const takes = await matcherFor(facts.findings, latest);
      const watch = {
        cluster,
        stalledMs: Math.round(newest) > at ? 0 : stalledMs,
        now: Date.now(),
      };
      const planned = [
        // First, as an alert gets only the resolution that is queued first.
        ...planUnwatchedAlerts(facts, cluster),
        ...(await planIncidentAlerts(retiredAt === null ? routes : [], facts, latest, news, takes)),
        ...(retiredAt === null ? await planSightAlerts(routes, facts, latest, watch) : []),
        ...(retiredAt === null ? await planUnseenIncidents(routes, facts, latest, watch) : []),
      ];
      for (const { route, message } of planned) {
        if (!(await outbox.queue(id, route, message))) continue;
        logger.info(LOGGED[message.step], {
          cluster: name,
          route,
          kind: 'finding' in message ? message.finding.kind : undefined,
          incident: message.key,
        });
      }
      [plannedFor, lookedAt] = [state, at];
      return planned.length > 0;
    },
  };
}
