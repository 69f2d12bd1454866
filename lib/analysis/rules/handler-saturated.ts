import type { BrokerSignal } from '@/lib/model/broker-signals';
import type { Advice } from '@/lib/model/finding';
import { formatByteRate, formatMs, formatNumber, formatShare } from '@/lib/model/units';
import { brokerRule, whyMissing } from './broker-rule';
import { busyHandlers, isMostlyWaiting } from './handler-time';
import { blameClause, heaviestClients, heaviestTopics, heaviestTraffic } from './load-growth';
import type { BrokerView, RuleContext } from './rule';
import { inBothTenses, measured, produceTimeSource, settingWithValue, sourceOf } from './wording';

const CRITICAL_IDLE = 0.1;
const GROWTH = 1.5;
const TINY_REQUESTS = { bytes: 2048, perSec: 1000 };

type Load = 'tiny-requests' | 'more-traffic' | 'costly-requests' | 'blocked' | 'unclear';

const BECAUSE: Record<Load, string> = {
  'tiny-requests': 'by many small requests',
  'more-traffic': 'by more traffic',
  'costly-requests': 'by requests that cost much CPU',
  blocked: 'with no more requests than before, which points at a lock or the disk',
  unclear: 'by too much work, or by waiting on a lock or the disk',
};

function kindOfLoad(broker: BrokerView, context: RuleContext): Load {
  const { now, calm } = broker;
  const grew = (signal: BrokerSignal) =>
    (now.signals[signal] ?? 0) > GROWTH * (calm?.signals[signal] ?? Infinity);
  const { produceRequestsPerSec, bytesInPerSec, cpuCores } = now.signals;
  const moreRequests = grew('requestsPerSec') || grew('produceRequestsPerSec');
  const moreBytes = grew('bytesInPerSec') || grew('bytesOutPerSec');
  const requests = produceRequestsPerSec ?? 0;
  const tiny =
    requests >= TINY_REQUESTS.perSec &&
    (bytesInPerSec ?? Infinity) < requests * TINY_REQUESTS.bytes;
  if ((moreRequests && !moreBytes) || (tiny && (moreRequests || !calm))) return 'tiny-requests';
  if (moreBytes) return 'more-traffic';
  const waiting = isMostlyWaiting(cpuCores, busyHandlers(broker, context) ?? 0);
  if (waiting === false) return 'costly-requests';
  return calm?.signals.requestsPerSec || calm?.signals.produceRequestsPerSec
    ? 'blocked'
    : 'unclear';
}

function adviceFor(load: Load, { id }: BrokerView, context: RuleContext): Advice[] {
  const threads = `Raising ${settingWithValue(context, id, 'num.io.threads')} helps only while the host has spare CPU.`;
  const cost = `Look for work that the broker does for the client: a topic whose compression.type makes it recompress, or an old client that forces format conversion. ${threads}`;
  const blocked =
    'Take a thread dump and see where the kafka-request-handler threads wait, and check the disk with iostat -x. A client with high thread time is probably a victim of the wait, not its cause, and more threads will not help.';
  const texts = {
    'tiny-requests': [
      'Byte quotas do not stop this. Set a request_percentage quota on the sender, which limits its share of thread time.',
      'Have the sender batch: linger.ms of 5 to 25 and a batch.size of 64 to 128 KB in a producer, or a larger fetch.min.bytes in a consumer.',
    ],
    'more-traffic': [
      'Slow the source of the new traffic, or give it a producer_byte_rate or request_percentage quota. A quota lets about ten seconds of its rate through at once, so a generous one does not stop a burst.',
      cost,
    ],
    'costly-requests': [cost],
    blocked: [blocked],
    unclear: [`The data cannot tell the two apart. If the host's CPU is busy: ${cost}`, blocked],
  };
  return texts[load].map((text) => ({ text }));
}

function heaviest(load: Load, broker: BrokerView, context: RuleContext) {
  const byThreadTime = heaviestClients(broker, context, 'request');
  if (byThreadTime) return byThreadTime;
  if (load === 'tiny-requests') return heaviestTopics(broker, 'batchesPerSec');
  return heaviestTraffic(broker, context, 'in');
}

export const handlerSaturated = brokerRule(
  {
    kind: 'handler-saturated',
    topic: 'request handlers',
    essential: true,
    whyBlind: (broker) =>
      broker.now.signals.handlerIdle === null ? whyMissing(broker, 'their idle time') : null,
  },
  (broker, context, is) => {
    const { signals } = broker.now;
    const { handlerIdle: idle } = signals;
    if (idle === null || !is.below(idle, context.thresholds.handlerIdle)) return null;

    const load = kindOfLoad(broker, context);
    const ranking = heaviest(load, broker, context);
    const users =
      load === 'blocked' || load === 'unclear' ? { ...ranking, culprit: null } : ranking;
    const compared = (
      label: string,
      signal: BrokerSignal,
      format: (value: number) => string,
      source: string,
    ) => measured(label, signals[signal], format, { before: broker.calm?.signals[signal], source });
    const produceTime = (label: string, phase: 'RequestQueue' | 'Local') => {
      const statistic = signals[`produce${phase}MeanMs`] === null ? 'P99' : 'Mean';
      const signal = `produce${phase}${statistic}Ms` as const;
      const name = `${label} (${statistic.toLowerCase()})`;
      return compared(name, signal, formatMs, produceTimeSource(phase));
    };
    return {
      severity: idle < CRITICAL_IDLE ? 'critical' : 'warning',
      subject: users.culprit?.subject,
      intensity: Math.round((1 - idle) * 5),
      ...inBothTenses(
        (t) =>
          `The request handlers of broker ${broker.id} ${t('are', 'were')} saturated ${BECAUSE[load]}${blameClause(users, t('stays', 'stayed'))}.`,
      ),
      evidence: [
        ...measured('Handler idle', idle, formatShare, {
          threshold: `under ${formatShare(context.thresholds.handlerIdle)}`,
          source: sourceOf('handlerIdleNanos'),
        }),
        ...produceTime('Produce wait for a handler', 'RequestQueue'),
        ...produceTime('Produce time in a handler', 'Local'),
        ...compared('Requests a second', 'requestsPerSec', formatNumber, sourceOf('requests')),
        ...compared('Bytes in', 'bytesInPerSec', formatByteRate, sourceOf('bytesIn')),
        ...compared('CPU cores in use', 'cpuCores', formatNumber, sourceOf('cpuNanos')),
        ...users.evidence,
      ],
      advice: adviceFor(load, broker, context),
    };
  },
);
