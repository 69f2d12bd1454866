import { z } from 'zod';
import { threshold } from '@/lib/model/thresholds';
import { SECOND_MS } from '@/lib/model/time-range';
import { named } from '@/lib/text/named';
import { ARE, capital, quantity, say, verb } from '@/lib/text/words';
import { defineCause, SLOWNESS, type BrokerView, type Poll } from './cause';
import { eachBroker, WARMING_UP, whyMissing, type Hysteresis } from './shared/each-broker';
import {
  brokerSetting,
  compared,
  figure,
  figureLine,
  produceTimeSource,
  sourceOf,
} from './shared/evidence';
import { busyHandlers, isMostlyWaiting } from './shared/handler-time';
import { OF_A_STRUGGLING_BROKER, sameBroker } from './shared/links';

declare module '@/lib/model/finding' {
  interface CauseThresholds {
    'slow-storage': 'storageMeanMs' | 'storageTailMs';
  }
}

const schema = z.object({
  broker: z.number(),
  pattern: z.enum(['flushes', 'tail', 'writes']),
  meanMs: compared,
  medianMs: figure,
  tailMs: figure,
  meanLimitMs: z.number(),
  tailLimitMs: z.number(),
  slack: z.number(),
  flushesPerSec: figure,
  flushMeanMs: figure,
  flushP99Ms: figure,
  /** Busy topics that set flush.messages. */
  flushingTopics: z.array(z.string()),
});

/**
 * Percentiles lag by minutes in both directions. Without a true mean, the handlers' busy time per
 * request says how much of the p99 can still be current.
 */
function localMeanMs(broker: BrokerView, poll: Poll): number | null {
  const { produceLocalMeanMs, produceLocalP99Ms, produceRequestsPerSec } = broker.now.signals;
  if (produceLocalMeanMs !== null || produceLocalP99Ms === null) return produceLocalMeanMs;
  const busy = busyHandlers(broker, poll);
  if (busy === null || !produceRequestsPerSec) return broker.now.signals.produceLocalP50Ms;
  return Math.min(produceLocalP99Ms, (busy * SECOND_MS) / produceRequestsPerSec);
}

/**
 * A p99 outlives its stalls by minutes. While they last, each poll's writes take longer than the
 * median accounts for: by one p99 for every hundred writes, and at least by one. Half of that is
 * asked for, to allow for chance.
 */
function isTailCurrent({ now: { signals, seconds } }: BrokerView, meanMs: number): boolean {
  const writes = (signals.produceRequestsPerSec ?? 0) * seconds;
  const excessMs = (meanMs - (signals.produceLocalP50Ms ?? 0)) * writes;
  return excessMs >= ((signals.produceLocalP99Ms ?? 0) * Math.max(1, writes / 100)) / 2;
}

function patternOf(broker: BrokerView, poll: Poll, is: Hysteresis) {
  const { signals } = broker.now;
  const { thresholds } = poll;
  const meanMs = localMeanMs(broker, poll);
  if (meanMs === null) return null;

  const writingThreads = (meanMs * (signals.produceRequestsPerSec ?? 0)) / SECOND_MS;
  const flushMs = signals.logFlushMeanMs ?? signals.logFlushP99Ms ?? 0;
  const flushingThreads = (flushMs * (signals.logFlushesPerSec ?? 0)) / SECOND_MS;
  const saturated = is.below(signals.handlerIdle, thresholds.handlerIdle);
  const slow = is.above(meanMs, thresholds.storageMeanMs);
  const busy = busyHandlers(broker, poll) ?? 0;
  if (slow && flushingThreads > 0 && flushingThreads >= writingThreads / 2) return 'flushes';
  if (saturated && busy > 0 && flushingThreads >= busy / 2) return 'flushes';
  // Saturated handlers with no sign of the disk have a finding of their own, which names both causes.
  if (saturated) return null;

  const { produceLocalP99Ms: tailMs, produceLocalP50Ms: medianMs } = signals;
  const badTail = is.above(tailMs, thresholds.storageTailMs) && isTailCurrent(broker, meanMs);
  if (badTail && (medianMs ?? 0) < thresholds.storageMeanMs) return 'tail';

  const statistic =
    signals.produceLocalMeanMs === null ? 'produceLocalP50Ms' : 'produceLocalMeanMs';
  const usualMs = broker.usual(statistic);
  const farAboveUsual = is.above(
    signals[statistic],
    Math.min(
      thresholds.latencyCeilingMs,
      Math.max(thresholds.latencyFloorMs, thresholds.latencyFactor * (usualMs ?? 0)),
    ),
  );
  // A mean that rests on a guessed number of threads is too weak to show that they wait.
  const isGuess =
    signals.produceLocalMeanMs === null && !brokerSetting(poll, broker.id, 'num.io.threads');
  const share = isGuess && meanMs > 0 ? Math.min(1, (medianMs ?? 0) / meanMs) : 1;
  const working = isMostlyWaiting(signals.cpuCores, writingThreads * share) === false;
  return slow && (farAboveUsual || badTail) && !working ? 'writes' : null;
}

export const slowStorage = defineCause({
  ...SLOWNESS,
  kind: 'slow-storage',
  title: 'Slow storage',
  averages: 'requests',
  hurts: ['produce'],
  explains: { ...OF_A_STRUGGLING_BROKER, 'handler-saturated': sameBroker },
  thresholds: {
    storageMeanMs: threshold(
      15,
      'number',
      'Storage is slow past this mean local time of a produce request, where the disk explains it.',
    ),
    storageTailMs: threshold(
      500,
      'number',
      'Storage is slow past this p99 local time, however good the mean.',
    ),
  },
  charts: { signals: ['produceLocalMeanMs', 'produceLocalP99Ms', 'logFlushP99Ms'], isr: false },
  facts: { version: 1, schema },
  judge: eachBroker<z.infer<typeof schema>>(
    {
      of: 'storage',
      needs: ['requestTimeMean', 'requestTimeP50', 'cpuNanos'],
      whyBlind(broker, poll) {
        if (broker.warmingUp) return WARMING_UP;
        const idle = broker.now.signals.produceRequestsPerSec === 0;
        if (idle || localMeanMs(broker, poll) !== null) return null;
        return whyMissing(broker, 'how long writes take');
      },
    },
    (broker, poll, is) => {
      const pattern = patternOf(broker, poll, is);
      if (!pattern) return null;
      const { signals, topics } = broker.now;
      const flushingTopics = topics
        .filter(({ topic, bytesInPerSec }) => {
          const every = poll.cluster.topicConfigs.get(topic)?.['flush.messages'];
          return bytesInPerSec && Number(every ?? Infinity) < 1e6;
        })
        .map(({ topic }) => topic);
      const [topic, another] = flushingTopics;
      const meanMs = localMeanMs(broker, poll);
      return {
        subject: pattern === 'flushes' && topic && !another ? { topic } : {},
        intensity: meanMs ?? 0,
        delayMs: meanMs,
        facts: {
          broker: broker.id,
          pattern,
          meanMs: { value: signals.produceLocalMeanMs, before: broker.usual('produceLocalMeanMs') },
          medianMs: signals.produceLocalP50Ms,
          tailMs: signals.produceLocalP99Ms,
          meanLimitMs: poll.thresholds.storageMeanMs,
          tailLimitMs: poll.thresholds.storageTailMs,
          slack: is.slack,
          flushesPerSec: signals.logFlushesPerSec,
          flushMeanMs: signals.logFlushMeanMs,
          flushP99Ms: signals.logFlushP99Ms,
          flushingTopics: flushingTopics.slice(0, 3),
        },
      };
    },
  ),
  words({ slack, ...facts }) {
    const [broker, wait] = [named.broker(facts.broker), verb('wait', 'waited')];
    const source = produceTimeSource('Local');
    return {
      summary: {
        flushes: say`Writes on ${broker} ${wait} for its disk to flush.`,
        tail: say`Some writes on ${broker} ${verb('stall', 'stalled')} for ${quantity(facts.tailMs ?? 0, 'ms')} while most ${ARE} quick, which points at its disk.`,
        writes: say`Writes on ${broker} ${wait} on its disk, or on a lock.`,
      }[facts.pattern],
      evidence: [
        ...figureLine('Time to write (mean)', facts.meanMs, 'ms', {
          bound: { over: facts.meanLimitMs, slack },
          source,
        }),
        ...figureLine('Time to write (median)', facts.medianMs, 'ms', { source }),
        ...figureLine('Time to write (p99)', facts.tailMs, 'ms', {
          bound: { over: facts.tailLimitMs, slack },
          source,
        }),
        ...figureLine('Flushes a second', facts.flushesPerSec, 'number', {
          source: sourceOf('logFlushCount'),
        }),
        ...figureLine('Time to flush (mean)', facts.flushMeanMs, 'ms', {
          source: sourceOf('logFlushMean'),
        }),
        ...figureLine('Time to flush (p99)', facts.flushP99Ms, 'ms', {
          source: sourceOf('logFlushP99'),
        }),
      ],
      advice: [
        ...facts.flushingTopics.map((topic) => ({
          text: say`${capital(named.topic(topic))} sets flush.messages, so its writes wait for the disk. Remove that unless it is needed: replication is what normally makes Kafka durable.`,
        })),
        {
          text: say`Check the log volumes of ${broker} with iostat -x 1: long waits, a failing disk, or a cloud volume out of burst credit. Moving leaders off the broker gives quick relief.`,
        },
      ],
    };
  },
  passed: { words: say`Writes ${verb('do', 'did')} not wait for the disk`, beliedBy: [] },
  action: 'Check the log volumes with iostat -x 1. Moving leaders away gives quick relief.',
  brief: ({ pattern, meanMs, medianMs, tailMs, flushingTopics }) => {
    const [ms, statistic] =
      pattern !== 'tail' && meanMs.value !== null
        ? [meanMs.value, 'mean']
        : pattern !== 'tail' && medianMs !== null
          ? [medianMs, 'median']
          : [tailMs, 'p99'];
    return {
      figure:
        ms === null
          ? 'Slow writes to the log'
          : say`${quantity(ms, 'ms')} to write to the log (${statistic})`,
      action:
        pattern === 'flushes' && flushingTopics.length > 0
          ? say`Remove flush.messages from ${named.topics(flushingTopics)}, unless it is needed.`
          : undefined,
    };
  },
  margin: {
    signals: ['produceLocalMeanMs'],
    limit: 'storageMeanMs',
    words: (ms) => `mean time to write to the log ${ms} at most`,
  },
});
