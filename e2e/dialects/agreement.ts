import assert from 'node:assert/strict';
import type { MetricsReader } from '@/lib/jmx-exporter-client/metrics-reader';
import { tagsText, valueOf } from '@/lib/jmx-exporter-client/testing/reading';
import type { Metric } from '@/lib/model/mbeans';
import type { Scrape } from '@/lib/model/scrape';
import type { Jolokia } from '../lab/jolokia';
import { type Identities, producersWith, THROTTLED_CLIENT } from './steady-load';
import { askWitness, type Testimony, WITNESSED, type Witnessed } from './witness';

const ROUNDING = 1e-12;
const RATES: Metric[] = ['bytesIn', 'bytesOut', 'messagesIn', 'produceBatches', 'requestTimeCount'];

interface WitnessedRead {
  scrape: Scrape;
  monotonicMs: number;
  before: Testimony;
}

function readingOf(scrape: Scrape, { metric, tags }: Witnessed): number | null | undefined {
  const isDotless = scrape.dialect === 'strimzi-reporter' && tags.topic;
  return valueOf(scrape, metric, isDotless ? { topic: tags.topic?.replaceAll('.', '_') } : tags);
}

function assertClientNames({ readings, dropped }: Scrape, identities?: Identities): void {
  const of = (metric: Metric) => readings.filter((reading) => reading.metric === metric);
  if (dropped.includes('produceThrottleTime'))
    return assert.deepEqual(of('produceThrottleTime'), []);
  const names = of('produceByteRate').map(({ tags }) => tagsText(tags));
  assert.deepEqual(names.sort(), producersWith(identities).map(tagsText).sort());
  const throttled = of('produceThrottleTime').filter(({ value }) => value !== null);
  assert.deepEqual(
    throttled.map(({ tags }) => tags.clientId),
    [THROTTLED_CLIENT],
  );
}

/** Reads once. Each figure must lie between what the witness saw before and after, or be dropped. */
export async function readWitnessed(
  reader: MetricsReader,
  jolokia: Jolokia,
  { countersOnly, identities }: { countersOnly?: boolean; identities?: Identities } = {},
): Promise<WitnessedRead> {
  const before = await askWitness(jolokia);
  const { outcome, monotonicMs } = await reader.read();
  const after = await askWitness(jolokia);
  if (!outcome.ok) throw new Error(outcome.failure.message);
  const scrape = outcome.value;
  WITNESSED.forEach((witnessed, index) => {
    const seen = [before, after].map(({ values }) => values[index] ?? NaN);
    if (scrape.dropped.includes(witnessed.metric) || seen.some(Number.isNaN)) return;
    // A gauge may swing between the two on a starved machine.
    if (countersOnly && witnessed.slack > 0) return;
    const value = readingOf(scrape, witnessed) ?? NaN;
    const slack = witnessed.slack + ROUNDING;
    assert.ok(
      value >= Math.min(...seen) * (1 - slack) && value <= Math.max(...seen) * (1 + slack),
      `${scrape.dialect} gave ${witnessed.metric} as ${value}, the witness ${seen.join(' to ')}.`,
    );
  });
  assertClientNames(scrape, identities);
  return { scrape, monotonicMs, before };
}

/** How far the rates between two reads are from the witness's, each on its own clock. */
export function rateErrors(first: WitnessedRead, second: WitnessedRead) {
  const errors = { idle: NaN, rate: 0 };
  WITNESSED.forEach((witnessed, index) => {
    const ours =
      (Number(readingOf(second.scrape, witnessed)) - Number(readingOf(first.scrape, witnessed))) /
      (second.monotonicMs - first.monotonicMs);
    const theirs =
      (Number(second.before.values[index]) - Number(first.before.values[index])) /
      (second.before.atMs - first.before.atMs);
    if (witnessed.metric === 'handlerIdleNanos') errors.idle = Math.abs(ours - theirs) / 1e6;
    if (RATES.includes(witnessed.metric)) {
      errors.rate = Math.max(errors.rate, Math.abs(ours / theirs - 1));
    }
  });
  return errors;
}
