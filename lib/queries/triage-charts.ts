import { uniq } from 'es-toolkit';
import {
  chartLanes,
  culpritsOf,
  leadingOf,
  NOTHING_ASKED,
  type Asked,
} from '@/lib/answer/chart-choice';
import { isNarrowed } from '@/lib/answer/answer-facts';
import { rootCauses } from '@/lib/answer/harm-order';
import type { GroupMembership } from '@/lib/model/admin-snapshot';
import type { Answer, TriageQuestion } from '@/lib/model/triage';
import { loadChosenCharts, type ChosenCharts } from './chosen-charts';
import { loadClients } from './clients';
import type { ClusterScope } from './scope';

const MOST_CLIENTS = 2;

/** Who is behind the names: a consumer's groups, a group's consumers, and a topic's readers. */
async function whatIsAsked(scope: ClusterScope, question: TriageQuestion): Promise<Asked> {
  if (!isNarrowed(question)) return NOTHING_ASKED;
  const { client, user, topic, group } = question;
  const namesClient = client !== undefined || user !== undefined;
  const states = await scope.store.groupsDuring(scope.cluster.id, scope.range);
  const memberIds = states
    .filter(({ groupId }) => groupId === group)
    .flatMap(({ members }) => members.map(({ clientId }) => clientId));
  const candidates = namesClient
    ? await loadClients(scope, { clientId: client, user })
    : (memberIds.length > 0 ? await loadClients(scope) : []).filter(
        ({ clientId, quotaType }) => quotaType === 'fetch' && memberIds.includes(clientId ?? ''),
      );
  const active = candidates.filter(({ meanUsage }) => meanUsage);
  const fetches = active.filter(({ quotaType }) => quotaType === 'fetch');

  const isReader = ({ clientId, assignment }: GroupMembership['members'][number]) =>
    (!namesClient || clientId === client || fetches.some((one) => one.clientId === clientId)) &&
    (topic === undefined || assignment.some((one) => one.topic === topic));
  const groups =
    group === undefined
      ? uniq(states.filter(({ members }) => members.some(isReader)).map(({ groupId }) => groupId))
      : [group];
  const produces = active.some(({ quotaType }) => quotaType === 'produce');
  const consumes = group !== undefined || fetches.length > 0 || (namesClient && groups.length > 0);
  return {
    // Thread time comes after bytes, unless it is what throttles.
    clients: active
      .toSorted(
        (a, b) =>
          Number(a.quotaType === 'request' && !a.throttled) -
          Number(b.quotaType === 'request' && !b.throttled),
      )
      .slice(0, MOST_CLIENTS)
      .map((row) => ({ quotaType: row.quotaType, clientId: row.clientId, user: row.user })),
    groups,
    topic,
    traffic: [...(produces ? ['produce' as const] : []), ...(consumes ? ['fetch' as const] : [])],
  };
}

/** The series that back a verdict: those of its leading findings, of the question, and the brokers' vital signs. */
export async function loadTriageCharts(
  scope: ClusterScope,
  triage: Answer,
  question: TriageQuestion,
): Promise<ChosenCharts> {
  const { store, cluster, range } = scope;
  const leading = leadingOf(rootCauses(triage));
  const culprits = culpritsOf(leading);
  const brokers = triage.brokers?.length ? uniq([...triage.brokers, ...culprits]) : undefined;
  const lanes = chartLanes(leading, await whatIsAsked(scope, question));
  const chosen = await loadChosenCharts(scope, lanes, {
    brokers: async (signals) => [await store.brokerSeries(cluster.id, range, { signals, brokers })],
    clients: async (series) => [await store.clientSeries(cluster.id, range, { series })],
  });
  return { chosen, culprits };
}
