import { uniq } from 'es-toolkit';
import { limitsOnConsumers } from '@/lib/analysis/topics/consumer-limits';
import {
  byLag,
  explainLag,
  heldWithoutLag,
  outOfDate,
  restingLag,
  type GroupOnTopic,
} from '@/lib/analysis/topics/lag';
import { mayBeBehind } from '@/lib/analysis/topics/lag-cause';
import { holdsAt } from '@/lib/answer/holds';
import type { GroupMembership } from '@/lib/model/admin-snapshot';
import { offsetsFreshMs, offsetsRoundMs, pointsForRounds } from '@/lib/model/offsets-clock';
import type { OffsetsRound } from '@/lib/store/queries/group-lag';
import { ownerOf, type WithTeam } from '@/lib/model/teams';
import type { ClusterScope } from './scope';
import { withStandIns } from './team-view/narrowed-store';
import { loadTopicSummaries } from './topic-summaries';

/** The cause of a lag is looked for in this many rounds of offsets before it was measured. */
const CAUSE_ROUNDS = 3;

interface Only {
  topic?: string;
  groupId?: string;
}

/** How much is known of the groups at the end of a range. */
export type LagReading =
  /** `expired`: the polls of that time are gone, and with them the lag of each partition. */
  | { status: 'expired' | 'not-read' }
  | {
      /** `failing`: polls went on, but read no offsets. `old`: polls had stopped. */
      status: 'fresh' | 'failing' | 'old';
      readAt: number;
      /** How many of the coordinators answered. */
      coordinators: 'all' | 'some' | 'none';
    };

export interface GroupLagReport {
  reading: LagReading;
  /** As they were when the lag was read; null where that is not known. */
  groups: GroupMembership[] | null;
  /** Worst first. */
  lags: WithTeam<GroupOnTopic>[];
}

async function explainRound(
  scope: ClusterScope,
  { at, readAt, intervalMs }: OffsetsRound,
  groups: GroupMembership[],
  only: Only,
): Promise<WithTeam<GroupOnTopic>[]> {
  const { cluster } = scope;
  // A team's group may read another team's topic, or be held back by a quota that is not the team's.
  const store = withStandIns(scope.store);
  const lagsRead = store.groupLag(cluster.id, { from: at, to: at }, only);
  const lately = { from: at - CAUSE_ROUNDS * offsetsRoundMs(intervalMs), to: at };
  const [lags, { topics, leaders }, clients, findings] = await Promise.all([
    lagsRead,
    loadTopicSummaries({ ...scope, store, range: lately }, only.topic),
    lagsRead.then((read) =>
      read.some(mayBeBehind) ? store.clientSummaries(cluster.id, lately) : [],
    ),
    store.findings(cluster.id, { from: at, to: at }),
  ]);
  const leaderless = uniq(lags.map(({ topic }) => topic)).filter((topic) =>
    leaders.get(topic)?.includes(null),
  );
  const states = await Promise.all(
    leaderless.map((topic) => store.partitionsAt(cluster.id, at, { topic })),
  );
  const unnamed = states.flat().filter(({ possibleLeaders }) => possibleLeaders);
  const groupOf = new Map(groups.map((group) => [group.groupId, group]));
  const topicOf = new Map(topics.map((topic) => [topic.name, topic]));
  const limitOn = limitsOnConsumers(clients);
  const holds = holdsAt(findings, at);
  const listed = [...lags, ...restingLag(groups, lags, topicOf, at)];
  const asked = holds.filter(
    ({ group, topic }) => group === (only.groupId ?? group) && topic === (only.topic ?? topic),
  );
  return [...listed, ...heldWithoutLag(asked, listed, at)]
    .map((lag) => ({
      team: ownerOf.group(scope.teams, lag.groupId),
      ...explainLag({
        lag: { ...lag, at: readAt },
        group: groupOf.get(lag.groupId),
        topic: topicOf.get(lag.topic),
        leaders: leaders.get(lag.topic) ?? [],
        unnamedLeaders: unnamed.filter(({ topic }) => topic === lag.topic),
        limitOn,
        holds,
      }),
    }))
    .sort(byLag);
}

/** Each group's lag on each topic as last measured in the range, with its cause as it was then. */
export async function loadGroupLagReport(
  scope: ClusterScope,
  only: Only = {},
): Promise<GroupLagReport> {
  const { store, cluster, range } = scope;
  const round = await store.offsetsRound(cluster.id, range.to);
  if (round === 'expired') return { reading: { status: 'expired' }, groups: null, lags: [] };
  const freshMs = offsetsFreshMs(round?.intervalMs ?? 0);
  // A short range may hold no round of offsets, which must not read as no lag.
  if (!round || round.polledAt < range.from - freshMs) {
    return { reading: { status: 'not-read' }, groups: null, lags: [] };
  }

  const { at, readAt, polledAt, failedSince } = round;
  const [all, coordinators] = await Promise.all([
    store.groupsAt(cluster.id, at),
    store.groupsKnownAt(cluster.id, at),
  ]);
  const groups = all?.filter(({ groupId }) => groupId === (only.groupId ?? groupId)) ?? null;
  const lags = await explainRound(scope, round, groups ?? [], only);
  if (failedSince || polledAt - at > freshMs) {
    const reading = { status: 'failing', readAt, coordinators } as const;
    return { reading, groups: null, lags: lags.map((lag) => ({ ...lag, ...outOfDate(lag) })) };
  }
  const status = range.to - at > freshMs ? 'old' : 'fresh';
  return { reading: { status, readAt, coordinators }, groups, lags };
}

export const loadGroupLag = async (
  scope: ClusterScope,
  only?: Only,
): Promise<WithTeam<GroupOnTopic>[]> => (await loadGroupLagReport(scope, only)).lags;

export function loadGroupLagSeries(
  { store, cluster, range }: ClusterScope,
  of: Only & { groupId: string },
) {
  const points = pointsForRounds(range, cluster.intervalMs);
  return store.groupLagSeries(cluster.id, range, { ...of, points });
}

/** The last time in the range at which Kafka listed the group; null if it never did. */
export async function loadGroupLastSeen({ store, cluster, range }: ClusterScope, groupId: string) {
  const states = await store.groupsDuring(cluster.id, range);
  const last = states.findLast((state) => state.groupId === groupId);
  return last ? Math.min(range.to, (last.until ?? Infinity) - 1) : null;
}
