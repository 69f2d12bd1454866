import type { ClusterRecord } from '@/lib/model/history';
import { InputError } from '@/lib/model/input-error';
import type { Role, Team } from '@/lib/model/teams';
import type { TimeRange } from '@/lib/model/time-range';
import { formatList, formatNames } from '@/lib/model/units';
import type { SignedIn } from '@/lib/model/web-access';
import type { Store } from '@/lib/store/store';
import { nearMiss } from '@/lib/text/near-miss';
import { readingsOf } from '@/lib/text/pasted-name';
import type { Sharing } from './sharing/sharing';
import { narrowedStore } from './team-view/narrowed-store';

/**
 * Who asks. Every query takes one first, so this folder alone decides what each may see. Only
 * queries use `store`: the linter keeps pages and routes from it.
 */
export interface Viewer {
  /** Null where no sign-in is needed, and for Brakelight's own work. */
  signedIn: SignedIn | null;
  role: Role;
  /** The names of their teams. A member has at least one. */
  memberOf: string[];
  /** The teams that they may know of: all, or a member's own. Safe to show, and to give to `ownerOf`. */
  teams: Team[];
  /** A member's is narrowed to their teams, so a query that reads only this tells them nothing else. */
  store: Store;
  /** Only the web server's viewers share their work. */
  sharing?: Sharing;
}

export const operator = (store: Store, teams: Team[] = []): Viewer => ({
  signedIn: null,
  role: 'operator',
  memberOf: [],
  teams,
  store,
});

/** Everything that the viewer holds besides, such as a cluster and a range, is kept. */
export function asMemberOf<Asker extends Viewer>(viewer: Asker, memberOf: string[]): Asker {
  return {
    ...viewer,
    role: 'member',
    memberOf,
    teams: viewer.teams.filter(({ name }) => memberOf.includes(name)),
    store: narrowedStore(viewer.store, viewer.teams, memberOf),
  };
}

/** What a member of this one team would see. To a member, another team is one that does not exist. */
export function asTeam<Asker extends Viewer>(viewer: Asker, name: string): Asker {
  const known = viewer.teams.map((team) => team.name);
  const readings = readingsOf(name);
  const found =
    readings.find((reading) => known.includes(reading)) ??
    known.find((team) => readings.some((each) => each.toLowerCase() === team.toLowerCase()));
  if (found !== undefined) return asMemberOf(viewer, [found]);
  const near = nearMiss(name, known);
  const teams = formatNames(known) || 'none, as the config has no teams';
  throw new InputError(
    'unknown-team',
    `There is no team named “${name.slice(0, 100)}”. ${near ? `Did you mean “${near}”?` : `Known teams: ${teams}.`}`,
  );
}

/** Answered with 403. `what` starts the sentence, as in "The quota plan". */
export function refuseMembers({ role }: Viewer, what: string): void {
  if (role !== 'member') return;
  throw new InputError(
    'forbidden',
    `${what} covers every team, so only operators and viewers may see it.`,
  );
}

/** Answered with 403. `action` ends the sentence, as in "silence a cluster". */
export function requireOperator({ role }: Viewer, action: string): void {
  if (role !== 'operator') throw new InputError('forbidden', `Only an operator may ${action}.`);
}

export interface ClusterViewer extends Viewer {
  cluster: ClusterRecord;
}

/** A viewer who asks about one cluster and range. */
export interface ClusterScope extends ClusterViewer {
  range: TimeRange;
  /** When the question was asked, so that a slow query does not turn the present into the past. */
  now?: number;
}

/** Never before the newest poll: after a clock was set back, an old verdict would pass for the present one. */
export const presentOf = ({ lastPollAt }: ClusterRecord, wallClock = Date.now()): number =>
  Math.max(wallClock, lastPollAt ?? 0);

export const loadClusters = ({ store }: Viewer): Promise<ClusterRecord[]> => store.clusters();

/** An input error whose code starts with `unknown-` is answered with 404. */
export async function findCluster(viewer: Viewer, name: string): Promise<ClusterRecord> {
  const clusters = await loadClusters(viewer);
  const cluster = readingsOf(name).flatMap((reading) =>
    clusters.filter((known) => known.name === reading),
  )[0];
  if (cluster) return cluster;
  const names = formatList(clusters.map((known) => `“${known.name}”`)) || 'none yet';
  throw new InputError(
    'unknown-cluster',
    `There is no cluster named “${name.slice(0, 100)}”. Known clusters: ${names}.`,
  );
}
