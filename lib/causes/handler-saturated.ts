import { sumBy } from 'es-toolkit';
import { z } from 'zod';
import {
  requestRateSignal,
  requestTimeSignal,
  type BrokerSignal,
} from '@/lib/model/broker-signals';
import { REQUEST_TYPES } from '@/lib/model/requests';
import { threshold } from '@/lib/model/thresholds';
import { SECOND_MS } from '@/lib/model/time-range';
import { named } from '@/lib/text/named';
import { ARE, quantity, say, verb } from '@/lib/text/words';
import type { Words } from '@/lib/model/words';
import { defineCause, SLOWNESS, type BrokerView, type Poll } from './cause';
import { eachBroker, whyMissing } from './shared/each-broker';
import {
  againstBefore,
  brokerSetting,
  compared,
  figureLine,
  produceTimeSource,
  setting,
  sourceOf,
  withValue,
} from './shared/evidence';
import { busyHandlers, isMostlyWaiting } from './shared/handler-time';
import {
  blameClause,
  culpritName,
  culpritOf,
  heaviest,
  heaviestClients,
  heaviestTopics,
  heaviestTraffic,
  loadLines,
} from './shared/heaviest';
import { OF_A_STRUGGLING_BROKER } from './shared/links';

declare module '@/lib/model/finding' {
  interface CauseThresholds {
    'handler-saturated': 'handlerIdle';
  }
}

const CRITICAL_IDLE = 0.1;
const GROWTH = 1.5;
const TINY_REQUESTS = { bytes: 2048, perSec: 1000 };

const produceTime = compared.extend({ statistic: z.enum(['Mean', 'P99']) });

const schema = z.object({
  broker: z.number(),
  idle: z.number(),
  limit: z.number(),
  slack: z.number(),
  load: z.enum([
    'tiny-requests',
    'more-traffic',
    'costly-requests',
    'metadata',
    'commits',
    'blocked',
    'unclear',
  ]),
  /** Of the requests that `load` names, where it names a type. */
  namedPerSec: compared.optional(),
  queueMs: produceTime,
  localMs: produceTime,
  requestsPerSec: compared,
  bytesInPerSec: compared,
  cpuCores: compared,
  heaviest,
  ioThreads: setting,
});
type Facts = z.infer<typeof schema>;
type Load = Facts['load'];

const BECAUSE: Record<Load, string> = {
  'tiny-requests': 'by many small requests',
  'more-traffic': 'by more traffic',
  'costly-requests': 'by requests that cost much CPU',
  metadata: 'by requests other than writes and reads, most of them Metadata requests',
  commits: 'by requests other than writes and reads, most of them offset commits',
  blocked: 'with no more requests than before, which points at a lock or the disk',
  unclear: 'by too much work, or by waiting on a lock or the disk',
};

const BY_TYPE = { metadata: 'metadataRequestsPerSec', commits: 'offsetCommitsPerSec' } as const;
/** The most of the handlers' work that writes and reads may account for, for others to be blamed. */
const DATA_SHARE = 0.3;

/** Only writes and reads are timed, so other requests show by the work that those leave unexplained. */
function otherRequests(broker: BrokerView, poll: Poll): keyof typeof BY_TYPE | undefined {
  const { signals } = broker.now;
  const busy = busyHandlers(broker, poll) ?? 0;
  if (isMostlyWaiting(signals.cpuCores, busy) !== false) return undefined;
  const data = REQUEST_TYPES.map((type) => {
    const perSec = signals[requestRateSignal(type)] ?? NaN;
    // Kafka rounds each request's time to a millisecond.
    const mostMs = (signals[requestTimeSignal(type, 'Local', 'Mean')] ?? NaN) + 0.5;
    return { perSec, threads: perSec === 0 ? 0 : (perSec * mostMs) / SECOND_MS };
  });
  if (!(sumBy(data, ({ threads }) => threads) < DATA_SHARE * busy)) return undefined;
  const others = (signals.requestsPerSec ?? NaN) - sumBy(data, ({ perSec }) => perSec);
  return (['metadata', 'commits'] as const).find(
    (load) => (signals[BY_TYPE[load]] ?? 0) > Math.max(0, others) / 2,
  );
}

function kindOfLoad(broker: BrokerView, poll: Poll): Load {
  const other = otherRequests(broker, poll);
  if (other) return other;
  const { now, before } = broker;
  const grew = (signal: BrokerSignal) =>
    (now.signals[signal] ?? 0) > GROWTH * (before?.signals[signal] ?? Infinity);
  const { produceRequestsPerSec, bytesInPerSec, cpuCores } = now.signals;
  const moreRequests = grew('requestsPerSec') || grew('produceRequestsPerSec');
  const moreBytes = grew('bytesInPerSec') || grew('bytesOutPerSec');
  const requests = produceRequestsPerSec ?? 0;
  const tiny =
    requests >= TINY_REQUESTS.perSec &&
    (bytesInPerSec ?? Infinity) < requests * TINY_REQUESTS.bytes;
  if ((moreRequests && !moreBytes) || (tiny && (moreRequests || !before))) return 'tiny-requests';
  if (moreBytes) return 'more-traffic';
  const waiting = isMostlyWaiting(cpuCores, busyHandlers(broker, poll) ?? 0);
  if (waiting === false) return 'costly-requests';
  return before?.signals.requestsPerSec || before?.signals.produceRequestsPerSec
    ? 'blocked'
    : 'unclear';
}

function adviceFor({ load, ioThreads }: Facts) {
  const threads = `Raising ${withValue('num.io.threads', ioThreads)} helps only while the host has spare CPU.`;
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
    metadata: [
      'Look for a client that asks for every topic or on every send, or that connects anew each time. A request_percentage quota on it limits its share of thread time.',
      'Each topic in a Metadata request is checked against the ACLs, so thousands of prefixed or wildcard ACLs make each one costly. A thread dump then shows the handlers in the authorizer.',
    ],
    commits: [
      'Look for a consumer that commits after every record, in a group that this broker coordinates. Have it commit on a timer or once a batch, or give it a request_percentage quota.',
    ],
    blocked: [blocked],
    unclear: [`The data cannot tell the two apart. If the host's CPU is busy: ${cost}`, blocked],
  };
  return texts[load].map((text) => ({ text }));
}

function heaviestFor(load: Load, broker: BrokerView, poll: Poll) {
  const byThreadTime = heaviestClients(broker, poll, 'request');
  if (byThreadTime) return byThreadTime;
  if (load === 'tiny-requests') return heaviestTopics(broker, 'batchesPerSec');
  return heaviestTraffic(broker, poll, 'in');
}

function produceTimeOf(broker: BrokerView, phase: 'RequestQueue' | 'Local') {
  const statistic = broker.now.signals[`produce${phase}MeanMs`] === null ? 'P99' : 'Mean';
  return { statistic, ...againstBefore(broker, `produce${phase}${statistic}Ms`) } as const;
}

const timeLine = (label: string, ms: Facts['queueMs'], phase: string) =>
  figureLine(`${label} (${ms.statistic.toLowerCase()})`, ms, 'ms', {
    source: produceTimeSource(phase),
  });

function actionFor({ load, heaviest }: Facts): Words | undefined {
  const culprit = culpritName(heaviest);
  return {
    'tiny-requests': say`Have ${culprit ?? 'the sender'} batch, or set a request_percentage quota.`,
    'more-traffic': say`Slow ${culprit ?? 'the source of the new traffic'}, or cap it with a quota.`,
    'costly-requests':
      'Look for a topic that is recompressed, or an old client that forces conversion.',
    metadata: 'Find the client that keeps asking for metadata, and set a request_percentage quota.',
    commits: 'Find the consumer that commits after every record, and have it commit less often.',
    blocked: 'Take a thread dump to see where the handlers wait, and check the disk.',
    unclear: undefined,
  }[load];
}

export const handlerSaturated = defineCause({
  ...SLOWNESS,
  kind: 'handler-saturated',
  title: 'Handlers saturated',
  averages: 'time',
  hurts: ['produce', 'fetch'],
  explains: OF_A_STRUGGLING_BROKER,
  thresholds: {
    handlerIdle: threshold(
      0.3,
      'share',
      'Request handlers are saturated when idle for less than this share of the time.',
    ),
  },
  charts: { signals: ['handlerIdle', 'requestQueueSize', 'requestsPerSec'], isr: false },
  facts: { version: 1, schema },
  judge: eachBroker(
    {
      of: 'request handlers',
      essential: true,
      whyBlind: (broker) =>
        broker.now.signals.handlerIdle === null ? whyMissing(broker, 'their idle time') : null,
    },
    (broker, poll, is) => {
      const [idle, limit] = [broker.now.signals.handlerIdle, poll.thresholds.handlerIdle];
      if (idle === null || !is.below(idle, limit)) return null;
      const load = kindOfLoad(broker, poll);
      const ranked = heaviestFor(load, broker, poll);
      const type = load === 'metadata' || load === 'commits' ? BY_TYPE[load] : null;
      // Bytes say nothing about who sends requests that carry none.
      const inDoubt = type
        ? !heaviestClients(broker, poll, 'request')
        : load === 'blocked' || load === 'unclear';
      const users = inDoubt ? { ...ranked, standsOut: false } : ranked;
      return {
        severity: idle < CRITICAL_IDLE ? 'critical' : 'warning',
        subject: culpritOf(users),
        intensity: Math.round((1 - idle) * 5),
        facts: {
          broker: broker.id,
          idle,
          limit,
          slack: is.slack,
          load,
          ...(type && { namedPerSec: againstBefore(broker, type) }),
          queueMs: produceTimeOf(broker, 'RequestQueue'),
          localMs: produceTimeOf(broker, 'Local'),
          requestsPerSec: againstBefore(broker, 'requestsPerSec'),
          bytesInPerSec: againstBefore(broker, 'bytesInPerSec'),
          cpuCores: againstBefore(broker, 'cpuCores'),
          heaviest: users,
          ioThreads: brokerSetting(poll, broker.id, 'num.io.threads'),
        },
      };
    },
  ),
  settings: ({ ioThreads }) => ioThreads,
  words: (facts) => ({
    summary: say`The request handlers of ${named.broker(facts.broker)} ${ARE} saturated ${BECAUSE[facts.load]}${blameClause(facts.heaviest)}.`,
    evidence: [
      ...figureLine('Handler idle', facts.idle, 'share', {
        bound: { under: facts.limit, slack: facts.slack },
        source: sourceOf('handlerIdleNanos'),
      }),
      ...timeLine('Produce wait for a handler', facts.queueMs, 'RequestQueue'),
      ...timeLine('Produce time in a handler', facts.localMs, 'Local'),
      ...figureLine('Requests a second', facts.requestsPerSec, 'number', {
        source: sourceOf('requests'),
      }),
      ...figureLine(
        facts.load === 'commits' ? 'Of those, offset commits' : 'Of those, Metadata',
        facts.namedPerSec ?? null,
        'number',
      ),
      ...figureLine('Bytes in', facts.bytesInPerSec, 'bytesPerSec', {
        source: sourceOf('bytesIn'),
      }),
      ...figureLine('CPU cores in use', facts.cpuCores, 'number', { source: sourceOf('cpuNanos') }),
      ...loadLines(facts.heaviest),
    ],
    advice: adviceFor(facts),
  }),
  passed: { words: say`Request handlers ${verb('have', 'had')} time to spare`, beliedBy: [] },
  action: 'Find what loads or blocks the handlers: check CPU and disk, and take a thread dump.',
  brief: (facts) => ({
    figure: say`Handlers ${quantity(facts.idle, 'share')} idle`,
    action: actionFor(facts),
  }),
  margin: {
    signals: ['handlerIdle'],
    limit: 'handlerIdle',
    words: (idle) => `handlers ${idle} idle at the least`,
  },
});
