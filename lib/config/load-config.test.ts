import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { describe, expect, test } from 'vitest';
import { DEFAULT_THRESHOLDS } from '@/lib/causes/causes';
import { DEFAULT_LIMITS, DEFAULT_RETENTION } from '@/lib/model/cluster-settings';
import { DAY_MS } from '@/lib/model/time-range';
import { loadConfig } from './load-config';
import { loadText, oneCluster, refusalOf } from './testing/load-text';

const MANUAL = readFileSync(
  new URL('../../docs/reference/configuration.md', import.meta.url),
  'utf8',
);
const EXAMPLE = /```yaml\n(.*?)```/s.exec(MANUAL)![1];
const env = { KAFKA_PASSWORD: 'p#ss: "w${x}rd' };
const PEM = '-----BEGIN X-----\nAAAA\n-----END X-----\n';
const cluster = (lines, surroundings?) => loadText(oneCluster(lines), surroundings).clusters[0];
const settingsOf = ({ filePath, renewals, ...settings }) => settings;

describe('the file', () => {
  test("the manual's example gives its settings", () => {
    const { clusters, retention, secrets } = loadText(EXAMPLE, { env });
    expect(clusters[0]).toMatchObject({
      name: 'prod',
      kafka: {
        bootstrap: ['kafka-1:9093', 'kafka-2:9093'],
        tls: { verify: true },
        sasl: { mechanism: 'scram-sha-512', username: 'brakelight', password: env.KAFKA_PASSWORD },
      },
      metrics: [{ nodeId: null, url: 'http://{host}:7071/metrics' }],
      intervalMs: 10_000,
      intervalIsFixed: false,
      limits: DEFAULT_LIMITS,
      diagnosis: {
        expected: { clients: ['backfill-*'], topics: ['scratch.*'] },
        linkBytesPerSec: 1.25e9,
        thresholds: { ...DEFAULT_THRESHOLDS, handlerIdle: 0.2 },
      },
    });
    expect(clusters[1]).toMatchObject({ name: 'staging', kafka: null });
    expect(retention).toEqual({ ...DEFAULT_RETENTION, pollsMs: 3 * DAY_MS });
    expect(secrets).toEqual([env.KAFKA_PASSWORD]);
  });

  test('a BOM and CRLF change nothing', () => {
    const fromWindows = `\uFEFF${EXAMPLE.replaceAll('\n', '\r\n')}`;
    expect(settingsOf(loadText(fromWindows, { env }))).toEqual(
      settingsOf(loadText(EXAMPLE, { env })),
    );
  });

  test.each(['', '# nothing yet\n', '---\n', 'clusters:\n'])('%j gives the defaults', (yaml) => {
    expect(settingsOf(loadText(yaml))).toEqual(settingsOf(loadConfig({}, {})));
  });

  test.each(['012345', '1e3', 'true', '0x10'])('the password %s stays text', (password) => {
    const sasl = `sasl: {mechanism: PLAIN, username: u, password: ${password}}`;
    expect(cluster(sasl).kafka.sasl.password).toBe(password);
  });

  test('files are found beside the config file, and a secret loses only its line break', () => {
    const { kafka, metricsAccess } = cluster(
      'tls: {caFile: ca.pem}\nsasl: {mechanism: plain, username: u, passwordFile: pw}\nmetricsAuth: {bearerTokenFile: token}',
      { files: { 'ca.pem': PEM, pw: '\uFEFF two words \r\n', token: 'abc\n' } },
    );
    expect([kafka.tls.ca, kafka.sasl.password]).toEqual([PEM, ' two words ']);
    expect(metricsAccess.bearerToken).toBe('abc');
  });

  test('variables take defaults, can be escaped, and work for numbers', () => {
    const yaml = `port: \${WEB}\n${oneCluster('name: ${NAME:-main}\nexpected: {clients: "$${x}"}')}`;
    expect(loadText(yaml, { env: { WEB: '8080' } })).toMatchObject({
      port: 8080,
      clusters: [{ name: 'main', diagnosis: { expected: { clients: ['${x}'] } } }],
    });
  });

  test('clusters can share settings through an anchor, and still be overridden alone', () => {
    const yaml = 'clusters:\n- &a {name: a, bootstrap: a, interval: 5s}\n- {<<: *a, name: b}';
    const { clusters } = loadText(yaml, { flags: { name: 'b', interval: '2s' } });
    expect(clusters.map(({ name, intervalMs }) => [name, intervalMs])).toEqual([
      ['a', 5000],
      ['b', 2000],
    ]);
  });

  test('limits, controllers and OAuth reach the settings', () => {
    const oauth =
      'mechanism: OAUTHBEARER, tokenUrl: id.example/token, clientId: c, clientSecret: s';
    expect(
      cluster(
        `limits: {scrapeSize: 1MB, requestTimeout: 5s, seriesPerBroker: 10_000}\ncontrollerMetrics: 100=c:7071\nsasl: {${oauth}}`,
      ),
    ).toMatchObject({
      limits: { scrapeBytes: 1e6, requestTimeoutMs: 5000, seriesPerBroker: 10_000 },
      controllerMetrics: [{ nodeId: 100, url: 'http://c:7071/metrics' }],
      kafka: { sasl: { tokenUrl: 'https://id.example/token', clientSecret: 's' } },
    });
  });

  test('an SSL listener or IAM turns TLS on, unless the file says otherwise', () => {
    const flags = { bootstrap: 'SSL://kafka:9093' };
    expect(cluster('', { flags }).kafka.tls).toEqual({ verify: true });
    expect(cluster('tls: off', { flags }).kafka.tls).toBeNull();
    expect(cluster('sasl: {mechanism: AWS_MSK_IAM, region: r}').kafka.tls).not.toBeNull();
    expect(cluster('').kafka.tls).toBeNull();
  });
});

describe('flags and variables', () => {
  const two = 'clusters: [{name: a, bootstrap: a}, {name: b, bootstrap: b}]';

  test('a flag beats a variable, which beats the file', () => {
    const yaml = `port: 1\nhost: file\ndataDir: /file\n${oneCluster('interval: 1s')}`;
    const config = loadText(yaml, {
      env: {
        PORT: '2',
        BRAKELIGHT_HOST: 'env',
        BRAKELIGHT_DATA_DIR: '',
        BRAKELIGHT_INTERVAL: '2s',
      },
      flags: { port: '3', interval: '3s' },
    });
    expect(config).toMatchObject({ port: 3, host: 'env', dataDir: '/file' });
    expect(config.clusters).toMatchObject([{ intervalMs: 3000, intervalIsFixed: true }]);
  });

  test('what is overridden need not be valid, and a flag is taken literally', () => {
    const yaml = 'port: ${UNSET}\ndatabaseUrlFile: missing';
    const config = loadText(yaml, {
      flags: { port: '1', dataDir: '${x}' },
      env: { DATABASE_URL: 'postgres://db/x' },
    });
    expect(config).toMatchObject({
      port: 1,
      dataDir: resolve('${x}'),
      databaseUrl: 'postgres://db/x',
    });
  });

  test('among several clusters, --name picks one or adds one', () => {
    const bootstraps = (flags) =>
      loadText(two, { flags }).clusters.map((c) => c.kafka.bootstrap[0]);
    expect(bootstraps({ name: 'b', bootstrap: 'x' })).toEqual(['a:9092', 'x:9092']);
    expect(bootstraps({ name: 'c', bootstrap: 'x' })).toEqual(['a:9092', 'b:9092', 'x:9092']);
    expect(refusalOf(() => bootstraps({ bootstrap: 'x' }))).toMatch(/--name: a, b/);
    expect(refusalOf(() => bootstraps({ name: 'c' }))).toMatch(/--name: a, b/);
  });

  test('--name picks a cluster whose name comes from a variable', () => {
    const yaml = two.replace('name: a', "name: '${STAGE}'");
    const { clusters } = loadText(yaml, {
      env: { STAGE: 'qa' },
      flags: { name: 'qa', interval: '2s' },
    });
    expect(clusters).toMatchObject([
      { name: 'qa', intervalMs: 2000 },
      { name: 'b', intervalMs: 10_000 },
    ]);
  });

  test('a login in the metrics URLs becomes basic auth, and leaves the URLs', () => {
    const { clusters, secrets } = loadConfig(
      { metrics: '1=u:p%40ss@a:1,2=http://u:p%40ss@b:1' },
      {},
    );
    expect(clusters[0].metrics.map(({ url }) => url).join()).toBe(
      'http://a:1/metrics,http://b:1/metrics',
    );
    expect(clusters[0].metricsAccess.basicAuth).toEqual({ username: 'u', password: 'p@ss' });
    expect(secrets).toContain('p@ss');
  });

  test("the web half needs none of Kafka's secrets", () => {
    const flags = { bootstrap: 'SASL_SSL://kafka:9093' };
    expect(loadConfig(flags, {}, ['clusters']).clusters).toEqual([]);
  });
});
