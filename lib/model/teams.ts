import type { Subject } from './finding';
import { matchesPattern } from './name-pattern';
import type { ClientIdentity } from './quota';
import { formatNames } from './units';
import { isWithheld } from './withheld';

/** What a team owns, by patterns in which `*` matches any text. It holds no secret. */
export interface Team {
  name: string;
  clients: string[];
  users: string[];
  topics: string[];
  consumerGroups: string[];
}

/** An operator sees and changes everything, a viewer sees everything, and a member their teams. */
export type Role = 'operator' | 'viewer' | 'member';

/** A row of a list, with the team that it counts for. */
export type WithTeam<Row> = Row & { team: string | null };

/** Such as `team “payments”`. */
export const describeTeams = (teams: readonly Team[]): string =>
  `team${teams.length === 1 ? '' : 's'} ${formatNames(teams.map(({ name }) => name))}`;

type Owned = Exclude<keyof Team, 'name'>;

const UNMATCHED = -1;

/** An exact name beats every pattern, and a pattern that spells out more beats one that spells out less. */
function closeness(pattern: string, name: string): number {
  if (!matchesPattern(pattern, name)) return UNMATCHED;
  return pattern.includes('*') ? pattern.replaceAll('*', '').length : Infinity;
}

function closest(teams: readonly Team[], kind: Owned, name: string | null | undefined) {
  let [best, owners] = [UNMATCHED, [] as Team[]];
  // A stand-in is someone else's name, though `*` would match it.
  if (name == null || isWithheld(name)) return { best, owners };
  for (const team of teams) {
    const own = Math.max(UNMATCHED, ...team[kind].map((pattern) => closeness(pattern, name)));
    if (own > best) [best, owners] = [own, [team]];
    else if (own === best && own !== UNMATCHED) owners.push(team);
  }
  return { best, owners };
}

/**
 * The user decides, as Kafka has checked it and anyone can send any client id. The id decides among
 * teams that share the user, and where no team names the user other than by `*` alone.
 */
function teamsOfClient(teams: readonly Team[], { user, clientId }: Partial<ClientIdentity>) {
  const byUser = closest(teams, 'users', user || null);
  const isNamed = byUser.best > 0;
  const byId = closest(isNamed ? byUser.owners : teams, 'clients', clientId ?? (user ? null : ''));
  return byId.owners.length > 0 ? byId.owners : byUser.owners;
}

const namesOf = (teams: readonly Team[]) => teams.map(({ name }) => name);

/** The teams that may see a name, in the config's order: several only where they match equally closely. */
export const ownersOf = {
  /** Also takes a quota's entity, and a user or a client id alone. */
  client: (teams: readonly Team[], client: Partial<ClientIdentity>): string[] =>
    namesOf(teamsOfClient(teams, client)),
  topic: (teams: readonly Team[], topic: string): string[] =>
    namesOf(closest(teams, 'topics', topic).owners),
  group: (teams: readonly Team[], group: string): string[] =>
    namesOf(closest(teams, 'consumerGroups', group).owners),
  /** By its group, else its client, else its topic. A broker's trouble is nobody's. */
  subject: (teams: readonly Team[], { group, user, clientId, topic }: Subject): string[] => {
    if (group !== undefined) return ownersOf.group(teams, group);
    if (user !== undefined || clientId !== undefined) {
      return ownersOf.client(teams, { user, clientId });
    }
    return topic === undefined ? [] : ownersOf.topic(teams, topic);
  },
};

const first =
  <Name>(owners: (teams: readonly Team[], name: Name) => string[]) =>
  (teams: readonly Team[], name: Name): string | null =>
    owners(teams, name)[0] ?? null;

/** The one team that a name counts for, so that sums by team add up. Null if nobody owns it. */
export const ownerOf = {
  client: first(ownersOf.client),
  topic: first(ownersOf.topic),
  group: first(ownersOf.group),
  subject: first(ownersOf.subject),
};
