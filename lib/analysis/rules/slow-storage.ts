import { formatName } from '@/lib/model/names';
import { SECOND_MS } from '@/lib/model/time-range';
import { capitalised, formatMs, formatNumber } from '@/lib/model/units';
import { brokerRule, WARMING_UP, whyMissing, type Hysteresis } from './broker-rule';
import { busyHandlers, isMostlyWaiting } from './handler-time';
import type { BrokerView, RuleContext } from './rule';
import { inBothTenses, measured, produceTimeSource, sourceOf } from './wording';

/**
 * Percentiles lag by minutes in both directions. Without a true mean, the handlers' busy time per
 * request says how much of the p99 can still be current.
 */
function localMeanMs(broker: BrokerView, context: RuleContext): number | null {
  const { produceLocalMeanMs, produceLocalP99Ms, produceRequestsPerSec } = broker.now.signals;
  if (produceLocalMeanMs !== null || produceLocalP99Ms === null) return produceLocalMeanMs;
  const busy = busyHandlers(broker, context);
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

function patternOf(broker: BrokerView, context: RuleContext, is: Hysteresis) {
  const { signals } = broker.now;
  const { thresholds } = context;
  const meanMs = localMeanMs(broker, context);
  if (meanMs === null) return null;

  const writingThreads = (meanMs * (signals.produceRequestsPerSec ?? 0)) / SECOND_MS;
  const flushMs = signals.logFlushMeanMs ?? signals.logFlushP99Ms ?? 0;
  const flushingThreads = (flushMs * (signals.logFlushesPerSec ?? 0)) / SECOND_MS;
  const saturated = is.below(signals.handlerIdle, thresholds.handlerIdle);
  const slow = is.above(meanMs, thresholds.storageMeanMs);
  const busy = busyHandlers(broker, context) ?? 0;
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
    Math.max(thresholds.latencyFloorMs, thresholds.latencyFactor * (usualMs ?? 0)),
  );
  const working = isMostlyWaiting(signals.cpuCores, writingThreads) === false;
  return slow && (farAboveUsual || badTail) && !working ? 'writes' : null;
}

export const slowStorage = brokerRule(
  {
    kind: 'slow-storage',
    topic: 'storage',
    whyBlind(broker, context) {
      if (broker.warmingUp) return WARMING_UP;
      const idle = broker.now.signals.produceRequestsPerSec === 0;
      if (idle || localMeanMs(broker, context) !== null) return null;
      return whyMissing(broker, 'how long writes take');
    },
  },
  (broker, context, is) => {
    const pattern = patternOf(broker, context, is);
    if (!pattern) return null;

    const { signals } = broker.now;
    const { storageMeanMs, storageTailMs } = context.thresholds;
    const source = produceTimeSource('Local');
    const flushingTopics = broker.now.topics
      .filter(({ topic, bytesInPerSec }) => {
        const every = context.cluster.topicConfigs.get(topic)?.['flush.messages'];
        return bytesInPerSec && Number(every ?? Infinity) < 1e6;
      })
      .map(({ topic }) => topic);
    const [flushingTopic] = flushingTopics;
    return {
      subject: pattern === 'flushes' && flushingTopics.length === 1 ? { topic: flushingTopic } : {},
      intensity: localMeanMs(broker, context) ?? 0,
      ...inBothTenses(
        (t) =>
          ({
            flushes: `Writes on broker ${broker.id} ${t('wait', 'waited')} for its disk to flush.`,
            tail: `Some writes on broker ${broker.id} ${t('stall', 'stalled')} for ${formatMs(signals.produceLocalP99Ms ?? 0)} while most ${t('are', 'were')} quick, which points at its disk.`,
            writes: `Writes on broker ${broker.id} ${t('wait', 'waited')} on its disk, or on a lock.`,
          })[pattern],
      ),
      evidence: [
        ...measured('Time to write (mean)', signals.produceLocalMeanMs, formatMs, {
          before: broker.usual('produceLocalMeanMs'),
          threshold: `over ${formatMs(storageMeanMs)}`,
          source,
        }),
        ...measured('Time to write (median)', signals.produceLocalP50Ms, formatMs, { source }),
        ...measured('Time to write (p99)', signals.produceLocalP99Ms, formatMs, {
          threshold: `over ${formatMs(storageTailMs)}`,
          source,
        }),
        ...measured('Flushes a second', signals.logFlushesPerSec, formatNumber, {
          source: sourceOf('logFlushCount'),
        }),
        ...measured('Time to flush (mean)', signals.logFlushMeanMs, formatMs, {
          source: sourceOf('logFlushMean'),
        }),
        ...measured('Time to flush (p99)', signals.logFlushP99Ms, formatMs, {
          source: sourceOf('logFlushP99'),
        }),
      ],
      advice: [
        ...flushingTopics.slice(0, 3).map((topic) => ({
          text: `${capitalised(formatName('topic', topic))} sets flush.messages, so its writes wait for the disk. Remove that unless it is needed: replication is what normally makes Kafka durable.`,
        })),
        {
          text: `Check the log volumes of broker ${broker.id} with iostat -x 1: long waits, a failing disk, or a cloud volume out of burst credit. Moving leaders off the broker gives quick relief.`,
        },
      ],
    };
  },
);
