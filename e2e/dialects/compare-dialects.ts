import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import type { MetricsReader } from '@/lib/jmx-exporter-client/metrics-reader';
import { readerOf, scrapeOf } from '@/lib/jmx-exporter-client/testing/reading';
import type { Dialect } from '@/lib/model/scrape';
import { fetchWithDependencies } from '../lab/artifacts';
import type { KafkaNode } from '../lab/kafka-node';
import { type Lab, startLab } from '../lab/lab';
import type { LabOptions } from '../lab/options';
import { pageOf } from './added-rules';
import { rateErrors, readWitnessed } from './agreement';
import { savePage } from './fixtures';
import { type Identities, IDENTITIES_FOR_3_9, ONE_BROKER, startSteadyLoad } from './steady-load';

const SHORTEST_WINDOW_MS = 8000;
const LONGEST_WINDOW_MS = 60_000;
/** The collector stretches its interval in the same way. */
const SCRAPES_PER_WINDOW = 10;
export const MOST_IDLE_ERROR = 0.05;
export const MOST_RATE_ERROR = 0.05;

export interface Run {
  files: Map<string, string>;
  savesFixtures: boolean;
  /** Runs one check and prints its line. A failure does not stop the others. */
  check(name: string, prove: () => Promise<string>): Promise<void>;
}

export async function withLoadedBroker(
  { identities, ...options }: LabOptions & { identities?: Identities },
  use: (broker: KafkaNode, lab: Lab) => Promise<void>,
) {
  const lab = await startLab({ ...ONE_BROKER, ...options });
  try {
    await startSteadyLoad(lab, identities);
    await use(lab.broker(1), lab);
  } finally {
    await lab.stop();
  }
}

async function agree(
  broker: KafkaNode,
  reader: MetricsReader,
  dialect: Dialect,
  identities?: Identities,
): Promise<string> {
  // The first scrape under new rules fills the exporter's caches, and is slower than any other.
  assert.equal((await scrapeOf(reader)).dialect, dialect);
  const first = await readWitnessed(reader, broker.jolokia, { identities });
  const scrapeMs = performance.now() - first.before.atMs;
  const windowMs = Math.min(
    LONGEST_WINDOW_MS,
    Math.max(SHORTEST_WINDOW_MS, SCRAPES_PER_WINDOW * scrapeMs),
  );
  await sleep(windowMs - scrapeMs);
  const second = await readWitnessed(reader, broker.jolokia, { identities });
  const { idle, rate } = rateErrors(first, second);
  const line = `over ${Math.round(windowMs / 1000)} s idle off by ${idle.toFixed(3)}, rates by ${(rate * 100).toFixed(1)} %, ${second.scrape.dropped.length} metrics dropped`;
  assert.ok(idle <= MOST_IDLE_ERROR && rate <= MOST_RATE_ERROR, line);
  return line;
}

export function agreeOnce(
  broker: KafkaNode,
  url: string,
  dialect: Dialect,
  identities?: Identities,
) {
  const reader = readerOf(url);
  return agree(broker, reader, dialect, identities).finally(() => reader.close());
}

/** The reporter's last release on Maven Central was built for Kafka 3.9. */
export async function compareReporter(run: Run): Promise<void> {
  const options: LabOptions = {
    kafkaVersion: '3.9.1',
    // Exporter 1.x would share the reporter's registry, and so show on its page.
    exporterVersion: '0.20.0',
    classpath: await fetchWithDependencies(['io.strimzi:metrics-reporter:0.2.0']),
    properties: (node) => ({
      ...ONE_BROKER.properties,
      'metric.reporters': 'io.strimzi.kafka.metrics.KafkaPrometheusMetricsReporter',
      'kafka.metrics.reporters': 'io.strimzi.kafka.metrics.YammerPrometheusMetricsReporter',
      'prometheus.metrics.reporter.listener': `http://127.0.0.1:${node.port('reporter')}`,
    }),
  };
  const identities = IDENTITIES_FOR_3_9;
  await withLoadedBroker({ ...options, identities }, async (broker) => {
    const url = `http://127.0.0.1:${broker.port('reporter')}/metrics`;
    await run.check('brakelight, Kafka 3.9', () =>
      agreeOnce(broker, broker.metricsUrl, 'brakelight', identities),
    );
    await run.check('strimzi-reporter, Kafka 3.9', () =>
      agreeOnce(broker, url, 'strimzi-reporter', identities),
    );
    if (run.savesFixtures) savePage('strimzi-reporter', await pageOf(url));
  });
}
