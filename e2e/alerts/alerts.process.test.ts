import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { ROOT } from '@/e2e/process/support/brakelight';
import { SOON, test } from '@/e2e/process/support/fixtures';
import { httpMock } from '@/lib/alerts/testing/http-mock';
import { smtpMock } from '@/lib/alerts/testing/smtp-mock';
import { findPostgresBin } from '@/lib/store/testing/postgres-server';
import { onPath } from '@/scripts/test/programs';
import { alertingFlags, PUBLIC_URL } from './alerting-config';

const SECRET = 'never-show-this';
const CLIENT = 'a "b" \\ <!here>\nc';

async function everyService() {
  const [http, smtp] = [
    await httpMock(),
    await smtpMock({ onAuth: (_, __, done) => done(null, { user: 'me' }) }),
  ];
  const login = { username: 'me', password: `${SECRET}-password`, security: 'none' };
  const routes = [
    { name: 'hook', type: 'webhook', url: `${http.url}/hook?${SECRET}` },
    { type: 'slack', url: `${http.url}/slack/${SECRET}` },
    { type: 'pagerduty', url: `${http.url}/pagerduty`, routingKey: `${SECRET}-key` },
    {
      type: 'email',
      from: 'b@example.com',
      to: 'a@example.com',
      smtp: { host: `127.0.0.1:${smtp.port}`, ...login },
    },
  ].map((route) => ({ ...route, after: '0s' }));
  const taken = (service) =>
    http.received.filter(({ path, status }) => status === 200 && path.includes(service));
  const counts = () => [
    ...['hook', 'slack', 'pagerduty'].map((service) => taken(service).length),
    smtp.received.length,
  ];
  return { http, routes, taken, counts };
}

test('`alerts test` tries each route, and names the one that fails', async ({ bed }) => {
  const { http, routes, counts } = await everyService();
  http.answer = ({ path }) =>
    path.includes('slack') ? { status: 404, body: 'no_service' } : { status: 200 };
  const config = ['--config', bed.write('alerts.yml', JSON.stringify({ alerts: routes }))];
  const all = await bed.run(['alerts', 'test', ...config]);
  expect(counts()).toEqual([2, 0, 2, 2]);
  expect(all.code).toBe(1);
  expect(all.stdout).toMatch(
    /FAILED slack-\w+ \(alerts\[1\]\): It answered 404 Not Found: no_service/,
  );
  expect(all.stdout + all.stderr).not.toContain(SECRET);
  expect((await bed.run(['alerts', 'test', 'hook', ...config])).code).toBe(0);
  expect(await bed.run(['alerts', 'test', 'hoot', ...config])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('The routes are hook, slack-'),
  });
});

test.skipIf(!onPath('promtool'))(
  'an incident reaches every service once, through a silence and a restart',
  async ({ bed, postgresUrl }) => {
    const { http, routes, taken, counts } = await everyService();
    const exporter = await bed.exporter();
    const serve = () =>
      bed.start(['serve', ...alertingFlags(bed, exporter, routes)], {
        env: { DATABASE_URL: postgresUrl },
      });
    let server = await serve();
    const list = async (name) => (await server.api(`/clusters/prod/${name}`))[name];
    const page = async (path) => (await fetch(server.url + path)).text();
    const silence = (body) =>
      fetch(`${server.url}/api/v1/clusters/prod/silences`, {
        method: 'POST',
        body: JSON.stringify(body),
      });

    await expect
      .poll(() => page('/metrics'), SOON)
      .toContain('brakelight_collector_up{cluster="prod"} 1');
    for (const [body, status, problem] of [
      [{ incidentId: null }, 400, 'needs an end'],
      [{ duration: '1h' }, 400, 'incidentId'],
      [{ incidentId: null, duration: 'long' }, 400, 'not a duration'],
      [{ incidentId: null, duration: '31d' }, 400, 'at most'],
      [{ incidentId: null, until: '2001-01-01' }, 400, 'in the future'],
      [{ incidentId: 'none', duration: '1h' }, 404, 'no incident'],
    ]) {
      const reply = await silence(body);
      expect([reply.status, (await reply.json()).error.message]).toEqual([
        status,
        expect.stringContaining(problem),
      ]);
    }
    const { id } = await (
      await silence({ incidentId: null, duration: '1h', reason: 'a\0b' })
    ).json();
    exporter.clients = { [CLIENT]: true };
    await expect.poll(() => list('incidents'), SOON).toHaveLength(1);
    const scrapes = exporter.scrapes;
    await expect.poll(() => exporter.scrapes, SOON).toBeGreaterThan(scrapes + 1);
    expect(await list('silences')).toMatchObject([{ id, reason: 'a\0b' }]);
    expect(await list('deliveries')).toEqual([]);

    http.answer = ({ path }) => ({ status: 503, body: path });
    await server.api(`/clusters/prod/silences/${id}`, { method: 'DELETE' });
    const retrying = async () => (await list('deliveries')).filter(({ problem }) => problem);
    await expect.poll(retrying, SOON).toHaveLength(3);

    const metrics = await page('/metrics');
    expect(
      spawnSync('promtool', ['check', 'metrics'], { input: metrics, encoding: 'utf8' }),
    ).toMatchObject({ status: 0, stderr: '' });
    expect(metrics).toMatch(
      /^brakelight_findings\{cluster="prod",kind="client-throttled".*client_id="a \\"b\\" \\\\ <!here>\\nc".* 1$/m,
    );
    expect(metrics).toContain('brakelight_verdict{cluster="prod",verdict="throttled"} 1');
    expect(metrics).toContain('brakelight_alert_messages_waiting{cluster="prod",route="hook"} 1');
    const manual = readFileSync(join(ROOT, 'docs/reference/metrics.md'), 'utf8');
    execFileSync('promtool', [
      'check',
      'rules',
      bed.write('rules.yml', /```yaml\n(groups:.*?)```/s.exec(manual)[1]),
    ]);
    for (const [, name] of metrics.matchAll(/^# TYPE (\w+)/gm))
      expect(manual).toContain(`\`${name}\``);

    const shown = await page('/clusters/prod/alerts');
    expect(shown).toContain('It answered 503');
    const { stdout } = await server.stop();
    http.answer = () => ({ status: 200 });
    server = await serve();
    await expect.poll(counts, SOON).toEqual([1, 1, 1, 1]);
    exporter.clients = { [CLIENT]: false };
    await expect
      .poll(async () => (await list('deliveries')).map(({ state }) => state), SOON)
      .toEqual(Array(8).fill('sent'));
    expect(counts()).toEqual([2, 2, 2, 2]);

    const [incident] = await list('incidents');
    const about = {
      cluster: 'prod',
      incidentId: incident.id,
      url: `${PUBLIC_URL}/clusters/prod/incidents/${incident.id}`,
    };
    expect(taken('hook').map(({ body }) => body)).toMatchObject([
      {
        ...about,
        status: 'firing',
        verdict: 'throttled',
        finding: { subject: { clientId: CLIENT } },
      },
      { ...about, status: 'resolved', finding: { until: incident.closedAt } },
    ]);
    const dump = execFileSync(join(findPostgresBin(), 'pg_dump'), [postgresUrl], {
      encoding: 'utf8',
      maxBuffer: 1e8,
    });
    expect(dump).toContain('verdictSummary');
    expect([dump, stdout, server.stdout, shown, metrics].join()).not.toContain(SECRET);
  },
);
