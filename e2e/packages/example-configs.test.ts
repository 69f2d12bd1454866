import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { parse, stringify } from 'yaml';
import { makeCertificates } from '@/e2e/kafka/support/certificates';
import { ROOT } from '@/e2e/process/support/brakelight';
import { test } from '@/e2e/process/support/fixtures';
import { loadConfig } from '@/lib/config/load-config';
import { loadText } from '@/lib/config/testing/load-text';

const read = (path) => readFileSync(join(ROOT, 'docker', path), 'utf8');

test("the chart's version is the package's", () => {
  const { version } = JSON.parse(read('../package.json'));
  expect(parse(read('helm/brakelight/Chart.yaml'))).toMatchObject({ version, appVersion: version });
});

test("the Strimzi example's config loads", async ({ bed }) => {
  const { ca, client } = await makeCertificates(bed.dir);
  const { config } = parse(read('helm/strimzi-values.yaml'));
  const text = stringify(config).replaceAll(/: \/[\w-]+\//g, ': ');
  const files = { 'ca.crt': ca, 'user.crt': client.cert, 'user.key': client.key };
  expect(loadText(text, { files }).clusters.map(({ name }) => name)).toEqual(['my-cluster']);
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
