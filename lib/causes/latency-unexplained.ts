import { z } from 'zod';
import { threshold, type Thresholds } from '@/lib/model/thresholds';
import { MINUTE_MS } from '@/lib/model/time-range';
import { named } from '@/lib/text/named';
import { IS, quantity, say, verb } from '@/lib/text/words';
import { defineCause, SLOWNESS, type BrokerView } from './cause';
import { eachBroker, WARMING_UP, whyMissing } from './shared/each-broker';
import { figure, figureLine, produceTimeSource } from './shared/evidence';
import { heaviest, heaviestTraffic, loadLines } from './shared/heaviest';

declare module '@/lib/model/finding' {
  interface CauseThresholds {
    'latency-unexplained': 'latencyFactor' | 'latencyFloorMs' | 'latencyCeilingMs';
  }
}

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

/** A p99 has none, as a few slow writes at a client's start keep it high for minutes. */
const ceilingMs = (statistic: keyof typeof FLOOR_FACTOR, { latencyCeilingMs }: Thresholds) =>
  statistic === 'P99' ? Infinity : latencyCeilingMs;

const PHASE_NAMES = Object.keys(PHASES) as (keyof typeof PHASES)[];

const schema = z.object({
  broker: z.number(),
  statistic: z.enum(['Mean', 'P50', 'P99']),
  latencyMs: z.number(),
  /** Null where it has never been seen to be much quicker. */
  usualMs: figure,
  limitMs: z.number(),
  slack: z.number(),
  phasesMs: z.array(z.object({ phase: z.enum(PHASE_NAMES), ms: figure })),
  heaviest,
});

export const latencyUnexplained = defineCause({
  ...SLOWNESS,
  kind: 'latency-unexplained',
  title: 'Unexplained latency',
  averages: 'requests',
  hurts: ['produce'],
  explains: {},
  symptom: true,
  thresholds: {
    latencyFactor: threshold(
      5,
      'number',
      'Produce latency is unusual at this many times its own past.',
    ),
    latencyFloorMs: threshold(
      100,
      'number',
      'Produce latency under this is never reported as unusual.',
    ),
    latencyCeilingMs: threshold(
      1000,
      'number',
      'Mean or median produce latency over this is slow, however long it has been so.',
    ),
  },
  charts: { signals: ['produceTotalMeanMs'], isr: false },
  facts: { version: 1, schema },
  judge: eachBroker<z.infer<typeof schema>>(
    {
      of: 'produce latency against its own past',
      needs: ['requestTimeMean'],
      whyBlind(broker, { at, thresholds }) {
        if (broker.warmingUp) return WARMING_UP;
        const { signals } = broker.now;
        if (signals.produceRequestsPerSec === 0) return null;
        const [statistic] = statisticsOf(broker);
        if (!statistic) return whyMissing(broker, 'request times');
        if (statistic !== 'Mean' && at - (broker.causeSeenAt ?? -Infinity) < PERCENTILE_MEMORY_MS) {
          return 'its percentiles still reflect recent trouble';
        }
        const signal = `produceTotal${statistic}Ms` as const;
        const neverNormal = (signals[signal] ?? 0) >= ceilingMs(statistic, thresholds);
        return neverNormal || broker.hasUsual(signal) ? null : 'there is too little history yet';
      },
    },
    (broker, poll, is) => {
      const { latencyFactor, latencyFloorMs } = poll.thresholds;
      const { signals } = broker.now;
      for (const statistic of statisticsOf(broker)) {
        const latencyMs = signals[`produceTotal${statistic}Ms`] ?? 0;
        const floorMs = latencyFloorMs * FLOOR_FACTOR[statistic];
        if (!is.above(latencyMs, floorMs)) continue;
        const usualMs = broker.usual(`produceTotal${statistic}Ms`);
        const unusualMs = Math.max(floorMs, latencyFactor * (usualMs ?? Infinity));
        const limitMs = Math.min(unusualMs, ceilingMs(statistic, poll.thresholds));
        if (!is.above(latencyMs, limitMs)) continue;
        return {
          intensity: latencyMs,
          delayMs: latencyMs,
          facts: {
            broker: broker.id,
            statistic,
            latencyMs,
            usualMs: is.above(latencyMs, unusualMs) ? usualMs : null,
            limitMs,
            slack: is.slack,
            phasesMs: PHASE_NAMES.map((phase) => ({
              phase,
              ms: signals[`produce${phase}${statistic}Ms`],
            })),
            heaviest: heaviestTraffic(broker, poll, 'in'),
          },
        };
      }
      return null;
    },
  ),
  words: ({ broker, statistic, latencyMs, usualMs, limitMs, slack, ...facts }) => ({
    summary: say`Writes to ${named.broker(broker)} ${verb('take', 'took')} ${quantity(latencyMs, 'ms')} (${STATISTIC_NAMES[statistic]})${usualMs === null ? '' : say` instead of the usual ${quantity(usualMs, 'ms')}`}, and no check ${verb('explains', 'explained')} why.`,
    evidence: [
      ...figureLine(
        `Produce time (${STATISTIC_NAMES[statistic]})`,
        { value: latencyMs, before: usualMs },
        'ms',
        {
          bound: { over: limitMs, slack },
          source: produceTimeSource('Total'),
        },
      ),
      ...facts.phasesMs.flatMap(({ phase, ms }) =>
        figureLine(PHASES[phase], ms, 'ms', { source: produceTimeSource(phase) }),
      ),
      ...loadLines(facts.heaviest),
    ],
    advice: [
      {
        text: 'Start with the phase that holds most of the time, and with whatever changed when this began. Then look where Brakelight cannot: the host’s CPU and network, the controller quorum, and the broker’s log.',
      },
    ],
  }),
  passed: { words: say`Produce latency ${IS} as usual`, beliedBy: [] },
  action: 'Look at what changed, then at the host’s CPU and network, and the broker’s log.',
  brief: ({ latencyMs, statistic, usualMs }) => ({
    figure: say`${quantity(latencyMs, 'ms')} a write (${STATISTIC_NAMES[statistic]})${usualMs === null ? '' : say`, usually ${quantity(usualMs, 'ms')}`}`,
  }),
  margin: { signals: ['produceTotalMeanMs'], words: (ms) => `mean produce latency ${ms} at most` },
});
