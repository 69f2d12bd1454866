import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { parse } from 'yaml';
import { z } from 'zod';
import { makeScratchDir } from '@/e2e/lab/scratch-dir';
import { kubectlPatch } from '@/lib/analysis/quotas/as-code/strimzi';
import {
  quotaResource,
  resourceName,
  whyNoResource,
} from '@/lib/analysis/quotas/as-code/terraform';
import { argumentsThroughShell } from '@/lib/analysis/quotas/testing/shell-words';
import { QUOTA_KEYS } from '@/lib/model/quota';
import { onPath } from '@/scripts/test/programs';

/** The folder install/cluster-operator of a Strimzi release. */
const CRD_DIR = process.env.STRIMZI_CRD_DIR;

const sample = (unit) => fc.sample(fc.string({ unit, minLength: 1 }), { seed: 1, numRuns: 100 });

test.skipIf(!onPath('terraform'))('Terraform reads each awkward name as it was', async () => {
  const entities = [
    ...['${x}', '$${x}', '%{ if }', '\\${', '\r\n', '\u2028', '\u{e0001}', '<<EOF', '\ufeffa'],
    ...sample(fc.constantFrom('$', '%', '{', '}', '\\', '"', 'u', '~', '\n')),
    ...sample('binary'),
  ]
    .map((clientId) => ({ clientId }))
    .filter((entity) => !whyNoResource(entity));
  const names = new Map(entities.map((entity) => [resourceName(entity), entity.clientId]));
  // As outputs, the same strings need neither the provider nor a broker.
  const outputs = [...names].map(([address, clientId]) => {
    const [, written] = /^ {2}entity_name = (.*)$/m.exec(quotaResource({ clientId }, { any: 1 }));
    return `output "${address}" {\n  value = ${written}\n}\n`;
  });
  const cwd = await makeScratchDir();
  onTestFinished(() => rm(cwd, { recursive: true }));
  writeFileSync(join(cwd, 'names.tf'), outputs.join(''));
  const env = { ...process.env, CHECKPOINT_DISABLE: '1' };
  const terraform = (...args) => execFileSync('terraform', args, { cwd, env, encoding: 'utf8' });
  terraform('apply', '-auto-approve');
  const read = Object.entries(JSON.parse(terraform('output', '-json')));
  expect(names.size).toBeGreaterThan(150);
  expect(new Map(read.map(([address, { value }]) => [address, value]))).toEqual(names);
});

test.skipIf(!CRD_DIR).each([
  ['044-Crd-kafkauser.yaml', 'CN=orders', ['spec', 'quotas']],
  ['040-Crd-kafka.yaml', null, ['spec', 'kafka', 'quotas']],
])('a patch has only what %s allows', async (file, user, path) => {
  const { versions } = parse(readFileSync(join(CRD_DIR, file), 'utf8'), { maxAliasCount: -1 }).spec;
  const { openAPIV3Schema } = versions.find(({ name }) => name === 'v1').schema;
  const allowed = path.reduce((schema, key) => schema.properties[key], openAPIV3Schema);
  const quotas = z.fromJSONSchema({ ...allowed, additionalProperties: false });
  expect(quotas.safeParse({ ...(!user && { type: 'kafka' }), producerByteRate: 0.5 }).success).toBe(
    false,
  );
  for (const limit of [1, 7.5, 2 ** 33]) {
    const limits = Object.fromEntries(Object.values(QUOTA_KEYS).map((key) => [key, limit]));
    const patch = (await argumentsThroughShell(kubectlPatch({ user }, limits, null))).at(-1);
    const given = path.reduce((part, key) => part[key], JSON.parse(patch));
    expect(quotas.parse(given)).toEqual(given);
  }
});
