import { memoize } from 'es-toolkit';
import { isDefaultClientId } from '@/lib/analysis/topics/member-relation';
import type { GroupMembership } from '@/lib/model/admin-snapshot';
import type { ClientIdentity, ClientSeries, QuotaEntity, QuotaType } from '@/lib/model/quota';
import { ownersOf, type Team } from '@/lib/model/teams';
import { standIn } from '@/lib/model/withheld';

/** Kafka's own, which every cluster has. */
const KAFKAS_TOPICS = ['__consumer_offsets', '__transaction_state', '__share_group_state'];

type Client = Partial<ClientIdentity>;

export type Ownership = ReturnType<typeof createOwnership>;

/** What the config alone says is theirs, and a stand-in for every other name. */
export function createOwnership(teams: Team[], memberOf: string[]) {
  const isOurs = (owners: string[]) => owners.some((team) => memberOf.includes(team));
  const ofTopic = memoize((topic: string) => ownersOf.topic(teams, topic));
  const ofGroup = memoize((group: string) => ownersOf.group(teams, group));
  const ofClient = (client: Client) => ownersOf.client(teams, client);
  const standIns = new Map<string, string>();
  const realNames = new Map<string, string>();

  function withhold(kind: string, name: string, owners: string[] = []): string {
    const key = `${kind} ${Number(owners.length > 0)} ${name}`;
    const shown = standIns.get(key) ?? standIn(owners.length > 0, standIns.size + 1);
    standIns.set(key, shown);
    realNames.set(shown, name);
    return shown;
  }

  const ownsTopic = (topic: string) => isOurs(ofTopic(topic));
  const ownsGroup = (group: string) => isOurs(ofGroup(group));
  return {
    teams: teams.filter(({ name }) => memberOf.includes(name)),
    ownsTopic,
    ownsGroup,
    ownsClient: (client: Client) => isOurs(ofClient(client)),
    ownersOfClient: ofClient,
    withhold,
    /** Of a stand-in that this view has given out. */
    realName: (shown: string) => realNames.get(shown),
    topic: (topic: string) =>
      ownsTopic(topic) || KAFKAS_TOPICS.includes(topic)
        ? topic
        : withhold('topic', topic, ofTopic(topic)),
    group: (group: string) => (ownsGroup(group) ? group : withhold('group', group, ofGroup(group))),
  };
}

export type Names = ReturnType<typeof namesInCluster>;

/** Adds what only a cluster's data shows: who signs in as whom, and who is in the team's groups. */
export function namesInCluster(
  ownership: Ownership,
  seen: ClientSeries[],
  groups: GroupMembership[],
) {
  const { ownsClient, ownersOfClient, withhold } = ownership;
  const own = seen.filter(ownsClient);
  const [users, ids] = [
    new Set(own.map(({ user }) => user)),
    new Set(own.map(({ clientId }) => clientId)),
  ];
  const quotaTypes = new Set(own.map(({ quotaType }) => quotaType));
  const isUnowned = (client: Client) => ownersOfClient(client).length === 0;
  const members = groups
    .filter(({ groupId }) => ownership.ownsGroup(groupId))
    .flatMap((group) => group.members.map(({ clientId }) => [clientId, group.groupId] as const));
  const groupOfMember = new Map(members);
  const namesNoClient = ownership.teams.some(
    (team) => team.clients.length + team.users.length === 0,
  );

  /** Kafka's consumer makes up an id from its group's name, which then tells nothing more. */
  const isMadeUpFor = (group: string | undefined, id: string) =>
    group !== undefined &&
    (isDefaultClientId(id) || id.startsWith(`consumer-${group}-`)) &&
    isUnowned({ clientId: id });

  const seesId = (id: string, group = groupOfMember.get(id)) =>
    ids.has(id) || ownsClient({ clientId: id }) || isMadeUpFor(group, id);

  /** Defaults, and the rules that can govern a client of the team. */
  function seesEntity({ user, clientId }: QuotaEntity): boolean {
    if (user && clientId) return ownsClient({ user, clientId });
    if (user) return users.has(user) || ownsClient({ user });
    return !clientId || seesId(clientId);
  }

  /** Both parts go, so that a shared id such as `rdkafka` does not pass for the team's own. */
  function client<Tags extends Client>(tags: Tags): Tags {
    if (seesEntity(tags)) return tags;
    const [{ user, clientId }, owners] = [tags, ownersOfClient(tags)];
    return {
      ...tags,
      ...(user && { user: withhold('user', user, owners) }),
      ...(clientId && { clientId: withhold('client', clientId, owners) }),
    };
  }

  /** Whether a quota's series counts a client of the team. Kafka may not show enough to tell. */
  function relationTo(series: Client, quotaType?: QuotaType): 'own' | 'maybe' | 'other' {
    if (ownsClient(series)) return 'own';
    if (!isUnowned(series)) return 'other';
    const { user, clientId } = series;
    const delaysReading = quotaType === 'fetch' || quotaType === 'request';
    if (clientId && delaysReading && groupOfMember.has(clientId)) {
      return user || isDefaultClientId(clientId) ? 'maybe' : 'own';
    }
    if (user && clientId) return 'other';
    if (user && users.has(user)) return 'maybe';
    if (user && namesNoClient && delaysReading && members.length > 0) return 'maybe';
    // A quota on users hides client ids, and one on client ids hides users.
    const hidden = user ? 'clients' : 'users';
    const isCountedApart = quotaType !== undefined && quotaTypes.has(quotaType);
    return !isCountedApart && ownership.teams.some((team) => team[hidden].length > 0)
      ? 'maybe'
      : 'other';
  }

  return {
    ...ownership,
    seesRule: ({ entity }: { entity: QuotaEntity }) => seesEntity(entity),
    client,
    relationTo,
    /** A team that is known only by its topics and groups may run any client that nobody owns. */
    mayRun: (client: Client) => namesNoClient && isUnowned(client),
    /** Of a group's member, which comes without a user. */
    clientId: (id: string, group?: string) =>
      !id || seesId(id, group) ? id : withhold('client', id, ownersOfClient({ clientId: id })),
  };
}
