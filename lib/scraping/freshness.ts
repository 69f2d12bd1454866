import { METRICS } from '@/lib/jmx-exporter-client/metrics';
import { MBEANS } from '@/lib/model/mbeans';
import { ifPossible, type Readings } from '@/lib/model/readings';
import { LONGEST_CACHE_MS, type Reading } from '@/lib/model/scrape';

/** A repeated page may come from a cache that will refresh it. A frozen one is past that. */
export type Freshness = 'new' | 'repeated' | 'frozen';

/** An exporter that caches the MBeans may still give live figures of its own JVM. */
const KAFKA_METRICS = METRICS.filter((metric) => MBEANS[metric].objectName.startsWith('kafka.'));
/** A cache's refreshes are seen only at polls, so their distance varies. */
const REFRESH_SLACK = 1.5;
/** How long a page may stand still before any refresh has been seen. */
const PATIENCE = { ms: 15_000, intervals: 3.5 };

/** A broker's idle figures always move, once it has started to serve. Without them a still page proves nothing. */
const mustMove = (readings: Readings) =>
  Boolean(
    readings.value('handlerIdleNanos') ??
    (readings.value('bytesIn') && readings.value('networkIdle')),
  );

function sumOf(values: Float64Array): number {
  let sum = 0;
  for (let index = 0; index < values.length; index++)
    sum += ifPossible(values[index] as number) || 0;
  return sum;
}

const fingerprintOf = (readings: Readings): number[] =>
  KAFKA_METRICS.map((metric) => sumOf(readings.column(metric).values));

/** Follows one endpoint's pages. `frozenAs` is the fingerprint at which an earlier collector left it frozen. */
export function createFreshnessCheck(frozenAs?: number[]) {
  let [latest, previous] = [frozenAs, frozenAs];
  let changedAt = -Infinity;
  let refreshMs = 0;
  let freshness: Freshness = frozenAs ? 'frozen' : 'new';

  let idleRate = { value: NaN, since: 0 };

  /** A one-minute rate moves only every five seconds, so it can show a frozen page but not a cached one. */
  function hasStuckRate(oneMinuteRates: Reading[], at: number): boolean {
    const value = oneMinuteRates.find(({ metric }) => metric === 'handlerIdleNanos')?.value || NaN;
    if (value !== idleRate.value) idleRate = { value, since: at };
    return at - idleRate.since > LONGEST_CACHE_MS;
  }

  function judge(readings: Readings, at: number, intervalMs: number): Freshness {
    const fingerprint = fingerprintOf(readings);
    // A cache that keeps a page for each query may step back to the one before.
    const isKnown = [latest, previous].some((known) =>
      known?.every((sum, index) => sum === fingerprint[index]),
    );
    if (isKnown && mustMove(readings)) {
      const patienceMs = Math.max(
        PATIENCE.ms,
        PATIENCE.intervals * intervalMs,
        REFRESH_SLACK * refreshMs + intervalMs,
      );
      return at - changedAt <= patienceMs ? 'repeated' : 'frozen';
    }
    const sinceMs = at - changedAt;
    refreshMs = freshness !== 'new' && sinceMs <= LONGEST_CACHE_MS ? sinceMs : 0;
    [latest, previous, changedAt] = [fingerprint, latest, at];
    return 'new';
  }

  return {
    check: (readings: Readings, at: number, intervalMs: number, oneMinuteRates: Reading[] = []) =>
      (freshness = hasStuckRate(oneMinuteRates, at) ? 'frozen' : judge(readings, at, intervalMs)),
    isCached: () => freshness !== 'new' || refreshMs > 0,
    memory: () => (freshness === 'frozen' ? latest : undefined),
  };
}
