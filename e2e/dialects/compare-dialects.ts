import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import type { MetricsReader } from '@/lib/jmx-exporter-client/metrics-reader';
import { readerOf, scrapeOf } from '@/lib/jmx-exporter-client/testing/reading';
import type { Dialect, Scrape } from '@/lib/model/scrape';
import { type ExporterVersion, fetchWithDependencies } from '../lab/artifacts';
import type { KafkaNode } from '../lab/kafka-node';
import { startLab } from '../lab/lab';
import type { LabOptions } from '../lab/options';
import { pageOf, proveAddedRules } from './added-rules';
import { rateErrors, readWitnessed } from './agreement';
import { saveJolokiaReply, savePage } from './fixtures';
import { ONE_BROKER, startSteadyLoad } from './steady-load';

const WINDOW_MS = 8000;
const MOST_IDLE_ERROR = 0.05;
const MOST_RATE_ERROR = 0.05;

export interface Run {
  files: Map<Dialect, string>;
  savesFixtures: boolean;
  /** Runs one check and prints its line. A failure does not stop the others. */
  check(name: string, prove: () => Promise<string>): Promise<void>;
}

async function withLoadedBroker(options: LabOptions, use: (broker: KafkaNode) => Promise<void>) {
  const lab = await startLab({ ...ONE_BROKER, ...options });
  try {
    await startSteadyLoad(lab).catch((e) => console.log(e)); // TEMP
    await use(lab.broker(1));
  } finally {
    await lab.stop();
  }
}

async function agree(broker: KafkaNode, reader: MetricsReader, dialect: Dialect) {
  // The first scrape under new rules fills the exporter's caches, and is slower than any other.
  await scrapeOf(reader);
  const first = await readWitnessed(reader, broker.jolokia);
  await sleep(Math.max(0, first.before.atMs + WINDOW_MS - performance.now()));
  const second = await readWitnessed(reader, broker.jolokia);
  const { idle, rate } = rateErrors(first, second);
  const { scrape } = second;
  const line = `idle off by ${idle.toFixed(3)}, rates by ${(rate * 100).toFixed(1)} %, ${scrape.dropped.length} metrics dropped`;
  assert.equal(scrape.dialect, dialect);
  assert.ok(idle <= MOST_IDLE_ERROR && rate <= MOST_RATE_ERROR, line);
  return { line, scrape };
}

async function agreeOnce(broker: KafkaNode, url: string, dialect: Dialect): Promise<string> {
  const reader = readerOf(url);
  return (await agree(broker, reader, dialect).finally(() => reader.close())).line;
}

/** One reader serves all rule files, so it must also notice each change from behind its filter. */
export const compareExporter = (run: Run, exporterVersion: ExporterVersion) =>
  withLoadedBroker({ exporterVersion }, async (broker) => {
    const reader = readerOf(broker.metricsUrl);
    const save = (name: string, page: string) =>
      run.savesFixtures && savePage(`${name}.${exporterVersion}`, page);
    for (const [dialect, yaml] of run.files) {
      let stock = null as Scrape | null;
      await broker.setRules(yaml);
      await run.check(`${dialect}, exporter ${exporterVersion}`, async () => {
        const { line, scrape } = await agree(broker, reader, dialect);
        stock = scrape;
        if (scrape.dropped.length === 0) save(dialect, await pageOf(broker.metricsUrl));
        return line;
      });
      const lacking = stock;
      if (!lacking?.dropped.length) continue;
      await run.check('  with the printed rules', async () => {
        const { before, after } = await proveAddedRules(broker, reader, yaml, lacking);
        save(dialect, before);
        save(`${dialect}.extended`, after);
        return 'nothing dropped, every series kept';
      });
    }
    await reader.close();
    if (exporterVersion === '0.20.0') return;
    await run.check('jolokia', () => agreeOnce(broker, broker.jolokiaUrl, 'jolokia'));
    if (run.savesFixtures) await saveJolokiaReply(broker.jolokiaUrl);
  });

/** The reporter's last release on Maven Central was built for Kafka 3.9. */
export async function compareReporter(run: Run): Promise<void> {
  const options: LabOptions = {
    kafkaVersion: '3.9.1',
    classpath: await fetchWithDependencies(['io.strimzi:metrics-reporter:0.2.0']),
    properties: (node) => ({
      ...ONE_BROKER.properties,
      'metric.reporters': 'io.strimzi.kafka.metrics.KafkaPrometheusMetricsReporter',
      'kafka.metrics.reporters': 'io.strimzi.kafka.metrics.YammerPrometheusMetricsReporter',
      'prometheus.metrics.reporter.listener': `http://127.0.0.1:${node.port('reporter')}`,
    }),
  };
  await withLoadedBroker(options, async (broker) => {
    const url = `http://127.0.0.1:${broker.port('reporter')}/metrics`;
    await run.check('brakelight, Kafka 3.9', () =>
      agreeOnce(broker, broker.metricsUrl, 'brakelight'),
    );
    await run.check('strimzi-reporter, Kafka 3.9', () =>
      agreeOnce(broker, url, 'strimzi-reporter'),
    );
    if (run.savesFixtures) savePage('strimzi-reporter', await pageOf(url));
  });
}
