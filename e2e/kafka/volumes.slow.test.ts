import { existsSync } from 'node:fs';
import { mkdtemp, rm, statfs } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { startLab } from '@/e2e/lab/lab';
import { MIB } from '@/e2e/lab/tools';
import { PATIENT } from './checks/admin-reads';
import { readEverything, settingsFor, whilePolling, withSource } from './support/reading';

/** A second volume that needs no privilege to make. */
const IN_MEMORY = '/dev/shm';

test.runIf(existsSync(IN_MEMORY))(
  'three log directories on two volumes, and a topic that retention.bytes holds',
  async ({ onTestFinished }) => {
    const [onDisk, inMemory] = await Promise.all(
      [tmpdir(), IN_MEMORY].map((parent) => mkdtemp(join(parent, 'brakelight-'))),
    );
    onTestFinished(() =>
      Promise.all([onDisk, inMemory].map((dir) => rm(dir, { recursive: true }))),
    );
    const paths = [join(onDisk, 'a'), join(onDisk, 'b'), join(inMemory, 'c')];
    const lab = await startLab({
      mode: 'combined',
      properties: { 'log.dirs': paths.join(), 'log.retention.check.interval.ms': 500 },
    });
    onTestFinished(() => lab.stop());
    const config = { 'retention.bytes': 2 * MIB, 'segment.bytes': MIB };
    await lab.admin.createTopic('orders', { partitions: 3, config });

    await whilePolling(settingsFor(lab), async (nextPoll) => {
      const { volumes, contents } = await nextPoll('volumes', ({ volumeRound }) => volumeRound);
      const sizes = await Promise.all([onDisk, inMemory].map((dir) => statfs(dir)));
      expect(Object.fromEntries(volumes.map(({ path, totalBytes }) => [path, totalBytes]))).toEqual(
        {
          [paths[0]]: sizes[0].blocks * sizes[0].bsize,
          [paths[2]]: sizes[1].blocks * sizes[1].bsize,
        },
      );
      expect(contents.flatMap(({ partitions }) => partitions).sort()).toEqual(
        [0, 1, 2].map((partition) => `orders-${partition}`),
      );
    });

    await lab.clients.produce({
      topic: 'orders',
      clientId: 'shop',
      records: 12_000,
      partitions: [0],
    }).done;
    await vi.waitFor(async () => {
      const { logDirs, topicConfigs } = await withSource(settingsFor(lab), readEverything);
      expect(topicConfigs[0].settings).toMatchObject({
        'segment.bytes': `${MIB}`,
        'local.retention.bytes': '-2',
      });
      const { sizeBytes } = [...logDirs.replicas].find(({ partition }) => partition === 0);
      expect(sizeBytes).toBeGreaterThanOrEqual(2 * MIB);
      expect(sizeBytes).toBeLessThanOrEqual(3 * MIB);
    }, PATIENT);
  },
);
