import { describe, expect, it, onTestFinished } from 'vitest';
import { createKeepAlive } from '@/lib/alerts/keep-alive';
import { createSender } from '@/lib/alerts/sender';
import { webhookRoute } from '@/lib/alerts/testing/builders';
import { story } from '@/lib/alerts/testing/story';
import { sendTrial } from '@/lib/alerts/trial';
import { createOutbox } from '@/lib/store/alerts/outbox';
import { emptyPlace, openAt, SILENT } from '@/lib/store/testing/places';
import { findAlertmanager } from '@/scripts/test/programs';
import { realAlertmanager } from './real-alertmanager';

const PROGRAM = findAlertmanager();
const SOON = { timeout: 60_000, interval: 50 };
const routeTo = (url) =>
  webhookRoute('', { name: 'am', destination: { type: 'alertmanager', url, headers: {} } });
const onBroker = (kind, severity) => ({ kind, severity, subject: { broker: 2 }, summary: kind });

describe.skipIf(!PROGRAM)('a real Alertmanager', () => {
  it('keeps an incident through its own restart, and resolves every label that it fired under', async () => {
    const { url, receiver, active, restart } = await realAlertmanager(PROGRAM);
    const place = await emptyPlace('embedded');
    onTestFinished(() => place.remove());
    const database = await openAt(place.location);
    onTestFinished(() => database.close());
    const route = routeTo(`${url}/#/alerts`);
    const cluster = await story(database, [route]);
    const options = {
      outbox: createOutbox(database.connection.writes),
      publicUrl: 'http://b',
      logger: SILENT,
    };
    const sender = createSender(route, { ...options, stopping: new AbortController().signal });
    const keepAlive = createKeepAlive(route, { ...options, everyMs: 0 });
    const activeAfter = async (worker) => {
      worker.wake([cluster.id]);
      await worker.idle();
      return (await active()).map(({ labels }) => `${labels.kind} ${labels.severity}`).sort();
    };
    const notified = (wanted) => [
      ...new Set(
        receiver.received
          .flatMap(({ body }) => body.alerts)
          .filter(({ status }) => status === wanted)
          .map(({ labels }) => labels.severity),
      ),
    ];

    const warning = cluster.begin(onBroker('broker-down', 'warning'));
    await cluster.poll(2);
    expect(await activeAfter(sender)).toEqual(['broker-down warning']);
    const [{ message }] = await cluster.deliveries();
    expect((await active())[0]).toMatchObject({
      labels: { alertname: 'BrakelightBrokerDown', cluster: message.cluster },
      annotations: { summary: message.finding.summary },
      generatorURL: `http://b/clusters/${message.cluster}/incidents/${message.key}`,
    });

    const worse = cluster.begin(onBroker('under-min-isr', 'critical'));
    await cluster.poll(1);
    const both = ['broker-down critical', 'broker-down warning'];
    expect(await activeAfter(sender)).toEqual(both);
    await expect.poll(() => notified('firing'), SOON).toHaveLength(2);

    await restart();
    receiver.received.length = 0;
    expect(await active()).toEqual([]);
    expect(await activeAfter(keepAlive)).toEqual(both);
    await expect.poll(() => notified('firing'), SOON).toHaveLength(2);
    expect(notified('resolved')).toEqual([]);

    [warning, worse].forEach(cluster.end);
    await cluster.poll(4);
    expect(await activeAfter(sender)).toEqual([]);
    await expect.poll(() => notified('resolved'), SOON).toHaveLength(2);
    expect(await activeAfter(keepAlive)).toEqual([]);
  });

  it('passes a trial on, and names a wrong path', async () => {
    const { url, receiver } = await realAlertmanager(PROGRAM);
    expect(await sendTrial(routeTo(`${url}/api/v2/alerts`), 'http://b')).toBeNull();
    await expect.poll(() => receiver.received[0]?.body.commonLabels.kind, SOON).toBe('trial');
    expect(await sendTrial(routeTo(`${url}/elsewhere`), 'http://b')).toContain('404');
  });
});
