import { uniq, uniqBy } from 'es-toolkit';
import { CAUSES } from '@/lib/causes/causes';
import type { BrokerSignal } from '@/lib/model/broker-signals';
import type { Finding, Incident } from '@/lib/model/finding';
import { clientSeriesKey, type ClientSeries } from '@/lib/model/quota';
import { MINUTE_MS, type TimeRange } from '@/lib/model/time-range';
import { FELT_BY, trafficOf, type ChartedFinding } from '../chart-choice';

const SHORTEST_MARGIN_MS = 2 * MINUTE_MS;
export const LONGEST_MARGIN_MS = 15 * MINUTE_MS;
export const MOST_ISR_EVENTS = 200;
const MOST_SIGNALS = 5;
const MOST_CLIENTS = 4;

interface ChartSubjects {
  /** The cause's own come first. */
  signals: BrokerSignal[];
  clients: ClientSeries[];
  concernsReplicas: boolean;
}

interface ChartPlan extends ChartSubjects {
  range: TimeRange;
}

/** The series that show these findings, of which the first matters most. */
function chartSubjects(findings: readonly ChartedFinding[]): ChartSubjects {
  const particular = uniq(findings.flatMap(({ kind }) => CAUSES[kind].charts.signals));
  const clients = findings.flatMap(({ quotaType, subject: { clientId = null, user = null } }) =>
    quotaType ? [{ quotaType, clientId, user }] : [],
  );
  // What clients felt, and how busy the brokers were, is worth seeing beside any cause.
  const hurtsWrites = findings.some((finding) => trafficOf(finding).includes('produce'));
  const [latency, traffic] = FELT_BY[hurtsWrites ? 'produce' : 'fetch'];
  return {
    signals: uniq([...particular.slice(0, MOST_SIGNALS), latency, 'handlerIdle', traffic]),
    clients: [...new Map(clients.map((each) => [clientSeriesKey(each), each])).values()].slice(
      0,
      MOST_CLIENTS,
    ),
    concernsReplicas: findings.some(({ kind }) => CAUSES[kind].charts.isr),
  };
}

/** The incident stands in for its root cause where that finding is not at hand. */
export function withRootFirst(incident: Incident, findings: readonly Finding[]): ChartedFinding[] {
  const roots = findings.filter(({ key }) => key === incident.key);
  return uniqBy<Incident | Finding, string>(
    [...(roots.length > 0 ? roots : [incident]), ...findings],
    ({ key }) => key,
  );
}

/** What is kept of the samples with an incident. */
export function chartPlan(incident: Incident, findings: readonly Finding[]): ChartPlan {
  const end = incident.closedAt ?? incident.lastHeldAt;
  const marginMs = Math.min(
    Math.max(end - incident.openedAt, SHORTEST_MARGIN_MS),
    LONGEST_MARGIN_MS,
  );
  return {
    ...chartSubjects(withRootFirst(incident, findings)),
    range: {
      from: incident.openedAt - marginMs,
      to: incident.closedAt === null ? end : end + marginMs,
    },
  };
}
