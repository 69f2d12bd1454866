import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect } from 'vitest';
import { throttleProducer } from '@/e2e/lab/faults/throttling';
import { startLab } from '@/e2e/lab/lab';
import { ROOT } from '@/e2e/process/support/brakelight';
import { SOON, test } from '@/e2e/process/support/fixtures';
import { TestBed } from '@/e2e/process/support/test-bed';
import { installEveryWay, WAYS } from './installs';

const PAGES = '/clients /quotas /isr /brokers /topics /incidents /capacity /setup'.split(' ');

const shelf = new TestBed();
let commands;
beforeAll(async () => {
  commands = await installEveryWay(shelf.dir);
}, 2_400_000);
afterAll(() => shelf.close());

async function text(url) {
  const response = await fetch(url);
  expect({ url, status: response.status }).toEqual({ url, status: 200 });
  return response.text();
}

test.for(WAYS)('%s: the demo has its verdict, pages and assets', async (way, { bed }) => {
  const demo = await bed.start(['serve'], { program: [commands[way]] });
  const triage = await text(`${demo.url}/clusters/demo`);
  expect(triage).toContain('data-verdict="both"');

  const assets = [...new Set(triage.match(/\/_next\/static\/[\w./~-]+\.(js|css)/g))];
  expect(assets.length).toBeGreaterThan(2);
  const others = ['/icon.svg', '/runbook', '/metrics', '/api/v1/openapi.json'];
  for (const path of [...assets, ...others, ...PAGES.map((page) => `/clusters/demo${page}`)]) {
    await text(demo.url + path);
  }

  const { code, stdout, stderr } = await demo.stop();
  expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
  expect(stdout).not.toContain('"level":"error"');
});

test('the image asks for a password, and its health check needs none', async ({
  bed,
  postgresUrl,
}) => {
  const dockerfile = readFileSync(join(ROOT, 'docker', 'Dockerfile'), 'utf8');
  const healthCheck = JSON.parse(/^ +CMD (.*)$/m.exec(dockerfile)[1]);
  const program = [commands["the image's build steps"]];
  const env = { BRAKELIGHT_HOST: /BRAKELIGHT_HOST=(\S+)/.exec(dockerfile)[1] };
  const refusal = await bed.run(['serve'], { program, env });
  expect(refusal).toMatchObject({ code: 2, stderr: expect.stringMatching(/password/i) });

  const exporter = await bed.exporter();
  const server = await bed.start(['serve', '--metrics', `1=${exporter.url}`], {
    program,
    env: { ...env, BRAKELIGHT_PASSWORD: 'correct horse', DATABASE_URL: postgresUrl },
  });
  const { port } = new URL(server.url);
  const check = async () => (await bed.run([], { program: healthCheck, env: { PORT: port } })).code;
  expect((await fetch(`http://127.0.0.1:${port}/api/v1/clusters`)).status).toBe(401);
  expect(await check()).toBe(0);
  await server.stop();
  expect(await check()).toBe(1);
});

describe('on real Kafka', () => {
  let lab, fault;
  beforeAll(async () => {
    lab = await startLab();
    fault = await throttleProducer(lab, { strength: 'strong' });
  });
  afterAll(() => lab?.stop());

  test.for(WAYS)('%s: a throttled producer is named, with its quota', async (way, { bed }) => {
    const program = [commands[way]];
    const server = await bed.start(['serve', ...lab.flags(), '--interval', '1s'], { program });
    const triage = async () => (await bed.run(['triage', '--url', server.url], { program })).stdout;
    await expect
      .poll(triage, { ...SOON, interval: 1000 })
      .toMatch(new RegExp(`\\[warning\\] client-throttled.*\\n.*${fault.clientId}.*1\\sMiB/s`));
    expect(await text(`${server.url}/clusters/default/isr`)).toContain(`${fault.topic}-0`);
    expect((await server.stop()).code).toBe(0);
  });
});
