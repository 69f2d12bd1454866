import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { parse } from 'yaml';
import { makeCertificates } from '@/e2e/kafka/support/certificates';
import { ROOT } from '@/e2e/process/support/brakelight';
import { test } from '@/e2e/process/support/fixtures';
import { loadConfig } from '@/lib/config/load-config';
import { loadText } from '@/lib/config/testing/load-text';

const read = (path) => readFileSync(join(ROOT, 'docker', path), 'utf8');
const namesIn = ({ clusters }) => clusters.map(({ name }) => name);

test("the Kubernetes base's config file loads", () => {
  expect(namesIn(loadText(read('kubernetes/base/brakelight.yml')))).toEqual(['prod']);
});

test("the Strimzi example's config file loads from the folders that it mounts", async ({ bed }) => {
  const { ca, client } = await makeCertificates(bed.dir);
  const [{ volumeMounts }] = parse(read('kubernetes/strimzi/certificates.yaml')).spec.template.spec
    .containers;
  const text = volumeMounts.reduce(
    (yaml, { mountPath }) => yaml.replaceAll(`: ${mountPath}/`, ': '),
    read('kubernetes/strimzi/brakelight.yml'),
  );
  const files = { 'ca.crt': ca, 'user.crt': client.cert, 'user.key': client.key };
  expect(namesIn(loadText(text, { files }))).toEqual(['my-cluster']);
});

test("the compose trial's variables name its brokers", () => {
  const { services } = parse(read('compose.kafka.yml'), { merge: true });
  const brokers = Object.values(services)
    .filter(({ environment }) => environment.KAFKA_PROCESS_ROLES === 'broker')
    .map(({ environment }) => environment.KAFKA_LISTENERS.replace('PLAINTEXT://', ''));
  const [cluster] = loadConfig({}, services.brakelight.environment).clusters;
  expect(brokers).toHaveLength(3);
  expect(cluster.kafka.bootstrap).toEqual(brokers);
});
