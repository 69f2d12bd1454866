import type { Reading } from '@/lib/analysis/capacity/broker-history';
import type { PeakTraffic } from '@/lib/analysis/capacity/failover/partition-loads';
import { cannotCheckRestart, checkRestart } from '@/lib/analysis/restart/restart-check';
import { freshForMs } from '@/lib/diagnosis/coverage';
import type { RestartCheck } from '@/lib/model/restart';
import { MINUTE_MS } from '@/lib/model/time-range';
import type { Words } from '@/lib/model/words';
import { say, time } from '@/lib/text/words';
import { presentOf, refuseMembers, type ClusterViewer } from './scope';

const LOAD_WINDOW_MS = MINUTE_MS;
/** Offsets are read less often than metrics. */
const RATES_WINDOW_MS = 5 * MINUTE_MS;

async function loadTraffic({ store, cluster }: ClusterViewer, to: number): Promise<PeakTraffic> {
  const range = { from: to - Math.max(LOAD_WINDOW_MS, 2 * (cluster.intervalMs ?? 0)), to };
  const [nodes, topics, rates] = await Promise.all([
    store.brokerSummaries(cluster.id, range),
    store.topicSummaries(cluster.id, range),
    store.partitionRates(cluster.id, { from: to - RATES_WINDOW_MS, to }),
  ]);
  const brokers = new Map<number, Reading>(
    nodes.map(({ id, signals }) => [id, (signal) => signals[signal]]),
  );
  return { brokers, topics, rates };
}

async function checkAt(viewer: ClusterViewer, id: number, at: number): Promise<RestartCheck> {
  const { store, cluster } = viewer;
  const { adminFailure } = await store.sourceStates(cluster.id, at);
  if (adminFailure) return cannotCheckRestart(id, `Kafka did not answer. ${adminFailure.message}`);
  const [inputs, brokers, partitions, topicConfigs, brokerConfigs, traffic] = await Promise.all([
    store.restartInputs(cluster.id),
    store.knownBrokers(cluster.id),
    store.partitions(cluster.id),
    store.configs(cluster.id, 'topic'),
    store.configs(cluster.id, 'broker', String(id)),
    loadTraffic(viewer, at),
  ]);
  if (!inputs) return cannotCheckRestart(id, 'The collector has not read the controller quorum.');
  return checkRestart({
    ...inputs,
    id,
    roles: brokerConfigs.get(String(id))?.['process.roles'] ?? null,
    live: brokers.filter(({ awaySince }) => awaySince === null).map((broker) => broker.id),
    silent: [],
    partitions,
    topicConfigs,
    traffic,
    settings: cluster.diagnosis,
  });
}

/** As of the last poll, whatever range is being looked at. */
export async function loadRestartCheck(
  viewer: ClusterViewer & { now?: number },
  id: number,
): Promise<RestartCheck & { asOf: number | null }> {
  refuseMembers(viewer, 'A restart check');
  const { bootstrap, lastPollAt: asOf, intervalMs } = viewer.cluster;
  const cannotTell = (why: Words) => ({
    ...cannotCheckRestart(id, why),
    asOf,
  });
  if (!bootstrap) return cannotTell('There is no bootstrap address, so the ISRs are not known.');
  if (asOf === null) return cannotTell('The cluster has not been polled yet.');
  if (presentOf(viewer.cluster, viewer.now) - asOf > freshForMs(intervalMs ?? 0)) {
    return cannotTell(say`The last poll was at ${time(asOf)}, too long ago to speak for now.`);
  }
  return { ...(await checkAt(viewer, id, asOf)), asOf };
}
