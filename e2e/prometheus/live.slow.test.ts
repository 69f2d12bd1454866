// The built product reads real Kafka through a real Prometheus and a real VictoriaMetrics.
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { type Lab, startLab } from '@/e2e/lab/lab';
import { MIB } from '@/e2e/lab/tools';
import type { Brakelight } from '@/e2e/process/support/brakelight';
import { TestBed } from '@/e2e/process/support/test-bed';
import { type Server, startServer } from './support/servers';

const PATIENT = { timeout: 75_000, interval: 1000 };
const bed = new TestBed();
let lab: Lab;
let prometheus: Server;
let app: Brakelight;

beforeAll(async () => {
  lab = await startLab({ brokers: 2, controllerMetrics: true });
  bed.onClose(() => lab.stop());
  await lab.admin.setGenerousDefaultQuotas();
  // The targets differ only by port, and the controller is among them.
  const targets = [...lab.brokers, lab.controller!].map(
    ({ metricsUrl }) => new URL(metricsUrl).host,
  );
  const jobs = [{ job_name: 'kafka', scrape_interval: '5s', static_configs: [{ targets }] }];
  prometheus = await startServer({ jobs });
  bed.onClose(() => prometheus.remove());
  const victoria = await startServer({ jobs, program: 'victoria-metrics' });
  bed.onClose(() => victoria.remove());
  const clusters = [
    { name: 'both', bootstrap: lab.bootstrap, prometheus: prometheus.url },
    { name: 'alone', prometheus: `${victoria.url}/vmui/` },
  ];
  app = await bed.start([
    'serve',
    '--config',
    bed.write('config.yml', JSON.stringify({ clusters })),
  ]);
});
afterAll(() => bed.close());

interface Triage {
  verdict: string;
  findings: { kind: string; subject: { broker?: number } }[];
}

const answers = (cluster: string, expected: object) =>
  vi.waitFor(async () => {
    const triage = await app.api<Triage>(`/clusters/${cluster}/triage?from=${Date.now() - 15_000}`);
    expect(triage, JSON.stringify(triage).slice(0, 1500) + app.stdout).toMatchObject(expected);
    return JSON.stringify(triage);
  }, PATIENT);

test('a calm cluster is healthy on both, and the doctor finds nothing missing', async () => {
  await lab.admin.createTopic('orders');
  lab.clients.produce({ topic: 'orders', clientId: 'shop', recordsPerSec: 20 });
  await Promise.all(['both', 'alone'].map((name) => answers(name, { verdict: 'healthy' })));
  const doctor = await bed.run(['doctor', '--config', 'config.yml']);
  expect(doctor.code, doctor.stdout).toBe(0);
  expect(doctor.stdout).toContain('scraped every 5 s');
  const { brokers } = await app.api<{ brokers: { id: number }[] }>('/clusters/alone/brokers');
  expect(brokers.map(({ id }) => id)).toEqual([1, 2]);
});

test('a throttled client is found on both, with its limit where Kafka is asked too', async () => {
  await lab.admin.setQuota({ clientId: 'checkout' }, { producer_byte_rate: MIB / 4 });
  const load = lab.clients.produce({ topic: 'orders', clientId: 'checkout', recordBytes: 2000 });
  const throttled = {
    verdict: 'throttled',
    findings: expect.arrayContaining([
      expect.objectContaining({
        kind: 'client-throttled',
        subject: expect.objectContaining({ clientId: 'checkout' }),
      }),
    ]),
  };
  const [both, alone] = await Promise.all(
    ['both', 'alone'].map((name) => answers(name, throttled)),
  );
  expect([both, alone].map((text) => text?.includes(String(MIB / 4)))).toEqual([true, false]);
  await load.stop();
});

test('a Prometheus that is down is a blind spot with its cause, until it is back', async () => {
  await prometheus.stop();
  expect(await answers('both', { verdict: 'unknown' })).toContain('refused the connection');
  await prometheus.start();
  await answers('both', { verdict: 'healthy' });
});
