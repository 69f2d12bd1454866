import { BROKER_ROWS, BROKER_SIGNALS, type BrokerSignals } from '@/lib/model/broker-signals';
import { countOf, MBEANS, type Metric } from '@/lib/model/mbeans';
import type { Readings } from '@/lib/model/readings';
import { mostOf, type Measured } from '@/lib/model/signal-row';
import type { Change } from './counters';
import { keyOfSeries, WHOLE } from './totals';

type Measure = (change: Change, readings: Readings, key: string) => Measured;

function measureOf(metric: Metric, countsEvents = false): Measure {
  if (MBEANS[metric].kind === 'gauge') return (_, readings) => readings.value(metric);
  const count = countOf(metric);
  if (count) return (change, _, key) => change.intervalMean(count, metric, key);
  if (countsEvents) return (change, _, key) => change.growth(metric, key);
  return (change, _, key) => change.rate(metric, key);
}

const FROM_ROWS = BROKER_SIGNALS.flatMap((signal) => {
  const { value, reads, countsEvents } = BROKER_ROWS[signal];
  const metrics = Object.keys(reads) as Metric[];
  const measures = metrics.map((metric) => ({ metric, measure: measureOf(metric, countsEvents) }));
  return value === 'collector' ? [] : [{ signal, value, measures }];
});

const RANGES = BROKER_SIGNALS.map((signal) => ({ signal, most: mostOf(BROKER_ROWS[signal]) }));

/** Sets every signal whose row says how its attributes become a number. */
export function setRowSignals(signals: BrokerSignals, change: Change, readings: Readings): void {
  for (const { signal, value, measures } of FROM_ROWS) {
    if (!value) {
      signals[signal] = measures[0]?.measure(change, readings, WHOLE) ?? null;
      continue;
    }
    const read: Record<string, Measured> = {};
    for (const { metric, measure } of measures) read[metric] = measure(change, readings, WHOLE);
    signals[signal] = value(read, (name): [string, Measured][] => {
      const { metric, measure } = measures.find(
        (each) => each.metric === name,
      ) as (typeof measures)[0];
      return MBEANS[metric].kind === 'gauge'
        ? readings.of(metric).map((each) => [keyOfSeries(metric)(each.tags), each.value])
        : change.now.of(metric).keys.map((key) => [key, measure(change, readings, key)]);
    });
  }
}

/** A figure outside its row's valid range was not measured. */
export function dropInvalid(signals: BrokerSignals): void {
  for (const { signal, most } of RANGES) {
    const value = signals[signal];
    if (value !== null && !(value >= 0 && value <= most)) signals[signal] = null;
  }
}
