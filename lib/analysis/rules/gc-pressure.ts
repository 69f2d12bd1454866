import { formatNumber, formatShare } from '@/lib/model/units';
import { brokerRule, WARMING_UP, whyMissing } from './broker-rule';
import { inBothTenses, measured, sourceOf } from './wording';

const CRITICAL_SHARE = 0.3;
const PRODUCER_CHURN = { growth: 2, fewest: 1000 };

export const gcPressure = brokerRule(
  {
    kind: 'gc-pressure',
    topic: 'garbage collection',
    whyBlind(broker) {
      if (broker.warmingUp) return WARMING_UP;
      const missing = broker.now.signals.gcTimeShare === null;
      return missing ? whyMissing(broker, 'the broker’s GC time') : null;
    },
  },
  ({ id, now, calm }, { thresholds }, is) => {
    const { gcTimeShare, heapUsedShare, producerIdCount } = now.signals;
    if (gcTimeShare === null || !is.above(gcTimeShare, thresholds.gcTimeShare)) return null;

    const producersBefore = calm?.signals.producerIdCount;
    const churning =
      (producerIdCount ?? 0) >=
      Math.max(PRODUCER_CHURN.fewest, PRODUCER_CHURN.growth * (producersBefore ?? Infinity));
    return {
      severity: gcTimeShare >= CRITICAL_SHARE ? 'critical' : 'warning',
      intensity: gcTimeShare,
      ...inBothTenses(
        (t) =>
          `Broker ${id} ${t('spends', 'spent')} ${formatShare(gcTimeShare)} of its time collecting garbage${churning ? `, while producer ids ${t('pile', 'piled')} up` : ''}.`,
      ),
      evidence: [
        ...measured('Time in GC', gcTimeShare, formatShare, {
          threshold: `over ${formatShare(thresholds.gcTimeShare)}`,
          source: sourceOf('gcMillis'),
        }),
        ...measured('Heap in use', heapUsedShare, formatShare, {
          source: sourceOf('heapUsedBytes'),
        }),
        ...measured('Producer ids held', producerIdCount, formatNumber, {
          before: producersBefore,
          source: sourceOf('producerIdCount'),
        }),
      ],
      advice: [
        {
          text: churning
            ? 'Some application makes a new producer for every few records, and the broker keeps state for each. Have it reuse one; lowering producer.id.expiration.ms frees the heap meanwhile.'
            : 'Every request on this broker waits during a pause. Read its GC log for the cause. Usual ones: a new producer for every request, old clients that force format conversion, very large fetches, or too small a heap.',
        },
        {
          text: 'If the heap stays full after collections, raise -Xmx and restart the broker. If it does not, look for calls to System.gc(), which -XX:+ExplicitGCInvokesConcurrent makes harmless.',
        },
      ],
    };
  },
);
