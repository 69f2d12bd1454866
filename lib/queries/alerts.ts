import { randomUUID } from 'node:crypto';
import { maxBy, union } from 'es-toolkit';
import { tellIncident } from '@/lib/answer/tell';
import { InputError } from '@/lib/model/input-error';
import { inEffect, isClusterWide, type Author, type Silence } from '@/lib/model/silence';
import { DAY_MS } from '@/lib/model/time-range';
import { formatList } from '@/lib/model/units';
import * as stored from '@/lib/store/alerts/silences';
import { writesForWeb } from '@/lib/store/shared-database';
import { plainText } from '@/lib/text/plain-text';
import {
  presentOf,
  refuseMembers,
  requireOperator,
  type ClusterViewer,
  type Viewer,
} from './scope';
import { createOwnership } from './team-view/names';
import { behind } from './team-view/narrowed-store';
import { isTeamsOwn } from './team-view/own-incident';

const MOST_SILENCES = 500;
/** So that teams cannot use up the operators'. */
const MOST_OF_TEAMS = 400;

export async function loadDeliveries(viewer: ClusterViewer, incidentId?: string) {
  refuseMembers(viewer, 'The log of alerts');
  return viewer.store.deliveries(viewer.cluster.id, incidentId);
}

/** What waits on each route, and what failed there in the last day. */
export const loadRouteBacklogs = ({ store, cluster }: ClusterViewer, now: number) =>
  store.routeBacklogs(cluster.id, now - DAY_MS);

/** Those in effect, and those that are yet to start. */
export const loadSilences = ({ store, cluster }: ClusterViewer, now: number) =>
  store.silences(cluster.id, now);

/** Those that ran out or were ended in the last week, the latest first. */
export const loadEndedSilences = async (viewer: ClusterViewer, now: number) =>
  (await loadSilences(viewer, now - 7 * DAY_MS)).filter(({ until }) => until <= now).reverse();

/** Of those in effect for the whole cluster, the one that lasts longest. */
export async function loadClusterSilence(
  viewer: ClusterViewer,
  now: number,
): Promise<Silence | null> {
  const whole = inEffect(await loadSilences(viewer, now), now).filter(isClusterWide);
  return maxBy(whole, ({ until }) => until) ?? null;
}

/** An operator may silence anything, and a team what hurts nobody else. Null is a cluster or a broker. */
export async function maySilence(
  viewer: ClusterViewer,
  incidentId: string | null,
): Promise<boolean> {
  const { role, memberOf, cluster } = viewer;
  if (role === 'operator') return true;
  if (incidentId === null || memberOf.length === 0) return false;
  const { whole, teams } = behind(viewer.store, viewer.teams);
  const incident = await whole.incident(cluster.id, incidentId);
  return isTeamsOwn(incident?.findings ?? [], createOwnership(teams, memberOf));
}

async function checkMaySilence(viewer: ClusterViewer, incidentId: string | null) {
  if (await maySilence(viewer, incidentId)) return;
  if (viewer.memberOf.length === 0) requireOperator(viewer, 'set or end a silence');
  requireOperator(
    viewer,
    incidentId === null
      ? 'set or end the silence of a cluster or a broker. A team may silence its own incidents'
      : 'set or end a silence for this incident, as it concerns more than your team',
  );
}

const authorOf = ({ signedIn, role, memberOf }: Viewer): Author => ({
  by: signedIn?.name ?? null,
  ...(role !== 'operator' && { byTeams: memberOf }),
});

/** It is stored as an operator would see it, and each reader is then shown their own view. */
async function findIncident({ store, teams, cluster }: ClusterViewer, id: string) {
  const incident =
    (await store.incident(cluster.id, id)) &&
    (await behind(store, teams).whole.incident(cluster.id, id));
  if (incident) {
    const { summary } = tellIncident(incident, presentOf(cluster));
    return { id, key: incident.key, summary: plainText(summary) };
  }
  throw new InputError('unknown-incident', `This cluster has no incident “${id}”.`);
}

/** Those that a silence can name, whether they are up or not. */
export async function loadBrokerIds({ store, cluster }: ClusterViewer): Promise<number[]> {
  const listed = await store.knownBrokers(cluster.id);
  const { nodes } = await store.sourceStates(cluster.id, cluster.lastPollAt ?? 0);
  const scraped = nodes.filter(({ role }) => role === 'broker');
  return union(
    listed.map(({ id }) => id),
    scraped.map(({ id }) => id),
  ).sort((a, b) => a - b);
}

async function checkBroker(viewer: ClusterViewer, id: number) {
  const known = await loadBrokerIds(viewer);
  // Before the first poll, any id may be right.
  if (known.length === 0 || known.includes(id)) return;
  throw new InputError(
    'unknown-broker',
    `This cluster has no broker ${id}. Known brokers: ${formatList(known.map(String))}.`,
  );
}

type NewSilence = Omit<Silence, 'id' | 'incident' | 'ended' | keyof Author> & {
  incidentId: string | null;
};

/** Never call this or `endSilence` in a GET: only other methods are kept from other sites. */
export async function addSilence(
  viewer: ClusterViewer,
  { incidentId, ...asked }: NewSilence,
): Promise<Silence> {
  const { store, teams, cluster, role } = viewer;
  const incident = incidentId === null ? null : await findIncident(viewer, incidentId);
  await checkMaySilence(viewer, incidentId);
  if (asked.broker !== undefined) await checkBroker(viewer, asked.broker);
  const silence: Silence = { ...asked, id: randomUUID(), incident, ...authorOf(viewer) };
  const most = role === 'operator' ? MOST_SILENCES : MOST_OF_TEAMS;
  if ((await behind(store, teams).whole.silences(cluster.id, asked.since)).length >= most) {
    throw new InputError(
      'too-many-silences',
      `A cluster has at most ${most} silences. End one first.`,
    );
  }
  await stored.addSilence(await writesForWeb(), cluster.id, silence);
  return silence;
}

export async function endSilence(viewer: ClusterViewer, id: string): Promise<void> {
  const { store, cluster, role } = viewer;
  const writes = await writesForWeb();
  const silence = await stored.silence(writes, cluster.id, id);
  const incidentId = silence?.incident?.id ?? null;
  const isHidden =
    role === 'member' && incidentId !== null && !(await store.incident(cluster.id, incidentId));
  if (!silence || isHidden) {
    throw new InputError('unknown-silence', `This cluster has no silence “${id.slice(0, 100)}”.`);
  }
  await checkMaySilence(viewer, incidentId);
  await stored.endSilence(writes, cluster.id, id, Date.now(), authorOf(viewer));
}
