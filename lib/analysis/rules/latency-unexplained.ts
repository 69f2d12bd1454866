import { MINUTE_MS } from '@/lib/model/time-range';
import { formatMs } from '@/lib/model/units';
import { brokerRule, WARMING_UP, whyMissing } from './broker-rule';
import { heaviestTraffic } from './load-growth';
import type { BrokerView } from './rule';
import { inBothTenses, measured, produceTimeSource } from './wording';

/** A percentile keeps showing trouble for about this long after it has ended. */
const PERCENTILE_MEMORY_MS = 5 * MINUTE_MS;
/** A tail is naturally longer than a mean, so its floor is higher. */
const FLOOR_FACTOR = { Mean: 1, P50: 1, P99: 5 };
const STATISTIC_NAMES = { Mean: 'mean', P50: 'median', P99: 'p99' };
const PHASES = {
  RequestQueue: 'Waiting for a handler',
  Local: 'In a handler',
  Remote: 'Waiting for followers',
  ResponseQueue: 'Waiting for a network thread',
  ResponseSend: 'Sending the reply',
} as const;

const statisticsOf = ({ now: { signals } }: BrokerView) =>
  (signals.produceTotalMeanMs === null ? (['P50', 'P99'] as const) : (['Mean'] as const)).filter(
    (statistic) => signals[`produceTotal${statistic}Ms`] !== null,
  );

export const latencyUnexplained = brokerRule(
  {
    kind: 'latency-unexplained',
    topic: 'produce latency against its own past',
    whyBlind(broker, { at }) {
      if (broker.warmingUp) return WARMING_UP;
      if (broker.now.signals.produceRequestsPerSec === 0) return null;
      const [statistic] = statisticsOf(broker);
      if (!statistic) return whyMissing(broker, 'request times');
      if (statistic !== 'Mean' && at - (broker.causeSeenAt ?? -Infinity) < PERCENTILE_MEMORY_MS) {
        return 'its percentiles still reflect recent trouble';
      }
      return broker.hasUsual(`produceTotal${statistic}Ms`)
        ? null
        : 'there is too little history yet';
    },
  },
  (broker, context, is) => {
    const { latencyFactor, latencyFloorMs } = context.thresholds;
    const { signals } = broker.now;
    for (const statistic of statisticsOf(broker)) {
      const latencyMs = signals[`produceTotal${statistic}Ms`] ?? 0;
      const floorMs = latencyFloorMs * FLOOR_FACTOR[statistic];
      if (!is.above(latencyMs, floorMs)) continue;
      const usualMs = broker.usual(`produceTotal${statistic}Ms`);
      if (usualMs === null || !is.above(latencyMs, latencyFactor * usualMs)) continue;

      const name = STATISTIC_NAMES[statistic];
      return {
        intensity: latencyMs,
        ...inBothTenses(
          (t) =>
            `Writes to broker ${broker.id} ${t('take', 'took')} ${formatMs(latencyMs)} (${name}) instead of the usual ${formatMs(usualMs)}, and no check ${t('explains', 'explained')} why.`,
        ),
        evidence: [
          ...measured(`Produce time (${name})`, latencyMs, formatMs, {
            before: usualMs,
            threshold: `over ${formatMs(Math.max(floorMs, latencyFactor * usualMs))}`,
            source: produceTimeSource('Total'),
          }),
          ...(Object.keys(PHASES) as (keyof typeof PHASES)[]).flatMap((phase) =>
            measured(PHASES[phase], signals[`produce${phase}${statistic}Ms`], formatMs, {
              source: produceTimeSource(phase),
            }),
          ),
          ...heaviestTraffic(broker, context, 'in').evidence,
        ],
        advice: [
          {
            text: 'Start with the phase that holds most of the time, and with whatever changed when this began. Then look where Brakelight cannot: the host’s CPU and network, the controller quorum, and the broker’s log.',
          },
        ],
      };
    }
    return null;
  },
);
