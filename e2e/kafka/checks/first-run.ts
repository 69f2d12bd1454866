import { expect, test, vi } from 'vitest';
import type { Lab } from '@/e2e/lab/lab';
import { argumentsThroughShell } from '@/lib/analysis/quotas/testing/shell-words';
import { runDoctor } from '@/lib/doctor/run-doctor';
import { CLIENTS_FEATURE } from '@/lib/model/setup-report';
import { gapsOf, settingsFor } from '../support/reading';
import { PATIENT } from './admin-reads';

/** Needs the topic `orders`, and no quota. */
export function checkFirstRun(lab: () => Lab): void {
  async function clientsFeature() {
    const report = await runDoctor(settingsFor(lab()));
    expect(gapsOf(report)).toEqual([]);
    return report.features.find(({ name }) => name === CLIENTS_FEATURE);
  }

  test('the doctor says why there are no clients, and its commands bring them', async () => {
    const before = await clientsFeature();
    expect(before?.status).toBe('optional');
    expect(before?.detail).toMatch(/No .*quota is set/);

    for (const command of before?.fixes[0]?.snippet?.split('\n') ?? []) {
      await lab().tools.run('kafka.admin.ConfigCommand', await argumentsThroughShell(command));
    }
    const producer = lab().clients.produce({
      topic: 'orders',
      clientId: 'shop',
      recordsPerSec: 20,
    });
    await vi.waitFor(async () => {
      const after = await clientsFeature();
      expect(after).toMatchObject({ status: 'works', fixes: [] });
      expect(after?.detail).toMatch(/^The brokers report \d+ clients/);
      expect(after?.detail).not.toContain('produce');
    }, PATIENT);
    await producer.stop();
  });
}
