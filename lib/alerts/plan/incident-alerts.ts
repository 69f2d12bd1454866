import { difference, uniq } from 'es-toolkit';
import { groupBy } from '@/lib/analysis/group-by';
import { toldAsOf, type AlertMessage, type SummaryMessage } from '@/lib/model/alert';
import type { AlertRoute } from '@/lib/model/alert-route';
import { worseSeverity, type Finding, type Incident } from '@/lib/model/finding';
import { inEffect, silenceCovers, type Silenceable } from '@/lib/model/silence';
import { formatCount } from '@/lib/model/units';
import type { AlertFacts, MadeAlert } from '@/lib/store/alerts/facts';
import { incidentMessage, verdictNow, type Latest } from './incident-message';
import { clusterPath, type Planned } from './planned';
import type { Takes } from './route-matcher';
import { viewOf } from './route-view';

const latest = (findings: Finding[]) =>
  findings.reduce((time, { lastHeldAt }) => Math.max(time, lastHeldAt), -Infinity);

/**
 * Waits are measured between polls on which the trouble held, never by a clock. So neither an
 * incident's quiet last minute nor time out of sight can complete one.
 */
function outlastedWait(findings: Finding[], { afterMs }: AlertRoute): boolean {
  const end = latest(findings);
  return findings.some(({ since }) => end - since >= afterMs);
}

/** A second alert is a rise. A resolution ends all that the route was told, whatever the incident has become. */
const following = (earlier: AlertMessage, next: AlertMessage): AlertMessage =>
  next.step === 'firing'
    ? { ...next, rose: true, toldAs: [...toldAsOf(earlier), ...toldAsOf(next)] }
    : { ...next, rose: earlier.rose, toldAs: toldAsOf(earlier) };

/** What was read afterwards alerts nobody, but counts towards the wait of trouble that is still going on. */
function livePart(finding: Finding): Finding[] {
  const { backfilledUntil, lastHeldAt, until } = finding;
  if (backfilledUntil === undefined) return [finding];
  if (lastHeldAt <= backfilledUntil) return [];
  return [until === null ? finding : { ...finding, since: backfilledUntil }];
}

const liveSeverity = ({ backfilledUntil, severity, spells }: Finding) =>
  backfilledUntil === undefined ? severity : spells.at(-1)?.severity;

export interface News {
  /** Trouble that has not been seen since then is too old for an alert of its own. */
  since: number;
  /** The last poll that was looked at. What came after it and is too old goes into a summary. */
  lookedAt: number;
}

export async function planIncidentAlerts(
  routes: AlertRoute[],
  facts: AlertFacts,
  cluster: Latest,
  news: News,
  takes: Takes,
): Promise<Planned[]> {
  const membersOf = groupBy(facts.findings, ({ incidentId }) => incidentId);
  const alertsOf = groupBy(facts.alerts, ({ message }) => message.key);
  const findingsById = new Map(facts.findings.map((finding) => [finding.id, finding]));
  const entriesOf = (route: string) => routes.filter(({ name }) => name === route);
  const wasAlerted = (incidentId: string | null, { name }: AlertRoute) =>
    alertsOf.get(incidentId ?? '')?.some(({ route }) => route === name) ?? false;
  const isSilenced = (trouble: Silenceable, heldAt: number) =>
    inEffect(facts.silences, heldAt).some((silence) => silenceCovers(silence, trouble));

  /** Another broker's own trouble can share an incident, and a silence for one broker leaves it out. */
  function unsilenced(incident: Incident, findings: Finding[], heldAt: number): Finding[] {
    return findings.filter((finding) => {
      const { kind, subject } = findingsById.get(finding.causeId ?? '') ?? finding;
      const blamed = subject.broker === undefined ? incident : { ...incident, kind, subject };
      return !isSilenced(blamed, heldAt);
    });
  }

  /** Where its cause is another incident that speaks for it, only what outlives that cause. */
  function ownPart(finding: Finding, route: AlertRoute): Finding[] {
    const cause = findingsById.get(finding.causeId ?? '');
    if (!cause?.incidentId || cause.incidentId === finding.incidentId) return [finding];
    const spokenFor =
      wasAlerted(cause.incidentId, route) ||
      isSilenced({ ...cause, id: cause.incidentId }, cause.lastHeldAt) ||
      (cause.until === null && takes(route, cause));
    if (!spokenFor) return [finding];
    const since = cause.until ?? Infinity;
    return finding.lastHeldAt > since ? [{ ...finding, since }] : [];
  }

  function isDue(
    incident: Incident,
    members: Finding[],
    route: AlertRoute,
    since: number,
  ): boolean {
    if (incident.unwatched || wasAlerted(incident.id, route)) return false;
    const taken = members
      .flatMap(livePart)
      .filter((finding) => takes(route, finding))
      .flatMap((finding) => ownPart(finding, route));
    const heldAt = latest(taken);
    return heldAt > since && outlastedWait(unsilenced(incident, taken, heldAt), route);
  }

  /** It was told of as less than it has become, by a finding that the route takes. */
  function hasRisen(
    incident: Incident,
    members: Finding[],
    { route, message }: MadeAlert,
  ): boolean {
    const { severity, closedAt, lastHeldAt } = incident;
    const told = message.finding.severity;
    if (closedAt !== null || worseSeverity(told, severity) === told) return false;
    const worst = unsilenced(incident, members.flatMap(livePart), lastHeldAt).filter(
      (finding) => liveSeverity(finding) === severity,
    );
    return entriesOf(route).some((entry) => worst.some((finding) => takes(entry, finding)));
  }

  const planned: Planned[] = [];
  const missed: { route: string; message: AlertMessage }[] = [];
  for (const incident of facts.incidents) {
    const members = membersOf.get(incident.id) ?? [];
    const tell = async (step: AlertMessage['step'], route: string, earlier?: AlertMessage) => {
      const view = viewOf(entriesOf(route), earlier);
      const message = await incidentMessage(step, incident, members, cluster, view);
      if (message) return [{ route, message: earlier ? following(earlier, message) : message }];
      if (!earlier || step === 'firing') return [];
      const finding = { ...earlier.finding, when: undefined, until: incident.closedAt };
      const now = await verdictNow(cluster, view);
      return [{ route, message: { ...earlier, ...now, step, at: cluster.at, finding } }];
    };
    const dueSince = (since: number) =>
      uniq(
        routes.filter((route) => isDue(incident, members, route, since)).map(({ name }) => name),
      );
    const due = dueSince(news.since);
    const open = (alertsOf.get(incident.id) ?? []).filter((alert) => alert.open);
    for (const route of due) planned.push(...(await tell('firing', route)));
    for (const alert of open.filter((one) => hasRisen(incident, members, one))) {
      planned.push(...(await tell('firing', alert.route, alert.message)));
    }
    if (incident.closedAt === null) {
      // It went out of sight long ago, and may well still hold.
      for (const route of difference(dueSince(news.lookedAt), due))
        planned.push(...(await tell('firing', route)));
      continue;
    }
    for (const route of due) planned.push(...(await tell('resolved', route)));
    for (const { route, message } of open)
      planned.push(...(await tell('resolved', route, message)));
    for (const route of difference(dueSince(news.lookedAt), due))
      missed.push(...(await tell('resolved', route)));
  }
  const summaries = [...groupBy(missed, ({ route }) => route)].map(([route, told]) => ({
    route,
    message: summaryOfMissed(
      told[0].message,
      told.map(({ message }) => message),
    ),
  }));
  return [...planned, ...summaries];
}

const summaryOfMissed = (
  { cluster, key }: AlertMessage,
  incidents: AlertMessage[],
): SummaryMessage => ({
  step: 'summary',
  cluster,
  key: `missed-${key}`,
  path: `${clusterPath(cluster)}/incidents?from=${Math.floor(Math.min(...incidents.map(({ finding }) => finding.since)))}`,
  summary: `${formatCount(incidents.length, 'incident')} ended while Brakelight could not send alerts.`,
  incidents,
});
