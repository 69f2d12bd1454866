import { omit, uniq } from 'es-toolkit';
import type { AlertFinding, AlertMessage } from '@/lib/model/alert';
import { SIGHT_LOST, type AlertRoute } from '@/lib/model/alert-route';
import { inEffect, isClusterWide, type Silence } from '@/lib/model/silence';
import { MINUTE_MS } from '@/lib/model/time-range';
import { formatDuration } from '@/lib/model/units';
import type { AlertFacts, WatchedCluster } from '@/lib/store/alerts/facts';
import { plainText } from '@/lib/text/plain-text';
import { verdictNow, type Latest } from './incident-message';
import { clusterPath, type Planned } from './planned';
import { takesLostSight } from './route-match';
import { viewOf, type RouteView } from './route-view';
import { latestStretch, stalledAfterMs, type Stretch } from './sight';

/** As for a finding, it takes three polls to begin and three to end. */
const CONFIRMING_INTERVALS = 2;
/** A broker that restarts takes its exporter with it before Kafka says that it is gone. */
const LEAST_PARTIAL_MS = MINUTE_MS;

export interface Watch {
  cluster: WatchedCluster;
  /** How long this process has seen no new poll, while it could reach the database. */
  stalledMs: number;
  now: number;
}

interface Loss extends Pick<
  AlertFinding,
  'severity' | 'since' | 'summary' | 'evidence' | 'advice'
> {
  lastSeenAt: number | null;
  lastedMs: number;
  /** Set where nothing but these brokers is out of sight. */
  brokers?: number[];
}

const ADVICE = {
  collector: 'Check that the collector is running and can write to its database.',
  sources:
    'Check Kafka by other means: it may be down, or only out of reach. `brakelight doctor` tries each source.',
};

function fromSources(stretch: Stretch, cluster: string): Loss {
  const { level, since, until, before, spots } = stretch;
  const isLocal = level === 'partial' && spots.every(({ brokers }) => brokers.length > 0);
  return {
    ...(isLocal && { brokers: spots.flatMap(({ brokers }) => brokers) }),
    severity: level === 'none' ? 'critical' : 'warning',
    since,
    lastSeenAt: before,
    lastedMs: until - since,
    summary: `Brakelight has lost sight of ${level === 'none' ? '' : 'part of '}cluster ${cluster}.`,
    evidence: spots.map(({ silent, summary }) => ({
      label: silent === 'kafka' ? 'Admin API' : 'Metrics',
      observed: plainText(summary),
    })),
    advice: [{ text: ADVICE.sources }],
  };
}

function currentLoss({ cluster, stalledMs, now }: Watch, { coverage }: Latest): Loss | null {
  const { name, lastPollAt, intervalMs, halted } = cluster;
  const blind = latestStretch(coverage, (level) => level === 'none');
  if (stalledMs >= stalledAfterMs(intervalMs)) {
    const since = lastPollAt ?? now - stalledMs;
    return {
      severity: 'critical',
      since: blind?.since ?? since,
      lastSeenAt: blind ? blind.before : lastPollAt,
      lastedMs: stalledMs + (blind ? blind.until - blind.since : 0),
      summary: `Brakelight has lost sight of cluster ${name}: no collector is polling it.`,
      evidence: [
        { label: 'No poll stored for', observed: formatDuration(Math.max(stalledMs, now - since)) },
      ],
      advice: [{ text: halted ?? ADVICE.collector }],
    };
  }
  const stretch = blind ?? latestStretch(coverage, (level) => level === 'partial');
  const leastMs = Math.max(CONFIRMING_INTERVALS * (intervalMs ?? 0), blind ? 0 : LEAST_PARTIAL_MS);
  return stretch && stretch.until - stretch.since >= leastMs ? fromSources(stretch, name) : null;
}

const isSilenced = ({ brokers }: Loss, silences: Silence[]) =>
  silences.some(isClusterWide) ||
  brokers?.every((id) => silences.some(({ broker }) => broker === id));

/** The evidence quotes errors, which may hold any team's names. */
function lossMessage(loss: Loss, { cluster, at }: Latest, { teams }: RouteView): AlertMessage {
  const finding = omit(loss, ['lastSeenAt', 'lastedMs', 'brokers']);
  const partly = loss.severity === 'critical' ? '' : 'partly-';
  return {
    step: 'firing',
    cluster,
    key: `sight-${partly}lost-${Math.round(loss.lastSeenAt ?? 0).toString(36)}`,
    path: `${clusterPath(cluster)}${teams ? '' : '/setup'}`,
    at,
    forTeams: teams,
    verdict: 'unknown',
    verdictSummary:
      'Cannot tell whether Kafka is slow or throttling. Alerts about what is out of sight stay open.',
    finding: {
      ...finding,
      ...(teams && { evidence: [] }),
      kind: SIGHT_LOST,
      subject: {},
      until: null,
    },
    effects: [],
  };
}

/** Only polls made after the alert count: a process that has just started knows of no stall. */
async function recovery(
  alert: AlertMessage,
  { cluster }: Watch,
  latest: Latest,
  view: RouteView,
): Promise<AlertMessage | null> {
  const wasTotal = alert.finding.severity === 'critical';
  const later = latest.coverage.filter(({ until }) => until > alert.at);
  const back = latestStretch(later, (level) => (wasTotal ? level !== 'none' : level === 'full'));
  if (!back) return null;
  const until = Math.max(back.since, alert.at);
  if (back.until - until < CONFIRMING_INTERVALS * (cluster.intervalMs ?? Infinity)) return null;
  const summary = `Brakelight can see ${back.level === 'full' ? '' : 'part of '}cluster ${cluster.name} again.`;
  return {
    ...alert,
    step: 'resolved',
    path: clusterPath(cluster.name),
    at: latest.at,
    ...(await verdictNow(latest, view)),
    finding: { ...alert.finding, summary, until },
  };
}

export async function planSightAlerts(
  routes: AlertRoute[],
  facts: AlertFacts,
  latest: Latest,
  watch: Watch,
): Promise<Planned[]> {
  const open = facts.alerts.filter(
    ({ open, message }) => open && message.finding.kind === SIGHT_LOST && !message.unseenIncidentId,
  );
  const viewFor = (route: string, earlier?: AlertMessage) =>
    viewOf(
      routes.filter(({ name }) => name === route),
      earlier,
    );
  const planned: Planned[] = [];
  for (const { route, message: alert } of open) {
    const message = await recovery(alert, watch, latest, viewFor(route, alert));
    if (message) planned.push({ route, message });
  }
  const loss = currentLoss(watch, latest);
  if (!loss || isSilenced(loss, inEffect(facts.silences, watch.now))) return planned;
  const told = open
    .filter(({ message }) => ['critical', loss.severity].includes(message.finding.severity))
    .map(({ route }) => route);
  const due = routes
    .filter((route) => takesLostSight(route, loss.severity) && loss.lastedMs >= route.afterMs)
    .map(({ name }) => name)
    .filter((name) => !told.includes(name));
  return [
    ...planned,
    ...uniq(due).map((route) => ({ route, message: lossMessage(loss, latest, viewFor(route)) })),
  ];
}
