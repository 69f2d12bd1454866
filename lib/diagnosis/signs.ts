import { uniqBy } from 'es-toolkit';
import type { BrokerView, Poll } from '@/lib/causes/cause';
import { CAUSES, FINDING_KINDS, isThrottling, makesSlow } from '@/lib/causes/causes';
import type { BrokerSignal } from '@/lib/model/broker-signals';
import type { Sign } from '@/lib/model/finding';
import type { NodeSample } from '@/lib/model/samples';
import { isSparse } from '@/lib/model/sparse-polls';
import { SECOND_MS } from '@/lib/model/time-range';
import type { Seen } from './judges';

type Glimpsed = Pick<Seen, 'kind' | 'reach' | 'lastedMs'>;

/** Trouble shorter than this may go unnoticed at the usual interval too. */
const SHORTEST_TROUBLE_SECONDS = 20;
/** Smaller changes from one reading to the next are everyday. */
const SUDDEN = { idleDrop: 0.2, factor: 2 };

/** An idle controller writes two a second, unless that is switched off. */
const STEADY_RECORDS_PER_SEC = 1;

const IDLE_SHARES: BrokerSignal[] = ['handlerIdle', 'networkIdle', 'busiestListenerIdle'];
const AVERAGES: BrokerSignal[] = [
  'gcTimeShare',
  'bytesInPerSec',
  'bytesOutPerSec',
  'produceTotalMeanMs',
  'produceLocalMeanMs',
  'produceRemoteMeanMs',
  'logFlushesPerSec',
];

const NOTHING_OPEN = { has: () => false, factsOf: () => null };

/** The reading as it would be if what changed suddenly had all happened in a short part of it. */
function concentrated({ now, before }: BrokerView): NodeSample {
  const factor = now.seconds / SHORTEST_TROUBLE_SECONDS;
  if (!before || factor <= 1 || now.status !== 'read') return now;
  const changes = [...IDLE_SHARES, ...AVERAGES].flatMap((signal) => {
    const [value, calm] = [now.signals[signal], before.signals[signal]];
    if (value === null || calm === null) return [];
    const isSudden = IDLE_SHARES.includes(signal)
      ? calm - value >= SUDDEN.idleDrop
      : value > SUDDEN.factor * calm;
    return isSudden ? [[signal, Math.max(0, calm + factor * (value - calm))] as const] : [];
  });
  const isNew = ({ request, error }: NodeSample['errors'][number]) =>
    !before.errors.some((one) => one.request === request && one.error === error);
  if (changes.length === 0 && !now.errors.some(isNew)) return now;
  return {
    ...now,
    signals: { ...now.signals, ...Object.fromEntries(changes) },
    errors: now.errors.map((one) => (isNew(one) ? { ...one, perSec: factor * one.perSec } : one)),
  };
}

/** Trouble that a long interval may have averaged down to below its threshold. */
function diluted(poll: Poll): Glimpsed[] {
  const brokers = poll.brokers.flatMap((broker) => {
    const now = concentrated(broker);
    return now === broker.now ? [] : { ...broker, now, recent: broker.recent.with(-1, now) };
  });
  if (brokers.length === 0) return [];
  return FINDING_KINDS.filter((kind) => CAUSES[kind].averages).flatMap((kind) => {
    const judged = CAUSES[kind].judge(null)({ ...poll, brokers }, NOTHING_OPEN);
    return judged?.conditions.map(({ reach }) => ({ kind, reach })) ?? [];
  });
}

/** What happened in only part of the time between two readings, and left a trace. */
function traces({ brokers, thresholds }: Poll): Glimpsed[] {
  const on = (kind: Glimpsed['kind'], shows: (broker: BrokerView) => unknown): Glimpsed[] => {
    const ids = brokers.filter(shows).map(({ id }) => id);
    return ids.length > 0 ? [{ kind, reach: { brokers: ids, topics: null } }] : [];
  };
  const isCutOff = ({ signals }: NodeSample) =>
    (signals.metadataAgeSeconds ?? 0) >= thresholds.controllerSilentSeconds;
  const wasHearing = (sample: NodeSample) =>
    (sample.signals.metadataRecordsPerSec ?? 0) >= STEADY_RECORDS_PER_SEC && !isCutOff(sample);
  return [
    ...on('isr-flapping', ({ now }) => now.signals.isrShrinks && now.signals.isrExpands),
    ...on(
      'controller-unavailable',
      ({ now, before }) => isCutOff(now) && before && wasHearing(before),
    ),
  ];
}

function signOf({ kind, reach, lastedMs = 0 }: Glimpsed, { at, intervalMs, nodes }: Poll): Sign {
  const read = nodes.filter(
    ({ nodeId, status }) => status === 'read' && reach.brokers.includes(nodeId),
  );
  const ends = read.map(({ scrapedAt = at }) => scrapedAt - at);
  const starts = read.map(({ scrapedAt = at, seconds }) => scrapedAt - at - seconds * SECOND_MS);
  // An outage shows in a gauge, and can have gone on until just before the next reading.
  return {
    kind,
    brokers: reach.brokers,
    fromMs: Math.round(read.length > 0 ? Math.min(...starts) : -intervalMs) - lastedMs,
    toMs: (read.length > 0 ? Math.max(...ends) : 0) + (CAUSES[kind].outage ? intervalMs : 0),
  };
}

/** What a sparse poll shows of anything that would sway the verdict, whether or not it becomes a finding. */
export function signsIn(poll: Poll, seen: Seen[], causesWork: boolean): Sign[] {
  if (!isSparse(poll.intervalMs)) return [];
  const swaying = seen.filter(
    ({ kind, expected }) => !expected && (makesSlow(kind) || isThrottling(kind)),
  );
  return uniqBy(
    [...swaying, ...(causesWork ? diluted(poll) : []), ...traces(poll)],
    ({ kind, reach }) => `${kind} ${reach.brokers.join()}`,
  ).map((one) => signOf(one, poll));
}
