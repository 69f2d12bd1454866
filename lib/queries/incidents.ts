import { tellIncident } from '@/lib/answer/tell';
import type { ToldIncident } from '@/lib/model/finding';
import { ownerOf, type WithTeam } from '@/lib/model/teams';
import { presentOf, type ClusterScope } from './scope';

/** Those that overlap the range, newest first. */
export async function loadIncidents({
  store,
  cluster,
  range,
  teams,
}: ClusterScope): Promise<WithTeam<ToldIncident>[]> {
  const now = presentOf(cluster);
  return (await store.incidents(cluster.id, range)).map((incident) => ({
    ...tellIncident(incident, now),
    team: ownerOf.subject(teams, incident.subject),
  }));
}

/** Those that closed in the time before the range, newest first. */
export async function loadEarlierIncidents(
  scope: ClusterScope,
  lookBackMs: number,
): Promise<WithTeam<ToldIncident>[]> {
  const { range } = scope;
  const earlier = await loadIncidents({
    ...scope,
    range: { from: range.from - lookBackMs, to: range.from },
  });
  return earlier.filter(({ closedAt }) => closedAt !== null && closedAt < range.from);
}
