import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { startLab, type Lab } from '@/e2e/lab/lab';
import { runDoctor } from '@/lib/doctor/run-doctor';
import { checkAdminReads } from '../checks/admin-reads';
import { checkFirstRun } from '../checks/first-run';
import { gapsOf, settingsFor } from '../support/reading';

describe('Kafka 2.6, the oldest on which everything works', () => {
  let lab: Lab;
  beforeAll(async () => {
    lab = await startLab({ kafkaVersion: '2.6.3', mode: 'zookeeper', brokers: 1 });
  });
  afterAll(() => lab?.stop());

  checkAdminReads(() => lab, '2.6');
  checkFirstRun(() => lab);
});

test('Kafka 2.5 lacks only the quota limits', async ({ onTestFinished }) => {
  const lab = await startLab({ kafkaVersion: '2.5.1', mode: 'zookeeper', brokers: 1 });
  onTestFinished(() => lab.stop());
  await lab.admin.createTopic('orders');
  expect(gapsOf(await runDoctor(settingsFor(lab)))).toEqual(['Quota limits']);
});
