import { answer } from '@/lib/answer/answer';
import type { StoredRange } from '@/lib/answer/answer-facts';
import { answerIncident, rangeOfIncident } from '@/lib/answer/incidents/incident-answer';
import { tellIncident } from '@/lib/answer/tell';
import type { AlertMessage } from '@/lib/model/alert';
import type { Coverage, Finding, Incident } from '@/lib/model/finding';
import { ownersOf, type Team } from '@/lib/model/teams';
import type { TimeRange } from '@/lib/model/time-range';
import type { TeamAlertReads } from '@/lib/queries/team-alerts';
import { inPlainText, plainText } from '@/lib/text/plain-text';
import { clusterPath } from './planned';
import type { RouteView } from './route-view';

const MOST_EFFECTS = 10;

/** A cluster as its latest poll left it. */
export interface Latest {
  cluster: string;
  at: number;
  /** Newest first. */
  coverage: Coverage[];
  teams: Team[];
  read(range: TimeRange): Promise<StoredRange>;
  asTeams(names: string[]): TeamAlertReads;
}

const readIn = ({ teams }: RouteView, latest: Latest, range: TimeRange) =>
  (teams ? latest.asTeams(teams) : latest).read(range);

/** Null where it no longer reaches the view's teams, as after a change to what they own. */
export const incidentIn = ({ teams }: RouteView, latest: Latest, incident: Incident) =>
  teams ? latest.asTeams(teams).incident(incident) : Promise.resolve(incident);

/** To a team's own route, a fault of the cluster comes under that team's name. */
function teamOf({ subject }: Incident, { teams: view, only }: RouteView, { teams }: Latest) {
  const owners = only && !view ? [] : ownersOf.subject(teams, subject);
  if (!view) return owners[0];
  return owners.find((team) => view.includes(team)) ?? (view.length === 1 ? view[0] : undefined);
}

/** The triage page's own answer for the latest poll. */
export async function verdictNow(latest: Latest, view: RouteView) {
  const { only, hide } = view;
  const stored = await readIn(view, latest, { from: latest.at, to: latest.at });
  const { verdict, summary } = hide(
    answer({ ...stored, question: {}, audience: null, byPolls: true, only }),
  );
  return { verdict, verdictSummary: plainText(summary) };
}

/** Null where the view may not hear of it. */
export async function incidentMessage(
  step: AlertMessage['step'],
  entire: Incident,
  members: Finding[],
  latest: Latest,
  view: RouteView,
): Promise<AlertMessage | null> {
  const incident = await incidentIn(view, latest, entire);
  if (!incident) return null;
  const { id, kind, severity, subject, openedAt, closedAt } = view.hide(incident);
  const stored = await readIn(view, latest, rangeOfIncident(incident, members, latest.at));
  const { answer: whole, causes } = view.hide(answerIncident(incident, stored, view.only));
  const [root, ...others] = causes;
  const { summary, when, evidence, advice } = root ?? {
    ...view.hide(tellIncident(incident, latest.at)),
    when: '',
    evidence: [],
    advice: [],
  };
  const effects = [...(root?.effects ?? []), ...others].map((effect) => plainText(effect.summary));
  const firing = step === 'firing';
  return {
    step,
    cluster: latest.cluster,
    key: id,
    path: `${clusterPath(latest.cluster)}/incidents/${encodeURIComponent(id)}`,
    at: latest.at,
    team: teamOf(entire, view, latest),
    forTeams: view.teams,
    ...(firing
      ? { verdict: whole.verdict, verdictSummary: plainText(whole.summary) }
      : await verdictNow(latest, view)),
    finding: {
      ...inPlainText({ kind, severity, subject, summary, when, evidence, advice }),
      since: openedAt,
      until: firing ? null : closedAt,
    },
    effects: [...new Set(effects)].slice(0, MOST_EFFECTS),
  };
}
