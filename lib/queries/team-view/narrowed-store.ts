import { mapValues, memoize, pick } from 'es-toolkit';
import type { GroupMembership } from '@/lib/model/admin-snapshot';
import type { ClusterRecord } from '@/lib/model/history';
import { InputError } from '@/lib/model/input-error';
import type { Team } from '@/lib/model/teams';
import type { Store } from '@/lib/store/store';
import { createOwnership, namesInCluster, type Names, type Ownership } from './names';
import { noteReads } from './note-reads';
import { troubleReads } from './trouble-reads';

/** These name no client, user, topic or group. */
const OPEN_READS = [
  ...(['ready', 'knownBrokers', 'liveBrokersAt', 'brokerSummaries', 'brokerSeries'] as const),
  ...([
    'backfill',
    'brokerPresence',
    'volumeSeries',
    'addressSummaries',
    'groupsKnownAt',
    'isMetricsAlone',
    'offsetsRound',
    'sourceStates',
  ] as const),
];

/** Stands in for another team's name in a read, which then finds what it would for one that does not exist. */
const NO_SUCH_TOPIC = 'no such topic';

const where =
  <Args extends unknown[], Row>(
    read: (...args: Args) => Promise<Row[]>,
    keeps: (row: NoInfer<Row>) => boolean,
  ) =>
  async (...args: Args) =>
    (await read(...args)).filter(keeps);

const keyed = <Value>(map: Map<string, Value>, keeps: (name: string) => boolean) =>
  new Map([...map].filter(([name]) => keeps(name)));

function topicReads(store: Store, { ownsTopic }: Ownership) {
  const isOwn = ({ topic }: { topic: string }) => ownsTopic(topic);
  const asked = <Options extends { topic: string }>(options: Options) =>
    isOwn(options) ? options : { ...options, topic: NO_SUCH_TOPIC };
  return {
    partitions: where(store.partitions, isOwn),
    partitionsAt: where(store.partitionsAt, isOwn),
    unsettledPartitions: where(store.unsettledPartitions, isOwn),
    partitionCounts: where(store.partitionCounts, isOwn),
    partitionsDuring: where(store.partitionsDuring, isOwn),
    partitionsDeleted: where(store.partitionsDeleted, isOwn),
    partitionHistory: where(store.partitionHistory, isOwn),
    partitionRates: where(store.partitionRates, isOwn),
    topicSummaries: where(store.topicSummaries, isOwn),
    isrEventCounts: where(store.isrEventCounts, isOwn),
    replicaCounts: (id, range, filter) =>
      store.replicaCounts(id, range, { ...filter, includesTopic: ownsTopic }),
    isrDepartures: (id, range, filter) =>
      store.isrDepartures(id, range, { ...filter, includesTopic: ownsTopic }),
    partitionLeaders: async (...args) => keyed(await store.partitionLeaders(...args), ownsTopic),
    sizesOfTopics: async (...args) => keyed(await store.sizesOfTopics(...args), ownsTopic),
    partitionSizes: async (id, topic, at) =>
      ownsTopic(topic) ? store.partitionSizes(id, topic, at) : [],
    topicSeries: (id, range, options) => store.topicSeries(id, range, asked(options)),
    partitionRateSeries: (id, range, options) =>
      store.partitionRateSeries(id, range, asked(options)),
    async configs(id, resource, ...rest) {
      const all = await store.configs(id, resource, ...rest);
      return resource === 'topic' ? keyed(all, ownsTopic) : all;
    },
    async isrEvents(id, range, filter) {
      if (filter.topic !== undefined && !ownsTopic(filter.topic)) return [];
      // Others' events must not use up the page.
      const [own, limit] = [
        [] as Awaited<ReturnType<Store['isrEvents']>>,
        Math.max(filter.limit, 2_000),
      ];
      for (let { after } = filter; ;) {
        const page = await store.isrEvents(id, range, { ...filter, limit, after });
        own.push(...page.filter(isOwn));
        if (page.length < limit || own.length >= filter.limit) return own.slice(0, filter.limit);
        after = page.at(-1)?.id;
      }
    },
  } satisfies Partial<Store>;
}

function clientReads(
  store: Store,
  { ownsClient }: Ownership,
  namesIn: (id: number) => Promise<Names>,
) {
  const seesRuleIn = async (id: number) => (await namesIn(id)).seesRule;
  return {
    clientSummaries: where(store.clientSummaries, ownsClient),
    clientTotals: where(store.clientTotals, ownsClient),
    clientIdentities: where(store.clientIdentities, ownsClient),
    clientSeries: (id, range, options) =>
      store.clientSeries(id, range, { ...options, series: options.series.filter(ownsClient) }),
    quotasAt: async (id, at) =>
      (await store.quotasAt(id, at))?.filter(await seesRuleIn(id)) ?? null,
    async quotaSetup(id, roomAt) {
      const setup = await store.quotaSetup(id, roomAt);
      return { ...setup, quotas: setup.quotas.filter(await seesRuleIn(id)) };
    },
    quotaChanges: async (id, range) =>
      (await store.quotaChanges(id, range)).filter(await seesRuleIn(id)),
  } satisfies Partial<Store>;
}

/** A team's group may read another team's topic. Its lag there is shown, under a stand-in. */
function groupReads(store: Store, ownership: Ownership, namesIn: (id: number) => Promise<Names>) {
  const { ownsGroup, ownsTopic, realName, topic: shown } = ownership;
  const asked = (topic?: string) =>
    topic === undefined || ownsTopic(topic) ? topic : (realName(topic) ?? NO_SUCH_TOPIC);
  const ownLags = <Lag extends { groupId: string; topic: string }>(lags: Lag[]) =>
    lags
      .filter(({ groupId }) => ownsGroup(groupId))
      .map((lag) => ({ ...lag, topic: shown(lag.topic) }));
  async function ownGroups<Group extends GroupMembership>(id: number, groups: Group[]) {
    const names = await namesIn(id);
    return groups
      .filter(({ groupId }) => ownsGroup(groupId))
      .map((group) => ({
        ...group,
        members: group.members.map((member) => ({
          ...member,
          clientId: names.clientId(member.clientId, group.groupId),
          assignment: member.assignment.map((one) => ({ ...one, topic: shown(one.topic) })),
        })),
      }));
  }
  return {
    groups: async (id) => ownGroups(id, await store.groups(id)),
    groupsDuring: async (id, range) => ownGroups(id, await store.groupsDuring(id, range)),
    async groupsAt(id, at) {
      const groups = await store.groupsAt(id, at);
      return groups && ownGroups(id, groups);
    },
    groupLag: async (id, range, filter = {}) =>
      ownLags(await store.groupLag(id, range, { ...filter, topic: asked(filter.topic) })),
    peakLags: where(store.peakLags, ({ groupId }) => ownsGroup(groupId)),
    async groupLagSeries(id, range, options) {
      const found = await store.groupLagSeries(id, range, {
        ...options,
        topic: asked(options.topic),
      });
      return { ...found, lines: ownLags(found.lines) };
    },
  } satisfies Partial<Store>;
}

function clusterReads(store: Store, { ownsClient, ownsTopic, ownsGroup }: Ownership) {
  function withOwnPatterns(cluster: ClusterRecord): ClusterRecord {
    const { clients, topics, groups } = cluster.diagnosis.expected;
    const expected = {
      clients: clients.filter(
        (name) => ownsClient({ clientId: name }) || ownsClient({ user: name }),
      ),
      topics: topics.filter(ownsTopic),
      groups: groups?.filter(ownsGroup),
    };
    return { ...cluster, diagnosis: { ...cluster.diagnosis, expected } };
  }
  return {
    clusters: async () => (await store.clusters()).map(withOwnPatterns),
    cluster: (name) => store.cluster(name).then((cluster) => cluster && withOwnPatterns(cluster)),
    // Every page asks for these two, and only an operator can act on them.
    outgrownWarning: () => Promise.resolve(null),
    routeBacklogs: () => Promise.resolve([]),
  } satisfies Partial<Store>;
}

/** The reads of `withStandIns`. */
function standInReads(store: Store, ownership: Ownership, namesIn: (id: number) => Promise<Names>) {
  const { realName, topic: shown } = ownership;
  const real = (topic?: string) => topic && (realName(topic) ?? topic);
  const renamed = <Row extends { topic: string }>(rows: Row[]) =>
    rows.map((row) => ({ ...row, topic: shown(row.topic) }));
  return {
    clientSummaries: async (id, range) =>
      (await store.clientSummaries(id, range)).map((await namesIn(id)).client),
    topicSummaries: async (id, range, topic) =>
      renamed(await store.topicSummaries(id, range, real(topic))),
    partitionRates: async (id, range, topic) =>
      renamed(await store.partitionRates(id, range, real(topic))),
    partitionsAt: async (id, at, only) =>
      renamed(await store.partitionsAt(id, at, { topic: real(only?.topic) })),
    async partitionLeaders(id, range, topic) {
      const leaders = await store.partitionLeaders(id, range, real(topic));
      return new Map([...leaders].map(([name, ids]) => [shown(name), ids]));
    },
  } satisfies Partial<Store>;
}

const origins = new WeakMap<
  Store,
  { whole: Store; teams: Team[]; withStandIns: Store; ownership: Ownership }
>();

/** The store and all the teams behind a member's, for a query that has to check a change against them. */
export const behind = (store: Store, teams: Team[]): { whole: Store; teams: Team[] } =>
  origins.get(store) ?? { whole: store, teams };

/**
 * For figures that depend on everybody, such as a topic's share of a broker's requests: others'
 * clients and topics are in it too, under stand-ins. Show none of those rows.
 */
export const withStandIns = (store: Store): Store => origins.get(store)?.withStandIns ?? store;

/** Whether a topic from `withStandIns` is one that the store itself lists. */
export const listsTopic = (store: Store, topic: string): boolean =>
  origins.get(store)?.ownership.ownsTopic(topic) ?? true;

/** Made for each request, so that nothing it remembers reaches another viewer. A read that has no rule here is refused. */
export function narrowedStore(given: Store, knownTeams: Team[], memberOf: string[]): Store {
  const { whole: store, teams } = behind(given, knownTeams);
  const ownership = createOwnership(teams, memberOf);
  const namesIn = memoize(async (id: number) =>
    namesInCluster(
      ownership,
      ...(await Promise.all([store.clientIdentities(id), store.groups(id)])),
    ),
  );
  const refuse = () =>
    Promise.reject(
      new InputError(
        'forbidden',
        'This covers every team, so only operators and viewers may see it.',
      ),
    );
  const narrowed: Store = {
    ...mapValues(store, () => refuse),
    ...pick(store, OPEN_READS),
    ...clusterReads(store, ownership),
    ...clientReads(store, ownership, namesIn),
    ...topicReads(store, ownership),
    ...groupReads(store, ownership, namesIn),
    ...troubleReads(store, namesIn),
    ...noteReads(store, memberOf),
  };
  const standIns = { ...narrowed, ...standInReads(store, ownership, namesIn) };
  origins.set(narrowed, { whole: store, teams, withStandIns: standIns, ownership });
  return narrowed;
}
