import type { BrokerSignals } from '@/lib/model/broker-signals';
import { mean, measured } from '@/lib/analysis/statistics';
import type { Readings } from '@/lib/model/readings';
import { asShare, ratio } from '@/lib/model/signal-row';
import type { Change } from './counters';
import { splitPair, WHOLE } from './totals';

/** The gauge spans up to a minute, and reads low until that has passed. */
const GAUGE_WARM_UP_SECONDS = 60;

/** From each thread's waiting time where that is exposed, and else from Kafka's own gauge. */
export function networkIdle(
  change: Change,
  readings: Readings,
  { combined, uptimeSeconds }: { combined: boolean; uptimeSeconds: number | null },
): Pick<BrokerSignals, 'networkIdle' | 'busiestListenerIdle'> {
  const threadKeys = change.now.of('networkWaitNanos').keys;
  // A thread that polls always waits a little, so counters that all stand still are stale.
  if (threadKeys.every((key) => change.growth('networkWaitNanos', key) === 0)) {
    // The handlers cannot have been idle for longer than the broker has run.
    const leastUptime =
      uptimeSeconds ?? (change.now.of('handlerIdleNanos').get(WHOLE) ?? Infinity) / 1e9;
    // On a combined node the gauge is the controller's.
    const usable = !combined && leastUptime >= GAUGE_WARM_UP_SECONDS;
    const gauge = usable ? readings.value('networkIdle') : null;
    return { networkIdle: gauge, busiestListenerIdle: null };
  }

  const listeners = new Map<string, number[]>();
  for (const key of threadKeys) {
    const [listener] = splitPair(key);
    const nanosPerSec = change.rate('networkWaitNanos', key);
    const idle = asShare(ratio(nanosPerSec, 1e9));
    if (idle === null || (combined && /^controller/i.test(listener))) continue;
    listeners.set(listener, [...(listeners.get(listener) ?? []), idle]);
  }
  const threads = [...listeners.values()];
  return {
    networkIdle: mean(threads.flat()),
    busiestListenerIdle: threads.length ? Math.min(...measured(threads.map(mean))) : null,
  };
}
