import { tellIncident } from '@/lib/answer/tell';
import type { AlertMessage } from '@/lib/model/alert';
import { SIGHT_LOST, type AlertRoute } from '@/lib/model/alert-route';
import type { Incident } from '@/lib/model/finding';
import { inEffect, silenceCovers } from '@/lib/model/silence';
import { SECOND_MS } from '@/lib/model/time-range';
import { formatUtc } from '@/lib/model/units';
import type { AlertFacts } from '@/lib/store/alerts/facts';
import { plainText } from '@/lib/text/plain-text';
import { incidentIn, verdictNow, type Latest } from './incident-message';
import type { Planned } from './planned';
import { takesLostSight } from './route-match';
import { viewOf, type RouteView } from './route-view';
import { levelOf, stalledAfterMs } from './sight';
import type { Watch } from './sight-alerts';

/** A broker that stops takes its exporter with it about this long before Kafka says that it is gone. */
const LEAST_UNSEEN_MS = 15 * SECOND_MS;

async function notice(
  alert: AlertMessage,
  incident: Incident,
  latest: Latest,
  view: RouteView,
): Promise<AlertMessage> {
  const shown = await incidentIn(view, latest, incident);
  const { subject, summary } = shown ? view.hide(tellIncident(shown, Infinity)) : alert.finding;
  return {
    ...alert,
    rose: undefined,
    toldAs: undefined,
    key: `sight-of-${incident.id}-${Math.round(incident.lastHeldAt).toString(36)}`,
    unseenIncidentId: incident.id,
    at: latest.at,
    verdict: 'unknown',
    verdictSummary: 'Cannot tell whether it has ended, so its alert stays open.',
    finding: {
      kind: SIGHT_LOST,
      severity: 'warning',
      subject,
      since: incident.lastHeldAt,
      until: null,
      summary: `Brakelight has lost sight of an incident, last seen at ${formatUtc(incident.lastHeldAt)}: ${plainText(summary)}`,
      evidence: [],
      advice: [{ text: 'Do not take it for over. The Setup page says what cannot be read.' }],
    },
    effects: [],
  };
}

/** A route that was told of an incident hears when that goes out of sight, whatever its filters. */
export async function planUnseenIncidents(
  routes: AlertRoute[],
  facts: AlertFacts,
  latest: Latest,
  watch: Watch,
): Promise<Planned[]> {
  const isStalled = watch.stalledMs >= stalledAfterMs(watch.cluster.intervalMs);
  const level = isStalled ? 'none' : latest.coverage[0] ? levelOf(latest.coverage[0]) : 'full';
  const open = facts.alerts.filter((alert) => alert.open);
  const unended = (id: string | undefined) =>
    facts.findings.filter(({ incidentId, until }) => incidentId === id && until === null);
  const isUnseen = (id: string | undefined) =>
    unended(id).length > 0 &&
    (isStalled || unended(id).every(({ spells }) => spells.at(-1)?.end === 'unseen'));
  const isSilenced = (incident: Incident) =>
    inEffect(facts.silences, watch.now).some((silence) => silenceCovers(silence, incident));

  const planned: Planned[] = [];
  for (const { route, message } of open) {
    const entries = routes.filter(({ name }) => name === route);
    if (message.unseenIncidentId) {
      // A process that has just started knows of no stall, so only a later poll shows that sight is back.
      if (isUnseen(message.unseenIncidentId) || latest.at <= message.at) continue;
      const finding = {
        ...message.finding,
        until: latest.at,
        summary: 'Brakelight can see the incident again.',
        advice: [],
      };
      const now = await verdictNow(latest, viewOf(entries, message));
      planned.push({
        route,
        message: { ...message, ...now, step: 'resolved', at: latest.at, finding },
      });
    }
    const incident = facts.incidents.find(({ id }) => id === message.key);
    if (!incident || !isUnseen(incident.id) || isSilenced(incident)) continue;
    const unseenMs = latest.at - incident.lastHeldAt + (isStalled ? watch.stalledMs : 0);
    const hearsOfCluster =
      level !== 'full' &&
      entries.some((entry) => takesLostSight(entry, level === 'none' ? 'critical' : 'warning'));
    const isDue = entries.some(({ afterMs }) => unseenMs >= Math.max(afterMs, LEAST_UNSEEN_MS));
    if (isDue && !hearsOfCluster)
      planned.push({ route, message: await notice(message, incident, latest, viewOf(entries)) });
  }
  return planned;
}
