// Real Prometheus and VictoriaMetrics scrape pages that real brokers printed.
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { parse } from 'yaml';
import type { FlagValues } from '@/lib/config/flags';
import { loadConfig } from '@/lib/config/load-config';
import { runDoctor } from '@/lib/doctor/run-doctor';
import { fixture, parsePage } from '@/lib/jmx-exporter-client/testing/fixtures';
import { valueOrNull } from '@/lib/model/outcome';
import type { Reading } from '@/lib/model/scrape';
import { checkPrometheus } from '@/lib/prometheus/live';
import { type Program, type Server, startServer } from './support/servers';

const PATIENT = { timeout: 30_000, interval: 1000 };
const PAGES: Record<string, string> = {
  '/ours': fixture('brakelight.1.0.1.txt'),
  '/confluent': fixture('confluent.1.0.1.txt'),
};
const exporter = createServer(({ url = '' }, response) => response.end(PAGES[url]));
beforeAll(() => once(exporter.listen(0, '127.0.0.1'), 'listening'));
afterAll(() => exporter.close().closeAllConnections());

const job = (job_name: string, metrics_path: string, metric_relabel_configs: object[] = []) => ({
  job_name,
  metrics_path,
  scrape_interval: '2s',
  static_configs: [
    {
      targets: [`127.0.0.1:${(exporter.address() as AddressInfo).port}`],
      labels: { pod: 'kafka-1' },
    },
  ],
  metric_relabel_configs,
});
const byName = (action: string, regex: string) => [{ source_labels: ['__name__'], regex, action }];
/** VictoriaMetrics keeps about 12 digits, and no NaN but those that are put back. */
const comparable = (readings: Reading[]) =>
  readings
    .filter(({ metric, value }) => value !== null || /^(produce|fetch)Throttle/.test(metric))
    .map(
      ({ metric, tags, value }) =>
        `${metric} ${Object.entries(tags).sort()} ${value?.toPrecision(9)}`,
    )
    .sort();

const LIMITS = {
  prometheus: ['--query.max-samples=100'],
  'victoria-metrics': ['-search.maxUniqueTimeseries=80', '-search.maxExportSeries=80'],
};

describe.each<Program>(['prometheus', 'victoria-metrics'])('%s', (program) => {
  let server: Server;
  let strict: Server;
  beforeAll(async () => {
    const jobs = [
      job('ours', '/ours'),
      job('confluent', '/confluent'),
      job(
        'cut',
        '/confluent',
        byName('drop', '.*(produce|fetch)_(byte_rate|throttle_time)|.*idlepercent.*'),
      ),
      job('clientless', '/ours', byName('drop', '.*_produce_(byte_rate|throttle_time)')),
      job('unlabelled', '/ours', [{ regex: 'client_id', action: 'labeldrop' }]),
    ];
    server = await startServer({ program, jobs });
    strict = await startServer({ program, jobs: [job('ours', '/ours')], flags: LIMITS[program] });
  });
  afterAll(() => Promise.all([server, strict].map((each) => each?.remove())));

  const settingsOf = (name: string, flags: FlagValues = {}) =>
    loadConfig({ prometheus: server.url, selector: `{job="${name}"}`, ...flags }, {}).clusters[0]!;
  const readsAs = (name: string, page: string, flags?: FlagValues) =>
    vi.waitFor(async () => {
      const { scrapes, prometheus } = await checkPrometheus(settingsOf(name, flags), []);
      const readings = valueOrNull(scrapes[0]?.outcome)?.readings ?? [];
      expect(comparable(readings), JSON.stringify(prometheus.problem)).toEqual(
        comparable(parsePage(PAGES[page]!).readings),
      );
      return prometheus.problem ? 0 : prometheus.queries;
    }, PATIENT);
  const relabelling = (name: string, status: string) =>
    vi.waitFor(async () => {
      const { features } = await runDoctor(settingsOf(name));
      const feature = features.find((each) => each.name === 'Series kept by Prometheus');
      expect(feature).toMatchObject({ status });
      return feature!;
    }, PATIENT);

  test('gives the readings of the page itself, also under a tight limit on queries', async () => {
    await readsAs('confluent', '/confluent');
    const queries = await readsAs('ours', '/ours');
    await vi.waitFor(async () => {
      expect(await readsAs('ours', '/ours', { prometheus: strict.url })).toBeGreaterThan(queries);
    }, PATIENT);
    await relabelling('ours', 'works');
  });

  test('a removed label is named, and what it spoils is not read', async () => {
    expect((await relabelling('unlabelled', 'missing')).detail).toContain('the label client_id');
    const [scrape] = (await checkPrometheus(settingsOf('unlabelled'), [])).scrapes;
    expect(valueOrNull(scrape?.outcome)?.dropped).toContain('produceThrottleTime');
  });

  test.runIf(program === 'prometheus')('dropped clients do not pass for none', async () => {
    await relabelling('clientless', 'missing');
    const [scrape] = (await checkPrometheus(settingsOf('clientless'), [])).scrapes;
    expect(valueOrNull(scrape?.outcome)?.dropped).toContain('produceThrottleTime');
  });

  test('the keep rule that the doctor prints brings back what was dropped', async () => {
    const { detail, fixes } = await relabelling('cut', 'missing');
    expect(detail).toContain(
      program === 'prometheus' ? 'kafka_server_produce_throttle_time' : 'not stored',
    );
    await server.reload([
      job('cut', '/confluent', parse(fixes[0]?.snippet ?? '').metric_relabel_configs),
    ]);
    await readsAs('cut', '/confluent');
  });
});
