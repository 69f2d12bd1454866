import { beforeAll, describe, expect, test, vi } from 'vitest';
import type { Lab } from '@/e2e/lab/lab';
import { BROKER_CONFIG_KEYS } from '@/lib/kafka/requests/config-keys';
import { readEverything, settingsFor, valueOf, withSource } from '../support/reading';

export const PATIENT = { timeout: 45_000, interval: 250 };

/** `release` is such as "4.3". Leaves the topic `orders` and the group `classic` behind. */
export function checkAdminReads(lab: () => Lab, release: string): void {
  const read = () => withSource(settingsFor(lab()), readEverything);
  const assignment = [0, 1].map((partition) => ({ topic: 'orders', partition }));

  describe('the admin API', () => {
    beforeAll(async () => {
      const { admin, clients } = lab();
      await admin.createTopic('orders', { partitions: 2, config: { 'retention.ms': 987_654_321 } });
      const partitions = [0, 0, 1];
      await clients.produce({ topic: 'orders', clientId: 'shop', records: 30, partitions }).done;
    });

    test('gives the version, brokers, partitions, offsets and sizes', async () => {
      const { metadata, offsets, logDirs, reassignments, withheld } = await read();
      expect(metadata).toMatchObject({ kafkaVersion: `${release}+`, answeredBy: 1 });
      expect(metadata.brokers).toMatchObject([{ id: 1, port: lab().broker(1).port('CLIENT') }]);
      expect(metadata.partitions).toEqual(
        assignment.map((id) => ({ ...id, leader: 1, leaderEpoch: 0, replicas: [1], isr: [1] })),
      );
      const endOffsets = offsets.toSorted((a, b) => a.partition - b.partition);
      expect(endOffsets.map(({ endOffset }) => endOffset)).toEqual(['20', '10']);
      const sizeBytes = [...logDirs.replicas].find(({ partition }) => partition === 0)?.sizeBytes;
      expect(sizeBytes).toBeGreaterThan(20 * 500);
      expect(sizeBytes).toBeLessThan(20 * 600);
      expect(logDirs.totalBytes !== null).toBe(Number(release) >= 3.3);
      expect(reassignments).toEqual([]);
      expect(withheld).toEqual({ topics: 0, topicConfigs: 0, groups: 0 });
    });

    test('gives the settings that it asks for, and no others', async () => {
      const { brokerConfig, topicConfigs } = await read();
      expect(brokerConfig['replica.lag.time.max.ms']).toBe('4000');
      const keys = Object.keys(brokerConfig).map((key) =>
        key.replace(/^listener\.name\.\w+\./, ''),
      );
      expect(BROKER_CONFIG_KEYS).toEqual(expect.arrayContaining(keys));
      expect(topicConfigs).toMatchObject([{ settings: { 'retention.ms': '987654321' } }]);
    });

    test('gives quotas under their exact names', async () => {
      const entity = { user: 'CN=Zoë, O=100%', clientId: null };
      await lab().admin.setQuota(entity, { producer_byte_rate: 5e6 });
      const quota = { entity, key: 'producer_byte_rate', value: 5e6 };
      await vi.waitFor(async () => expect((await read()).quotas).toEqual([quota]), PATIENT);
      await lab().admin.setQuota(entity, { producer_byte_rate: null });
    });

    test('keeps the partitions that did not change as the same objects', () =>
      withSource(settingsFor(lab()), async (source) => {
        const partitions = async () => valueOf((await source.read()).metadata).partitions;
        const before = await partitions();
        expect(await partitions()).toBe(before);
        await lab().admin.createTopic('audit');
        const after = await partitions();
        expect(after.map(({ topic }) => topic)).toEqual(['audit', 'orders', 'orders']);
        expect(after[1]).toBe(before[0]);
      }));

    test.each(Number(release) >= 4 ? ['classic', 'consumer'] : ['classic'])(
      'gives the members and offsets of a group on the %s protocol',
      async (protocol) => {
        const properties = { 'group.protocol': protocol };
        const options = { topic: 'orders', clientId: 'reader', group: protocol, properties };
        const consumer = lab().clients.consume(options);
        await vi.waitFor(async () => {
          const group = (await read()).groups.find(({ groupId }) => groupId === protocol);
          expect(group).toMatchObject({ protocol, state: 'Stable' });
          expect(group?.members).toMatchObject([{ clientId: 'reader', host: '127.0.0.1' }]);
          expect(group?.members[0]?.assignment).toEqual(expect.arrayContaining(assignment));
          expect(group?.committed.map(({ offset }) => offset).sort()).toEqual(['10', '20']);
        }, PATIENT);
        await consumer.stop();
      },
    );
  });
}
