import { BROKER_ROWS, BROKER_SIGNALS, type BrokerSignals } from '@/lib/model/broker-signals';
import { countOf, MBEANS, type Metric } from '@/lib/model/mbeans';
import type { Readings } from '@/lib/model/readings';
import { ifValid, type Measured } from '@/lib/model/signal-row';
import type { Change } from './counters';
import { keyOfSeries, WHOLE } from './totals';

const FROM_ROWS = BROKER_SIGNALS.flatMap((signal) => {
  const { value, reads, countsEvents } = BROKER_ROWS[signal];
  const metrics = Object.keys(reads) as Metric[];
  return value === 'collector' ? [] : [{ signal, value, metrics, countsEvents }];
});

/** Sets every signal whose row says how its attributes become a number. */
export function setRowSignals(signals: BrokerSignals, change: Change, readings: Readings): void {
  for (const { signal, value, metrics, countsEvents } of FROM_ROWS) {
    const measure = (metric: Metric, key = WHOLE): Measured => {
      if (MBEANS[metric].kind === 'gauge') return readings.value(metric);
      const count = countOf(metric);
      if (count) return change.intervalMean(count, metric, key);
      return countsEvents ? change.growth(metric, key) : change.rate(metric, key);
    };
    const each = (metric: Metric): [string, Measured][] =>
      MBEANS[metric].kind === 'gauge'
        ? readings.of(metric).map(({ tags, value }) => [keyOfSeries(metric)(tags), value])
        : change.now.of(metric).keys.map((key) => [key, measure(metric, key)]);

    const read = metrics.map((metric) => [metric, measure(metric)] as const);
    signals[signal] = value
      ? value(Object.fromEntries(read), (metric) => each(metric as Metric))
      : (read[0]?.[1] ?? null);
  }
}

/** A figure outside its row's valid range was not measured. */
export function dropInvalid(signals: BrokerSignals): void {
  for (const signal of BROKER_SIGNALS)
    signals[signal] = ifValid(BROKER_ROWS[signal], signals[signal]);
}
