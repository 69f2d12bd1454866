import { BASELINE_SIGNALS, type BaselineSignal, type BrokerView } from '@/lib/causes/cause';
import { CAUSES } from '@/lib/causes/causes';
import type { Thresholds } from '@/lib/model/thresholds';
import type { Observation } from '@/lib/model/observation';
import type { DiagnosisMemory } from '@/lib/model/poll-batch';
import type { BrokerSignals } from '@/lib/model/broker-signals';
import { clientSeriesKey, type QuotaType } from '@/lib/model/quota';
import type { NodeSample } from '@/lib/model/samples';
import { USUAL_INTERVAL_MS } from '@/lib/model/sparse-polls';
import { median } from '@/lib/analysis/statistics';
import { HOUR_MS, SECOND_MS } from '@/lib/model/time-range';

const RECENT_READINGS = 3;
const BASELINE_READINGS = { fewest: 5, most: 180 };
/** Load builds up before a rule fires, so a reading counts as calm only once this much calm follows. */
const CALM_LEAD_MS = 30 * SECOND_MS;
/** Trouble that lasts this long is the broker's new normal. */
const NEW_NORMAL_MS = 6 * HOUR_MS;

interface Calm {
  at: number;
  sample: NodeSample;
  usage: BrokerView['usageBefore'];
}

/** Two of these are kept for every broker and seldom read, so the clients are kept in columns. */
function calmOf(at: number, { clients, ...rest }: NodeSample): Calm {
  const types = clients.map(({ quotaType }) => quotaType);
  const users = clients.map(({ user }) => user);
  const ids = clients.map(({ clientId }) => clientId);
  const usages = clients.map(({ usage }) => usage ?? 0);
  const keyAt = (quotaType: QuotaType, i: number) =>
    clientSeriesKey({ quotaType, user: users[i] ?? null, clientId: ids[i] ?? null });
  return {
    at,
    sample: { ...rest, clients: [] },
    usage: () => new Map(types.map((type, i) => [keyAt(type, i), usages[i] ?? 0])),
  };
}

interface History {
  recent: NodeSample[];
  readAt: number | null;
  calm: Calm | null;
  nextCalm: Calm | null;
  baselines: Map<BaselineSignal, number[]>;
  silent: boolean;
  away: boolean;
  backAt: number | null;
  troubledSince: number | null;
  causeSeenAt: number | null;
}

const newHistory = (): History => ({
  recent: [],
  readAt: null,
  calm: null,
  nextCalm: null,
  baselines: new Map(BASELINE_SIGNALS.map((signal) => [signal, []])),
  silent: false,
  away: false,
  backAt: null,
  troubledSince: null,
  causeSeenAt: null,
});

function addToBaselines({ baselines }: History, signals: BrokerSignals) {
  for (const [signal, values] of baselines) {
    const value = signals[signal];
    if (value !== null && values.push(value) > BASELINE_READINGS.most) values.shift();
  }
}

/** Remembers what each broker looked like when it was well. */
export function createBrokerHistory(thresholds: Thresholds, memory: DiagnosisMemory | null) {
  const histories = new Map<number, History>();
  const historyOf = (id: number) => {
    const history = histories.get(id) ?? newHistory();
    histories.set(id, history);
    return history;
  };

  /** Replaces the baselines. */
  function remember({ signals: readings, findings }: DiagnosisMemory) {
    for (const history of histories.values()) history.baselines = newHistory().baselines;
    for (const { at, brokerId, signals } of readings) {
      const troubled = findings.some(
        ({ kind, since, reach }) =>
          CAUSES[kind].symptom && since <= at && reach.brokers.includes(brokerId),
      );
      if (!troubled) addToBaselines(historyOf(brokerId), signals);
    }
  }
  if (memory) remember(memory);

  function view(now: NodeSample, { at, intervalMs }: Observation): BrokerView {
    const history = historyOf(now.nodeId);
    if (history.away || now.restarted) history.backAt = at;
    if (now.restarted) history.recent = [];
    history.away = false;
    if (now.status !== 'pending') history.silent = now.status === 'failed';
    if (now.status === 'read') {
      const earlier = history.recent.map((sample) => ({ ...sample, clients: [] }));
      history.recent = [...earlier, now].slice(-RECENT_READINGS);
      history.readAt = at;
    }
    const sinceBack = history.backAt === null ? Infinity : (at - history.backAt) / SECOND_MS;
    const secondsUp = Math.min(now.signals.uptimeSeconds ?? Infinity, sinceBack);
    // The rates of a sparse poll reach further back, and so into the start.
    const reachBackSeconds = Math.max(0, intervalMs - USUAL_INTERVAL_MS) / SECOND_MS;
    const upAtStart = (now.signals.uptimeSeconds ?? sinceBack) - reachBackSeconds;
    const { calm } = history;
    const baseline = (signal: BaselineSignal) => history.baselines.get(signal) ?? [];
    const hasUsual = (signal: BaselineSignal) =>
      baseline(signal).length >= BASELINE_READINGS.fewest;
    return {
      id: now.nodeId,
      now,
      recent: history.recent,
      readAt: history.readAt,
      silent: history.silent,
      backAt: history.backAt,
      before: calm?.sample ?? null,
      usageBefore: () => calm?.usage(),
      hasUsual,
      usual: (signal) => (hasUsual(signal) ? median(baseline(signal)) : null),
      secondsUp: Number.isFinite(secondsUp) ? secondsUp : null,
      warmingUp: Math.min(secondsUp, upAtStart) < thresholds.warmUpSeconds,
      causeSeenAt: history.causeSeenAt,
    };
  }

  return {
    remember,

    views(observation: Observation): BrokerView[] {
      const brokers = observation.nodes.filter(({ role }) => role === 'broker');
      const known = new Set(brokers.map(({ nodeId }) => nodeId));
      for (const id of histories.keys()) if (!known.has(id) && known.size > 0) histories.delete(id);
      for (const { nodeId, up } of brokers) if (up === false) historyOf(nodeId).away = true;
      return brokers.filter(({ up }) => up !== false).map((node) => view(node, observation));
    },

    /** Called once the causes have judged the poll. */
    learn({ id, now }: BrokerView, at: number, trouble: 'none' | 'unexplained' | 'explained') {
      const history = historyOf(id);
      if (trouble === 'explained') history.causeSeenAt = at;
      if (now.status !== 'read') return;
      history.troubledSince = trouble === 'none' ? null : (history.troubledSince ?? at);
      if (history.troubledSince !== null && at - history.troubledSince < NEW_NORMAL_MS) {
        history.nextCalm = null;
        return;
      }
      addToBaselines(history, now.signals);
      if (now.signals.handlerIdle === null) return;
      if (history.nextCalm && at - history.nextCalm.at < CALM_LEAD_MS) return;
      const calm = calmOf(at, now);
      history.calm = history.nextCalm ?? history.calm ?? calm;
      history.nextCalm = calm;
    },
  };
}
