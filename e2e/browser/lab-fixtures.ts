import { type Lab, startLab } from '@/e2e/lab/lab';
import { primeExporters, waitUntilWarm } from '@/e2e/scenarios/recorder';
import { watchedTest } from './fixtures';

/** A client that writes a little to every broker, all the time. */
export const NEIGHBOUR = 'storefront';
export const SOON = { timeout: 60_000 };

/** Each call gives its tests a lab without quotas or earlier faults, and a Brakelight that watches it. */
export const testOnNewLab = () =>
  watchedTest.extend<object, { lab: Lab; dashboardUrl: string }>({
    lab: [
      async ({ bed }, use) => {
        const lab = await startLab();
        bed.onClose(() => lab.stop());
        await lab.admin.createTopic('orders', { partitions: 3 });
        const everyBroker = { topic: 'orders', partitions: [0, 1, 2] };
        lab.clients.produce({ clientId: NEIGHBOUR, recordsPerSec: 30, ...everyBroker });
        await primeExporters(lab);
        await use(lab);
      },
      { scope: 'worker', timeout: 600_000 },
    ],
    dashboardUrl: [
      async ({ bed, lab }, use) => {
        const { url } = await bed.start(['serve', ...lab.flags(), '--interval', '1s']);
        await waitUntilWarm(lab);
        await use(url);
      },
      { scope: 'worker', timeout: 180_000 },
    ],
    baseURL: ({ dashboardUrl }, use) => use(dashboardUrl),
  });
