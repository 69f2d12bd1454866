import fc from 'fast-check';
import { expect, test } from 'vitest';
import { InputError } from '@/lib/model/input-error';
import { loadConfig } from './load-config';
import { loadText, oneCluster, refusalOf } from './testing/load-text';

const sasl = (lines) => oneCluster(`sasl:\n  mechanism: plain\n  username: u\n  ${lines}`);

test.each(
  [
    [
      sasl('pasword: x'),
      'config.yml:6: clusters[0].sasl.pasword: Unknown key. Did you mean password?',
    ],
    [
      oneCluster('bootstrap.servers: x'),
      ':3: clusters[0].bootstrap.servers: Unknown key. Did you mean bootstrap?',
    ],
    [oneCluster('ssl: true'), 'Did you mean tls?'],
    [oneCluster('link_speed:'), 'Did you mean linkSpeed?'],
    [oneCluster('zzz: 1'), 'The keys here are name, bootstrap,'],
    [oneCluster('__proto__: {a: b}'), 'clusters[0].__proto__: Unknown key.'],
    ['\nbootstrap: x', 'config.yml:2: bootstrap: Unknown key. It belongs under clusters.'],
    [sasl(''), 'config.yml:3: clusters[0].sasl.password: This is missing; plain needs it.'],
    [
      sasl('password: ${NOPE}'),
      ':6: clusters[0].sasl.password: The environment variable NOPE is not set.',
    ],
    [sasl('passwordFile: nope'), ':6: clusters[0].sasl.passwordFile: nope does not exist.'],
    [sasl('password: a\n  passwordFile: config.yml'), 'Give password or passwordFile, not both.'],
    [sasl('region: r'), ':6: clusters[0].sasl.region: plain takes only username'],
    [oneCluster('sasl: {mechanism: scram-sha512x}'), 'Did you mean scram-sha-512?'],
    [oneCluster('tls: {caFile: config.yml}'), 'config.yml is not in PEM format.'],
    [sasl('password: “hunter2”'), ':6: This has curly quotes.'],
    [sasl('password: "hunter2”'), ':6: This has curly quotes.'],
    [oneCluster('metrics: [‘http://{host}:7071’]'), ':3: This has curly quotes.'],
    [
      '# Ours\nsecurity.protocol=SSL\n',
      'is a Kafka client properties file. Give it with --command-config',
    ],
    ['bootstrap.servers: a:9092\n', 'is a Kafka client properties file.'],
    [oneCluster('security.protocol: SSL'), "Give that as a cluster's clientProperties."],
    [oneCluster('tls: {caFile: trust.jks}'), 'trust.jks is a key store.'],
    [
      oneCluster('metrics:\n- 1=a:1\n- b:1'),
      ':5: clusters[0].metrics[1]: "b:1" does not say which',
    ],
    [oneCluster('metrics: [1=a:1, 1=b:1]'), 'Node 1 has two different addresses.'],
    [oneCluster('metrics: "{host}:1, {host}:2"'), 'Give one address with {host} or {id}'],
    [
      oneCluster('sasl: {mechanism: aws-msk-iam, region: r, profile: p, roleArn: a}'),
      'sasl.roleArn: Give profile or roleArn, not both.',
    ],
    [oneCluster('metrics: [http://{host}:7071]'), 'config.yml:3: This is not valid YAML.'],
    [oneCluster('controllerMetrics: "{host}:1"'), 'Controllers are not discovered.'],
    [oneCluster('interval: 10'), ':3: clusters[0].interval: "10" needs a unit'],
    [oneCluster('thresholds: {handlerIdle: 30}'), 'thresholds.handlerIdle: "30" is not a share.'],
    [oneCluster('bootstrap: again'), 'config.yml:3: This key is given twice.'],
    ['clusters:\n\t- name: a', 'config.yml:2: Indent with spaces, not tabs.'],
    ['clusters:\n  name: a', 'config.yml:1: clusters: This must be a list'],
    [
      'clusters:\n- name: a',
      'config.yml:2: clusters[0]: Give at least one of prometheus, bootstrap and metrics.',
    ],
    ['clusters:\n- bootstrap: a\n- bootstrap: b', ':3: clusters[1].name: Two clusters are named'],
    ['retention: {polls: 60d}', 'retention: polls, fiveMinute and hourly must each be'],
    ['port: 1\n---\nport: 2', 'config.yml:2: A second YAML document'],
    [oneCluster('name:\u00a0a\ninterval: 1s'), 'config.yml:3: This has a no-break space'],
    ['# A comment\rport: 1\r', 'config.yml:1: Lines must end in LF or CRLF'],
    ['just words', 'config.yml:1: This must be a section'],
    ['clusters: &a [*a]', 'An alias is circular'],
    [Buffer.from('\uFEFFport: 1', 'utf16le'), 'config.yml is not UTF-8 text.'],
    ['#'.repeat(2 ** 20 + 1), 'config.yml is larger than the limit of 1 MiB.'],
  ].map(([yaml, message]) => [message, yaml]),
)('the file: %s', (message, yaml) => {
  expect(refusalOf(() => loadText(yaml))).toContain(message);
});

test.each([
  [{ interval: '500ms' }, {}, '--interval: "500ms" must be between 1s and 1h.'],
  [{}, { PORT: 'http' }, 'PORT: "http" is not a whole number from 0 to 65535.'],
  [{ bootstrap: '' }, {}, '--bootstrap: This is empty.'],
  [{ bootstrap: ',' }, {}, '--bootstrap: This is empty.'],
  [{}, { BRAKELIGHT_BOOTSTRAP: 'a:99999' }, 'BRAKELIGHT_BOOTSTRAP: The port of "a:99999"'],
  [{ metrics: '{host}:7071' }, {}, '--metrics: {host} and {id} are filled in from'],
  [{ bootstrap: 'SASL_SSL://a:1' }, {}, '--bootstrap: A SASL listener needs a sasl section'],
  [{ name: '../x' }, {}, '--name: "../x" cannot stand in a URL.'],
  [{ config: '/no/such.yml' }, {}, '--config: /no/such.yml does not exist.'],
  [{}, { DATABASE_URL: 'mysql://u:p@h/d' }, 'DATABASE_URL: This must have the form postgres://'],
])('%j %j is named as the cause', (flags, env, message) => {
  expect(refusalOf(() => loadConfig(flags, env)).slice(0, message.length)).toBe(message);
});

test.each([
  ...['!', '*', '@', '"\\q', '|', '{', '[', '${', 'a: '].map((start) =>
    sasl(`password: ${start}hunter2`),
  ),
  sasl('password:hunter2'),
  sasl('password: {hunter2}'),
  sasl('password: &x [hunter2]'),
  oneCluster('sasl: {mechanism: plain, password:hunter2}'),
  oneCluster('metrics: http://u:hunter2@a:1'),
  oneCluster('metrics: 1=http://u:hunter2,x@a:1'),
  oneCluster('metrics: 1=http://u:hunter2#x@a:1'),
  ...['12/', '/', '1?', '#', 'p@ss/'].map((start) =>
    oneCluster(`metrics: 1=http://u:${start}hunter2@a:1`),
  ),
  oneCluster('metrics: a:1/metrics?token=hunter2'),
  oneCluster('metricsAuth: {bearerToken: hunter2 x}'),
  oneCluster('tls: {keyFile: "-----BEGIN hunter2"}'),
  'databaseUrl: host=db password=hunter2',
])('a mistake near a secret does not quote it: %j', (yaml) => {
  expect(refusalOf(() => loadText(yaml))).not.toContain('hunter2');
});

test('whatever is typed into a file gives settings or a message, never a crash', () => {
  const yaml = sasl('password: "${A:-b}"\ntls: {verify: no}\nmetrics: [1=a:1]\nlinkSpeed: 1Gbit');
  const typed = fc.string({
    unit: fc.constantFrom(...'{}[]:-&*!|>?,#"\'\n \t$a1~<'),
    maxLength: 4,
  });
  fc.assert(
    fc.property(fc.nat(yaml.length), fc.nat(12), typed, (at, removed, inserted) => {
      try {
        loadText(yaml.slice(0, at) + inserted + yaml.slice(at + removed));
      } catch (error) {
        expect(error).toBeInstanceOf(InputError);
        expect(error.message).toMatch(/^config\.yml(:\d+)?: /);
      }
    }),
    { seed: 6, numRuns: 300 },
  );
});
