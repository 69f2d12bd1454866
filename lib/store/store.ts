import { deliveries, routeBacklogs } from './alerts/deliveries';
import { silences } from './alerts/silences';
import type { PrismaClient } from './generated/client';
import type { ReadAccess } from './connection';
import { note, notes } from './notes';
import { addressSummaries } from './queries/address-summaries';
import { brokerPresence } from './queries/broker-presence';
import { brokerSeries } from './queries/broker-series';
import { brokerSummaries } from './queries/broker-summaries';
import { clientIdentities } from './queries/client-identities';
import { clientSeries } from './queries/client-series';
import { clientSummaries } from './queries/client-summaries';
import { clientTotals } from './queries/client-totals';
import { clusterDocument } from './queries/cluster-document';
import { clusterNamed, clusterRevisions, clusters } from './queries/clusters';
import { configs } from './queries/configs';
import { coverage } from './queries/coverage';
import { isMetricsAlone } from './queries/metrics-alone';
import { findings } from './queries/findings';
import { groupLag, offsetsRound, peakLags } from './queries/group-lag';
import { groupLagSeries } from './queries/group-lag-series';
import { groupsAt, groupsDuring, groupsKnownAt, latestGroups } from './queries/groups';
import { LATEST } from './queries/in-range';
import { incident } from './queries/incident';
import { incidents } from './queries/incidents';
import { isrEventCounts } from './queries/isr-event-counts';
import { isrEvents } from './queries/isr-events';
import { isrDepartures, replicaCounts } from './queries/isr-history';
import { allMarks, marks } from './queries/marks';
import { knownBrokers, liveBrokersAt } from './queries/node-states';
import { partitionRateSeries } from './queries/partition-rate-series';
import { partitionRates } from './queries/partition-rates';
import { partitionSizes, sizesOfTopics } from './queries/partition-sizes';
import {
  partitionCounts,
  partitionHistory,
  partitionLeaders,
  partitionsAt,
  partitionsDeleted,
  partitionsDuring,
  unsettledPartitions,
} from './queries/partitions';
import { quotaChanges } from './queries/quota-changes';
import { peak, peakTraffic, placement } from './queries/peak';
import { quotaSetup } from './queries/quota-setup';
import { room } from './queries/room';
import { quotasAt } from './queries/quotas-at';
import { sourceStates } from './queries/source-states';
import { storedRange } from './queries/stored-range';
import { topicSeries } from './queries/topic-series';
import { topicSummaries } from './queries/topic-summaries';
import { volumeSeries } from './queries/volume-series';
import type { Sql } from './sql';

/**
 * Every read. Most take the cluster's id first, then a range, and give what overlaps it, oldest
 * first unless noted. A chart has no line for a series that was never measured in its range.
 */
export type Store = ReturnType<typeof createStore>;

export function createStore(reads: ReadAccess) {
  // Loaded at its first query, as it takes 27 MB. What triage and alerts read is plain SQL.
  let client: Promise<PrismaClient> | undefined;
  const through =
    <Access>(access: () => Access | Promise<Access>) =>
    <Args extends unknown[], Result>(query: (access: Access, ...args: Args) => Promise<Result>) =>
    (...args: Args) =>
      reads.inTurn(async () => query(await access(), ...args));
  const prisma = through(
    () =>
      (client ??= import('./generated/client').then(
        (generated) => new generated.PrismaClient({ adapter: reads.adapter }),
      )),
  );
  const sql = through(() => reads.sql);

  return {
    ready: (): Promise<boolean> => reads.ready(),
    clusters: sql(clusters),
    clusterRevisions: sql(clusterRevisions),
    cluster: sql(clusterNamed),
    outgrownWarning: sql((db: Sql, id: number) => clusterDocument(db, id, 'outgrown')),
    backfill: sql((db: Sql, id: number) => clusterDocument(db, id, 'backfill')),
    findings: sql(findings),
    storedRange: sql(storedRange),
    /** Includes a run that ended within one interval before the range. */
    coverage: sql(coverage),
    isMetricsAlone: sql(isMetricsAlone),
    /** Newest first. */
    incidents: sql(incidents),
    incident: sql(incident),
    /** The latest 2,000. */
    marks: sql(marks),
    allMarks: sql(allMarks),
    setup: sql((db: Sql, id: number) => clusterDocument(db, id, 'setup')),
    restartInputs: sql((db: Sql, id: number) => clusterDocument(db, id, 'restartInputs')),

    knownBrokers: sql(knownBrokers),
    liveBrokersAt: sql(liveBrokersAt),
    brokerSummaries: sql(brokerSummaries),
    brokerSeries: sql(brokerSeries),
    /** By broker and path. */
    volumeSeries: sql(volumeSeries),
    volumeContents: sql((db: Sql, id: number) => clusterDocument(db, id, 'volumeContents')),
    configs: sql(configs),
    peak: sql(peak),
    peakTraffic: sql(peakTraffic),
    placement: sql(placement),
    room: sql(room),

    /** In no order. */
    clientSummaries: sql(clientSummaries),
    clientTotals: sql(clientTotals),
    clientSeries: sql(clientSeries),
    clientIdentities: sql(clientIdentities),
    addressSummaries: sql(addressSummaries),
    /** Null before quotas were first read. */
    quotasAt: sql(quotasAt),
    quotaChanges: sql(quotaChanges),
    quotaSetup: sql(quotaSetup),

    topicSummaries: sql(topicSummaries),
    topicSeries: sql(topicSeries),
    /** As they were last read. */
    partitions: sql((db: Sql, id: number, only?: { topic?: string }) =>
      partitionsAt(db, id, LATEST, only),
    ),
    partitionsAt: sql(partitionsAt),
    unsettledPartitions: sql(unsettledPartitions),
    partitionCounts: sql(partitionCounts),
    partitionsDuring: sql(partitionsDuring),
    partitionsDeleted: sql(partitionsDeleted),
    partitionLeaders: sql(partitionLeaders),
    partitionHistory: sql(partitionHistory),
    partitionRates: sql(partitionRates),
    partitionRateSeries: sql(partitionRateSeries),
    partitionSizes: prisma(partitionSizes),
    sizesOfTopics: sql(sizesOfTopics),
    isrEvents: sql(isrEvents),
    isrEventCounts: sql(isrEventCounts),
    isrDepartures: sql(isrDepartures),
    replicaCounts: sql(replicaCounts),
    brokerPresence: sql(brokerPresence),

    groups: sql(latestGroups),
    groupsAt: sql(groupsAt),
    groupsKnownAt: sql(groupsKnownAt),
    groupsDuring: sql(groupsDuring),
    offsetsRound: sql(offsetsRound),
    groupLag: sql(groupLag),
    peakLags: sql(peakLags),
    groupLagSeries: sql(groupLagSeries),

    deliveries: sql(deliveries),
    routeBacklogs: sql(routeBacklogs),
    silences: sql(silences),
    notes: sql(notes),
    note: sql(note),
    sourceStates: sql(sourceStates),
  };
}
