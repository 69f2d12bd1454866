import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { startLab, type Lab } from '@/e2e/lab/lab';
import { runDoctor } from '@/lib/doctor/run-doctor';
import type { PollBatch } from '@/lib/model/poll-batch';
import { PATIENT } from '../checks/admin-reads';
import { gapsOf, settingsFor, valueOf, whilePolling, withSource } from '../support/reading';

const node = ({ nodes }: PollBatch, id: number) => nodes.find(({ nodeId }) => nodeId === id);

describe('Kafka 4.3 with a controller of its own', () => {
  let lab: Lab;
  beforeAll(async () => {
    lab = await startLab({ brokers: 1, controllerMetrics: true });
  });
  afterAll(() => lab?.stop());

  const withController = () => ({
    ...settingsFor(lab),
    controllerMetrics: [{ nodeId: 100, url: lab.controller?.metricsUrl ?? '' }],
  });

  test("the controller's endpoint is an extra", async () => {
    const status = async (settings: Parameters<typeof runDoctor>[0]) => {
      const report = await runDoctor(settings);
      expect(gapsOf(report)).toEqual([]);
      return report.features.find(({ name }) => name === 'Controller metrics')?.status;
    };
    expect(await status(settingsFor(lab))).toBe('optional');
    expect(await status(withController())).toBe('works');
  });

  test.each([
    ['with', withController],
    ['without', () => settingsFor(lab)],
  ])('throttled topic changes are named as such, %s that endpoint', (name, settings) =>
    whilePolling(settings(), async (nextPoll) => {
      const clientId = 'lab-admin';
      await lab.admin.setQuota({ clientId }, { controller_mutation_rate: 1 });
      await nextPoll('the broker', (poll) => node(poll, 1)?.signals.handlerIdle);
      const throttled = nextPoll('a throttled client', ({ judgement }) =>
        judgement.findings.find(({ kind }) => kind === 'client-throttled'),
      );
      // The first one overdraws the allowance of 11 partitions, so the second must wait.
      await lab.admin.createTopic(`${name}-1`, { partitions: 15 });
      await lab.admin.createTopic(`${name}-2`);
      expect(await throttled).toMatchObject({ subject: { clientId }, quotaType: 'mutation' });
      await lab.admin.setQuota({ clientId }, { controller_mutation_rate: null });
    }),
  );

  test('a broker that joins is followed, and its loss leaves a partition offline', () =>
    whilePolling(withController(), async (nextPoll) => {
      await nextPoll('broker 1', (poll) => node(poll, 1)?.status === 'read');
      const newcomer = await lab.addBroker();
      await nextPoll('rates of broker 2', (poll) => node(poll, 2)?.signals.handlerIdle);

      await lab.admin.createTopic('lonely', { assignment: [[2]] });
      const leaderless = nextPoll('a partition without a leader', (poll) =>
        poll.changedPartitions.some(({ topic, leader }) => topic === 'lonely' && leader === null),
      );
      await newcomer.stop();
      await leaderless;
      const poll = await nextPoll('the count of offline partitions', (each) =>
        node(each, 100)?.signals.offlinePartitions === 1 ? each : null,
      );
      expect(node(poll, 2)?.up).toBe(false);
    }));
});

describe.each([
  { kafkaVersion: '4.3.1', mode: 'kraft' },
  { kafkaVersion: '3.9.1', mode: 'zookeeper' },
] as const)('two brokers of Kafka $kafkaVersion in $mode mode', (options) => {
  let lab: Lab;
  beforeAll(async () => {
    lab = await startLab({ ...options, brokers: 2 });
    await lab.admin.createTopic('moving', { assignment: [[1]] });
    await lab.admin.createTopic('lonely', { assignment: [[2]] });
  });
  afterAll(() => lab?.stop());

  const through = (id: number) => {
    const settings = settingsFor(lab);
    return { ...settings, kafka: { ...settings.kafka, bootstrap: [lab.broker(id).address] } };
  };

  test('either broker shows a reassignment, whichever is the controller', async () => {
    // With nothing to copy, the new replica would be in sync at once.
    await lab.clients.produce({ topic: 'moving', clientId: 'shop', records: 100 }).done;
    lab.followers.limit(2, 0);
    await lab.admin.reassign('moving', 0, [2]);
    for (const id of [1, 2]) {
      await withSource(through(id), async (source) => {
        expect(valueOf((await source.read()).reassignments)).toEqual([
          { topic: 'moving', partition: 0, adding: [2], removing: [1] },
        ]);
      });
    }
  });

  test('it stays with one broker, and moves on when that one stops', () =>
    withSource(through(2), async (source) => {
      const metadata = async () => valueOf((await source.read()).metadata);
      for (let poll = 0; poll < 5; poll++) expect((await metadata()).answeredBy).toBe(2);
      await lab.broker(2).stop();
      await vi.waitFor(async () => {
        const { answeredBy, brokers, partitions } = await metadata();
        expect({ answeredBy, brokers }).toMatchObject({ answeredBy: 1, brokers: [{ id: 1 }] });
        expect(partitions[0]).toMatchObject({ topic: 'lonely', leader: null, replicas: [2] });
      }, PATIENT);
    }));
});
