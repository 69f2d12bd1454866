import { execFileSync } from 'node:child_process';
import { dirname, join } from 'node:path';
import { expect } from 'vitest';
import { parse, parseAllDocuments, stringify } from 'yaml';
import { ROOT } from '@/e2e/process/support/brakelight';
import { test } from '@/e2e/process/support/fixtures';
import { loadText } from '@/lib/config/testing/load-text';

const FOLDER = join(ROOT, 'docker/helm');
const CHART = join(FOLDER, 'brakelight');

/** The chart's resources by kind. */
function render(values, { chart = CHART, flags = [] } = {}) {
  const args = ['template', 'brakelight', chart, '--values', '-', ...flags];
  const text = execFileSync('helm', args, { input: stringify(values), stdio: 'pipe' }).toString();
  const resources = parseAllDocuments(text).map((document) => document.toJS());
  const byKind = Object.fromEntries(resources.map((resource) => [resource.kind, resource]));
  const pod = byKind.Deployment.spec.template;
  return { ...byKind, pod, file: byKind.ConfigMap.data['brakelight.yml'] };
}

test('by default it runs the demo, behind a Service that selects its pods', () => {
  const { Service, PodDisruptionBudget, Ingress, KafkaUser, pod, file } = render({});
  expect(loadText(file).clusters).toEqual([]);
  expect(pod.metadata.labels).toMatchObject(Service.spec.selector);
  expect(PodDisruptionBudget.spec.selector.matchLabels).toEqual(Service.spec.selector);
  expect([Ingress, KafkaUser]).toEqual([undefined, undefined]);
});

test('the config and its files arrive as written, and a change replaces the pods', () => {
  const config = {
    clusters: [{ name: 'prod', bootstrap: ['kafka:9092'], metrics: ['http://{host}:7071'] }],
    alerts: [{ type: 'slack', url: '${HOOK}', clients: ['{{ .Release.Name }}', '*'] }],
    limits: { large: 20_000_000 },
  };
  const files = { 'rules.yml': '  rules:\r\n- pattern: "a: b"\n\n' };
  const { ConfigMap, pod, file } = render({ config, files });
  expect(parse(file)).toEqual(config);
  expect(ConfigMap.data['rules.yml']).toBe(files['rules.yml']);
  expect(render({ config }).pod.metadata.annotations).not.toEqual(pod.metadata.annotations);
  expect(render({ files }).pod.metadata.annotations).not.toEqual(pod.metadata.annotations);
});

test('an ingress gives the public URL, unless the config has one', () => {
  const ingress = { host: 'kafka.example.com', tlsSecretName: 'tls' };
  expect(loadText(render({ ingress }).file).publicUrl).toBe('https://kafka.example.com');
  const config = { publicUrl: 'https://other.example.com' };
  expect(loadText(render({ ingress, config }).file).publicUrl).toBe(config.publicUrl);
});

test("the Strimzi example mounts the Secrets that its config reads, its user's among them", () => {
  const flags = ['--values', join(FOLDER, 'strimzi-values.yaml')];
  const { KafkaUser, pod, file } = render({}, { flags });
  const secretAt = (path) => {
    const mount = pod.spec.containers[0].volumeMounts.find(({ mountPath }) => mountPath === path);
    return pod.spec.volumes.find(({ name }) => name === mount.name).secret.secretName;
  };
  const { caFile, certFile } = parse(file).clusters[0].tls;
  expect(secretAt(dirname(caFile))).toBe('my-cluster-cluster-ca-cert');
  expect(secretAt(dirname(certFile))).toBe(KafkaUser.metadata.name);
});

test('a misspelt value is refused by name', () => {
  expect(() => render({ replica: 3 })).toThrow(/'replica' not allowed|replica is not allowed/);
});

test('a packaged chart installs the image that it was packaged for', ({ bed }) => {
  execFileSync(join(FOLDER, 'package.sh'), ['images.example.com/team/app', '1.2.3', bed.dir]);
  const { pod } = render({}, { chart: join(bed.dir, 'brakelight-1.2.3.tgz') });
  expect(pod.spec.containers[0].image).toBe('images.example.com/team/app:1.2.3');
});
