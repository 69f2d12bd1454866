import { sum, uniq } from 'es-toolkit';
import { groupBy } from '@/lib/analysis/group-by';
import {
  hasThrottleTime,
  longestMeasuredSeconds,
  wasActive,
  wasThrottled,
} from '@/lib/analysis/quotas/client-usage';
import {
  bytesOfClients,
  bytesOfTopics,
  throttledInStep,
  wouldShowIn,
} from '@/lib/analysis/team-usage';
import { isInternalTopic } from '@/lib/model/admin-snapshot';
import type { ClientSummary } from '@/lib/model/history';
import { clientSeriesKey, OWN_CLIENT_ID, type QuotaType } from '@/lib/model/quota';
import { ownerOf, type Team } from '@/lib/model/teams';
import { SECOND_MS } from '@/lib/model/time-range';
import { loadUnmeasuredBrokers } from './brokers';
import { refuseMembers, type ClusterScope } from './scope';
import { withStandIns } from './team-view/narrowed-store';

const MOST_POINTS = 1500;
const MOST_VALUES = 150_000;
/** How many coarse steps, over all teams, are read again in finer ones. */
const MOST_REREAD = 24;

/** For each list, the time in which any of its series was throttled on any broker. */
async function loadThrottledSeconds(
  { store, cluster, range }: Pick<ClusterScope, 'store' | 'cluster' | 'range'>,
  lists: ClientSummary[][],
  rereads = MOST_REREAD,
): Promise<number[]> {
  const series = lists.flat();
  if (series.length === 0) return lists.map(() => 0);
  const lineCount = sum(series.map(({ brokers }) => brokers.length));
  const points = Math.min(MOST_POINTS, Math.ceil(MOST_VALUES / lineCount));
  const { times, stepMs, lines } = await store.clientSeries(cluster.id, range, { series, points });
  const linesOf = groupBy(lines, clientSeriesKey);
  const steps = lists.flatMap((list, owner) => {
    const own = list.flatMap((one) => linesOf.get(clientSeriesKey(one)) ?? []);
    return times
      .map((at, step) => ({ owner, at, ...throttledInStep(own, step, stepMs / SECOND_MS) }))
      .filter(({ most }) => most > 0);
  });
  // A long step does not tell whether two lines were throttled together or in turn.
  const doubtful = steps
    .filter(({ least, most }) => most > least && stepMs > 2 * (cluster.intervalMs ?? 0))
    .sort((a, b) => b.most - b.least - (a.most - a.least))
    .slice(0, rereads);
  async function reread(step: (typeof doubtful)[number]) {
    const within = {
      from: Math.max(range.from, step.at),
      to: Math.min(range.to, step.at + stepMs - 1),
    };
    const scope = { store, cluster, range: within };
    const [finer = 0] = await loadThrottledSeconds(scope, [lists[step.owner] ?? []], 0);
    step.least = Math.min(step.most, Math.max(step.least, finer));
  }
  await Promise.all(doubtful.map(reread));
  return lists.map((_, index) =>
    sum(steps.map(({ owner, least }) => (owner === index ? least : 0))),
  );
}

const isTenant = (series: ClientSummary) =>
  wasActive(series) && !(series.quotaType === 'request' && series.clientId === OWN_CLIENT_ID);

const countClients = (series: ClientSummary[]) =>
  uniq(series.map(({ user, clientId }) => JSON.stringify([user, clientId]))).length;

/** A row for each team, and for operators and viewers a last one, named null, for what nobody owns. */
export async function loadTeamUsage(scope: ClusterScope) {
  const { store, cluster, range, teams, role } = scope;
  const [clients, ofOthersToo, meters, unmeasuredBrokers, coverage] = await Promise.all([
    store.clientSummaries(cluster.id, range),
    // Only everybody's series show what was measured, and so whether a team without any used nothing.
    role === 'member' ? withStandIns(store).clientSummaries(cluster.id, range) : null,
    store.topicSummaries(cluster.id, range),
    loadUnmeasuredBrokers(scope),
    store.coverage(cluster.id, range),
  ]);
  const everybody = ofOthersToo ?? clients;
  const clientsOf = groupBy(clients, (series) => ownerOf.client(teams, series));
  const metersOf = groupBy(
    meters.filter(({ topic }) => !isInternalTopic(topic)),
    ({ topic }) => ownerOf.topic(teams, topic),
  );
  const owners = role === 'member' ? teams : [...teams, null];
  const throttledOf = (team: Team | null) =>
    (clientsOf.get(team?.name ?? null) ?? []).filter(wasThrottled);
  const throttledSeconds = await loadThrottledSeconds(scope, owners.map(throttledOf));
  const isWhole = unmeasuredBrokers.length === 0;
  const measuredSeconds = Math.round(longestMeasuredSeconds(everybody));

  const rows = owners.map((team, index) => {
    const name = team?.name ?? null;
    const own: ClientSummary[] = clientsOf.get(name) ?? [];
    const bytes = (type: QuotaType) => {
      const all = everybody.filter(({ quotaType }) => quotaType === type);
      return isWhole ? (bytesOfClients(own, type) ?? (wouldShowIn(team, all) ? 0 : null)) : null;
    };
    const topicBytes = (signal: 'bytesInPerSec' | 'bytesOutPerSec') =>
      isWhole ? bytesOfTopics(metersOf.get(name) ?? [], signal) : null;
    const seconds = Math.round(throttledSeconds[index] ?? 0);
    const wasChecked =
      own.length > 0
        ? own.every(hasThrottleTime)
        : wouldShowIn(team, everybody) && everybody.some(hasThrottleTime);
    return {
      name,
      bytesIn: bytes('produce'),
      bytesOut: bytes('fetch'),
      throttledSeconds: seconds > 0 || (isWhole && wasChecked) ? seconds : null,
      clients: countClients(own.filter(isTenant)),
      throttledClients: countClients(throttledOf(team)),
      topicBytesIn: topicBytes('bytesInPerSec'),
      topicBytesOut: topicBytes('bytesOutPerSec'),
      measuredSeconds,
    };
  });
  const hasGaps = coverage.some(({ blindSpots }) =>
    blindSpots.some(({ kind, essential }) => kind === 'client-throttled' && essential),
  );
  return { rows, unmeasuredBrokers, hasGaps };
}

export type TeamUsage = Awaited<ReturnType<typeof loadTeamUsage>>['rows'][number];

export interface Unowned {
  kind: 'client' | 'user' | 'topic' | 'group';
  name: string;
  /** Of a client that is counted with its user. */
  user: string | null;
  bytesIn: number | null;
  bytesOut: number | null;
}

/** The clients, topics and groups of the range that no team's pattern matches, busiest first. */
export async function loadUnowned(scope: ClusterScope): Promise<Unowned[]> {
  refuseMembers(scope, 'The list of what nobody owns');
  const { store, cluster, range, teams } = scope;
  const [clients, meters, listed, groups] = await Promise.all([
    store.clientSummaries(cluster.id, range),
    store.topicSummaries(cluster.id, range),
    store.partitionLeaders(cluster.id, range),
    store.groupsDuring(cluster.id, range),
  ]);
  const strays = clients.filter((one) => isTenant(one) && ownerOf.client(teams, one) === null);
  const byClient = groupBy(strays, ({ user, clientId }) => JSON.stringify([user, clientId]));
  const byTopic = groupBy(meters, ({ topic }) => topic);
  const rows: Unowned[] = [
    ...[...byClient.values()].map((series): Unowned => {
      const [{ user, clientId }] = series;
      return {
        ...(user && !clientId
          ? { kind: 'user', name: user, user: null }
          : { kind: 'client', name: clientId ?? '', user }),
        bytesIn: bytesOfClients(series, 'produce'),
        bytesOut: bytesOfClients(series, 'fetch'),
      };
    }),
    ...uniq([...byTopic.keys(), ...listed.keys()])
      .filter((topic) => !isInternalTopic(topic) && ownerOf.topic(teams, topic) === null)
      .map((name): Unowned => ({
        kind: 'topic',
        name,
        user: null,
        bytesIn: bytesOfTopics(byTopic.get(name) ?? [], 'bytesInPerSec'),
        bytesOut: bytesOfTopics(byTopic.get(name) ?? [], 'bytesOutPerSec'),
      })),
    ...uniq(groups.map(({ groupId }) => groupId))
      .filter((group) => ownerOf.group(teams, group) === null)
      .map((name): Unowned => ({ kind: 'group', name, user: null, bytesIn: null, bytesOut: null })),
  ];
  const traffic = ({ bytesIn, bytesOut }: Unowned) => (bytesIn ?? 0) + (bytesOut ?? 0);
  return rows.sort((a, b) => traffic(b) - traffic(a) || a.name.localeCompare(b.name));
}
