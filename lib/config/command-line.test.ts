import { expect, test } from 'vitest';
import { readCommandLine } from './command-line';
import { refusalOf } from './testing/load-text';

const read = (line, env = {}) => readCommandLine(line.split(' ').filter(Boolean), env);

test('flags and variables of the same name give the same settings', () => {
  const fromFlags = read(
    'serve --bootstrap k:1 --metrics 1=a:1 --metrics 2=b:1 --name prod --interval 2s --host :: --port 81 --data-dir /d',
  );
  const fromEnv = read('serve', {
    BRAKELIGHT_BOOTSTRAP: 'k:1',
    BRAKELIGHT_METRICS: '1=a:1,2=b:1',
    BRAKELIGHT_NAME: 'prod',
    BRAKELIGHT_INTERVAL: '2s',
    BRAKELIGHT_HOST: '::',
    PORT: '81',
    BRAKELIGHT_DATA_DIR: '/d',
  });
  expect(JSON.stringify(fromEnv)).toBe(JSON.stringify(fromFlags));
  expect(fromFlags.config).toMatchObject({
    host: '::',
    port: 81,
    dataDir: '/d',
    clusters: [{ name: 'prod', intervalMs: 2000, metrics: [{ nodeId: 1 }, { nodeId: 2 }] }],
  });
});

test('with nothing given, it listens on loopback and has no cluster', () => {
  expect(read('serve').config).toMatchObject({ host: '127.0.0.1', port: 3000, clusters: [] });
});

test('triage asks the local server unless told another', () => {
  const { request } = read('triage --client a&b', { PORT: '81', BRAKELIGHT_TOKEN: 't\n' });
  expect(request.server.origin).toBe('http://127.0.0.1:81');
  expect([String(request.query), request.token]).toEqual(['client=a%26b', 't']);
  expect(read('triage --url host:8080').request.server.origin).toBe('http://host:8080');
});

test.each([
  ['', /^Name a command/],
  ['serv', /Did you mean serve\?/],
  ['serve --boostrap x', /Did you mean --bootstrap\?/],
  ['serve --port', /argument missing/],
  ['serve stray', /too many arguments/],
  ['triage --url ftp://x', /^--url: /],
  ['triage --url x --prometheus y', /Leave out --url or --prometheus/],
  ['triage --broker-label pod', /--broker-label only with --prometheus/],
  ['triage --prometheus y --team a', /--team needs a running server/],
])('%j is a usage error', (line, message) => {
  expect(refusalOf(() => read(line))).toMatch(message);
});

test('help and the version are answers, not errors', () => {
  expect(read('doctor --help').text).toContain('--bootstrap');
  expect(read('--version').text).toMatch(/^\d+\.\d+\.\d+$/);
});

test.each(['triage', 'review'])('%s finds the local server as serve would', (command) => {
  const origin = (env) => read(command, env).request.server.origin;
  expect(origin({ BRAKELIGHT_HOST: '[::]' })).toBe('http://127.0.0.1:3000');
  expect(origin({ BRAKELIGHT_HOST: '::1', PORT: '81' })).toBe('http://[::1]:81');
  expect(refusalOf(() => origin({ PORT: 'http' }))).toMatch(/^PORT: /);
});

test('triage reads Prometheus itself where one is given, unless a server is named', () => {
  const env = { BRAKELIGHT_PROMETHEUS: 'http://prom:9090' };
  expect(read('triage --prometheus http://prom:9090 --client a --from now-1h')).toMatchObject({
    command: 'triage --prometheus',
    question: { client: 'a' },
    times: { from: 'now-1h' },
  });
  expect(read('triage', env).command).toBe('triage --prometheus');
  expect(read('triage --url host:8080', env).command).toBe('triage');
});
