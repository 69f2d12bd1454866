import { z } from 'zod';
import { threshold } from '@/lib/model/thresholds';
import { named } from '@/lib/text/named';
import { capital, quantity, say, verb } from '@/lib/text/words';
import { defineCause, SLOWNESS } from './cause';
import { eachBroker, WARMING_UP, whyMissing } from './shared/each-broker';
import { againstBefore, compared, figure, figureLine, sourceOf } from './shared/evidence';
import { OF_A_STRUGGLING_BROKER, sameBroker } from './shared/links';

declare module '@/lib/model/finding' {
  interface CauseThresholds {
    'gc-pressure': 'gcTimeShare';
  }
}

const CRITICAL_SHARE = 0.3;
const PRODUCER_CHURN = { growth: 2, fewest: 1000 };

const schema = z.object({
  broker: z.number(),
  share: z.number(),
  limit: z.number(),
  slack: z.number(),
  heapShare: figure,
  producerIds: compared,
  producersPileUp: z.boolean(),
});

export const gcPressure = defineCause({
  ...SLOWNESS,
  kind: 'gc-pressure',
  title: 'GC pressure',
  averages: 'time',
  hurts: ['produce', 'fetch'],
  explains: {
    ...OF_A_STRUGGLING_BROKER,
    'slow-storage': sameBroker,
    'slow-reads': sameBroker,
    'handler-saturated': sameBroker,
    'network-threads-saturated': sameBroker,
  },
  thresholds: {
    gcTimeShare: threshold(0.1, 'share', 'GC pressure is this share of the time spent collecting.'),
  },
  charts: { signals: ['gcTimeShare', 'heapUsedShare'], isr: false },
  facts: { version: 1, schema },
  judge: eachBroker(
    {
      of: 'garbage collection',
      whyBlind(broker) {
        if (broker.warmingUp) return WARMING_UP;
        const missing = broker.now.signals.gcTimeShare === null;
        return missing ? whyMissing(broker, 'the broker’s GC time') : null;
      },
    },
    (broker, { thresholds: { gcTimeShare: limit } }, is) => {
      const { gcTimeShare: share, heapUsedShare: heapShare } = broker.now.signals;
      if (share === null || !is.above(share, limit)) return null;
      const producerIds = againstBefore(broker, 'producerIdCount');
      const producersPileUp =
        (producerIds.value ?? 0) >=
        Math.max(PRODUCER_CHURN.fewest, PRODUCER_CHURN.growth * (producerIds.before ?? Infinity));
      const { slack } = is;
      return {
        severity: share >= CRITICAL_SHARE ? 'critical' : 'warning',
        intensity: share,
        facts: { broker: broker.id, share, limit, slack, heapShare, producerIds, producersPileUp },
      };
    },
  ),
  words: ({ broker, share, limit, slack, heapShare, producerIds, producersPileUp }) => ({
    summary: say`${capital(named.broker(broker))} ${verb('spends', 'spent')} ${quantity(share, 'share')} of its time collecting garbage${producersPileUp ? say`, while producer ids ${verb('pile', 'piled')} up` : ''}.`,
    evidence: [
      ...figureLine('Time in GC', share, 'share', {
        bound: { over: limit, slack },
        source: sourceOf('gcMillis'),
      }),
      ...figureLine('Heap in use', heapShare, 'share', { source: sourceOf('heapUsedBytes') }),
      ...figureLine('Producer ids held', producerIds, 'count', {
        source: sourceOf('producerIdCount'),
      }),
    ],
    advice: [
      {
        text: producersPileUp
          ? 'Some application makes a new producer for every few records, and the broker keeps state for each. Have it reuse one; lowering producer.id.expiration.ms frees the heap meanwhile.'
          : 'Every request on this broker waits during a pause. Read its GC log for the cause. Usual ones: a new producer for every request, old clients that force format conversion, very large fetches, or too small a heap.',
      },
      {
        text: 'If the heap stays full after collections, raise -Xmx and restart the broker. If it does not, look for calls to System.gc(), which -XX:+ExplicitGCInvokesConcurrent makes harmless.',
      },
    ],
  }),
  passed: { words: say`Garbage collection ${verb('takes', 'took')} little time`, beliedBy: [] },
  action: 'Read the broker’s GC log. If the heap stays full, raise -Xmx.',
  brief: ({ share, producersPileUp }) => ({
    figure: say`${quantity(share, 'share')} of the time in GC`,
    action: producersPileUp
      ? 'Find the application that keeps making producers, and have it reuse one.'
      : undefined,
  }),
  margin: {
    signals: ['gcTimeShare'],
    limit: 'gcTimeShare',
    words: (share) => `GC ${share} of the time at most`,
  },
});
