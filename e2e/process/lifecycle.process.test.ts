import { existsSync, readdirSync } from 'node:fs';
import { expect } from 'vitest';
import { ROOT } from './support/brakelight';
import { flagsFor } from './support/fake-exporter';
import { SOON, test } from './support/fixtures';

const NPM_START = ['npm', '--prefix', ROOT, 'start', '--'];

test('npm start holds its data folder and port against others, and Ctrl-C leaves nothing', async ({
  bed,
}) => {
  const exporter = await bed.exporter();
  const flags = [...flagsFor(exporter), '--data-dir', 'relative'];
  const first = await bed.start(flags, { program: NPM_START });
  expect(first.stderr).not.toMatch(/Installing|Building/);
  expect(existsSync(`${bed.dir}/relative`)).toBe(true);

  const sameFolder = await bed.run(['serve', ...flags]);
  expect(sameFolder.code).toBe(2);
  expect(sameFolder.stderr).toMatch(/^brakelight: .*relative.*\n$/);
  const samePort = await bed.run(['serve', '--port', new URL(first.url).port]);
  expect(samePort.code).toBe(2);
  expect(samePort.stderr).toMatch(/^brakelight: Port \d+ on 127.0.0.1 is in use.*\n$/);
  expect((await fetch(`${first.url}/api/ready`)).status).toBe(200);

  exporter.behaviour = 'hanging';
  const scrapes = exporter.scrapes;
  await expect.poll(() => exporter.scrapes, SOON).toBeGreaterThan(scrapes);
  const { code, stdout } = await first.stop('SIGINT');
  const log = stdout
    .slice(stdout.indexOf('{'))
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(log.map(({ message }) => message)).toContain('Stopping');
  expect(log.filter(({ level }) => level === 'error')).toEqual([]);
  expect(code).toBe(0);
  expect(first.signalGroup(0)).toBe(false);
});

test('the demo has a verdict at once, touches no real data, and ends with npm', async ({ bed }) => {
  const database = await bed.exporter();
  await database.close();
  const env = { DATABASE_URL: `postgres://nobody@${new URL(database.url).host}/absent` };
  const demo = await bed.start([], { program: NPM_START, env });

  const { clusters } = await demo.api('/clusters');
  const triage = await demo.api(`/clusters/${clusters[0].name}/triage`);
  expect(triage.verdict).not.toBe('unknown');
  expect(triage.findings.length).toBeGreaterThan(0);
  expect(await (await fetch(demo.url)).text()).toContain('--bootstrap');
  expect((await fetch(`${demo.url}/api/health`)).status).toBe(200);

  // A supervisor signals npm alone, not its group.
  process.kill(demo.pid, 'SIGTERM');
  expect((await demo.ended).code).toBe(0);
  expect(demo.signalGroup(0)).toBe(false);
  expect(readdirSync(bed.dir).filter((name) => /^(data$|brakelight)/.test(name))).toEqual([]);
});
