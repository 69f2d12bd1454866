import type { Week } from '@/lib/analysis/capacity/actions/concerns';
import { brokerPeaks } from '@/lib/analysis/capacity/broker-peaks';
import { weekEndingAt } from '@/lib/analysis/capacity/calendar';
import { conclude, findActions } from '@/lib/analysis/capacity/conclude';
import { losses } from '@/lib/analysis/capacity/failover/failover';
import { fastestGrowing } from '@/lib/analysis/capacity/fastest-growing';
import { HISTORY_DAYS } from '@/lib/analysis/capacity/forecast/forecast';
import { heatMaps } from '@/lib/analysis/capacity/heat-map';
import { pressedClients } from '@/lib/analysis/capacity/quota-pressure';
import type { Review } from '@/lib/analysis/capacity/review';
import { sizeForGrowth, sizeForQuarter } from '@/lib/analysis/capacity/sizing';
import { underReplication } from '@/lib/analysis/capacity/under-replication';
import { hasThrottleTime } from '@/lib/analysis/quotas/client-usage';
import { leadersOf } from '@/lib/model/admin-snapshot';
import { DAY_MS, SECOND_MS, type TimeRange } from '@/lib/model/time-range';
import { loadBackfill, unreadMsIn } from './backfill';
import { loadIncidents } from './incidents';
import { loadAdviceFacts } from './quota-facts';
import { nameDiskFillers } from './review-disks';
import { loadOutlook, loadWeekTraffic, type Outlook } from './review-outlook';
import { refuseMembers, type ClusterViewer } from './scope';

/** With less of either week, its weekend would weigh too much or too little. */
const COMPARABLE_MS = 5 * DAY_MS;

export interface ReviewRequest {
  to: number;
  zone: string;
  /** In percent. It is sized beside the usual ones. */
  growth?: number;
}

async function loadEarlierWeek(viewer: ClusterViewer, range: TimeRange) {
  const [traffic, clients] = await Promise.all([
    loadWeekTraffic(viewer, range),
    viewer.store.clientSummaries(viewer.cluster.id, range),
  ]);
  return { ...traffic, clients };
}

async function loadWeek(
  viewer: ClusterViewer,
  outlook: Outlook,
  { zone, growth }: ReviewRequest,
): Promise<Week> {
  const { store, cluster, teams } = viewer;
  const { id, diagnosis } = cluster;
  const { week, asOf, hourly, disturbances, measured, limits, topicConfigs, forecasts } = outlook;
  const [clients, lastWeek, quotas, incidents, findings, coverage] = await Promise.all([
    store.clientSummaries(id, week),
    loadEarlierWeek(viewer, weekEndingAt(Math.max(0, week.from - 1))),
    store.quotasAt(id, week.to),
    loadIncidents({ ...viewer, range: week }),
    store.findings(id, week),
    store.coverage(id, week),
  ]);
  const thisWeek = { ...outlook.traffic, clients };
  const racks = new Map(thisWeek.brokers.map((broker) => [broker.id, broker.rack]));
  const [measuredMs, measuredBeforeMs] = [measured.within(week), measured.within(lastWeek.range)];

  const peak = await store.peak(id, {
    hourly,
    week: { ...week, to: asOf },
    disturbances,
    measuredMs,
  });
  const [forAdvice, traffic, placement] = await Promise.all([
    loadAdviceFacts({ ...viewer, range: week }, findings),
    peak && store.peakTraffic(id, peak),
    store.placement(id, { peakAt: peak?.range.to ?? asOf, end: asOf }),
  ]);

  const { latest: partitions } = placement;
  const expectedTopics = diagnosis.expected.topics;
  // Where Kafka cannot be asked, a broker whose exporter fails may well be running.
  const present = thisWeek.brokers.filter(({ up, failure }) => up ?? failure).map(({ id }) => id);
  const serving = partitions.length > 0 ? leadersOf(placement.atPeak) : present;
  const sizing = peak && { peak, serving, forecasts, limits, racks, partitions };
  const wasPolled = measuredMs > 0 || coverage.length > 0;

  const figures = {
    cluster: cluster.name,
    simulated: cluster.demo,
    zone,
    week,
    asOf,
    measuredMs,
    historyMs: measured.totalMs,
    isPlacementAssumed: placement.isAssumed,
    unreadMs: unreadMsIn(await loadBackfill(viewer), {
      from: asOf - HISTORY_DAYS * DAY_MS,
      to: asOf,
    }),
    brokers: brokerPeaks(thisWeek, lastWeek, hourly),
    liveBrokers: thisWeek.brokers.filter(({ up }) => up).length || racks.size,
    heatMaps: heatMaps(hourly, present, week, zone),
    forecasts,
    peak,
    losses: wasPolled
      ? losses({ placement, traffic, racks, topicConfigs, expectedTopics, limits })
      : [],
    sizes: sizing ? sizeForGrowth(sizing, growth) : [],
    quarter: sizing && sizeForQuarter(sizing),
    clientsSeen: thisWeek.clients.length,
    clientsUnchecked: thisWeek.clients.filter((client) => !hasThrottleTime(client)).length,
    quotasKnown: quotas !== null,
    pressedClients: pressedClients(
      thisWeek.clients,
      { ...forAdvice, quotas: quotas ?? [] },
      diagnosis.expected.clients,
    ),
    growing:
      Math.min(measuredMs, measuredBeforeMs) < COMPARABLE_MS
        ? null
        : fastestGrowing(
            { ...thisWeek, measuredSeconds: measuredMs / SECOND_MS },
            { ...lastWeek, measuredSeconds: measuredBeforeMs / SECOND_MS },
          ),
    incidents,
    replication: underReplication(findings, coverage, week),
  };
  const known = { ...forAdvice, quotas: forAdvice.presentQuotas, seen: clients };
  return { figures, actions: findActions(figures, known, teams), clients, quotas, coverage };
}

/** The review of the week that ends at `to`. Last week's is made anew, by today's limits, to compare with. */
export async function loadReview(viewer: ClusterViewer, request: ReviewRequest): Promise<Review> {
  refuseMembers(viewer, 'The capacity review');
  const outlook = await loadOutlook(viewer, request.to);
  const week = await loadWeek(viewer, outlook, request);
  const actions = await Promise.all(
    week.actions.map((action) => nameDiskFillers(viewer, outlook, action)),
  );
  const { from } = outlook.week;
  const lastWeek =
    (viewer.cluster.firstPollAt ?? Infinity) < from
      ? await loadWeek(viewer, await loadOutlook(viewer, from), request)
      : null;
  return conclude({ ...week, actions }, lastWeek);
}
