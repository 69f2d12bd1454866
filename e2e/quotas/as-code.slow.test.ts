import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { startLab, type Lab } from '@/e2e/lab/lab';
import { waitFor } from '@/e2e/lab/wait';
import { quotaCommand } from '@/lib/analysis/quotas/commands';
import { findQuota } from '@/lib/analysis/quotas/reach';
import { argumentsThroughShell } from '@/lib/analysis/quotas/testing/shell-words';
import { IP_QUOTA_KEY, QUOTA_KEYS, type QuotaEntity } from '@/lib/model/quota';
import { enforcedRate, TOPIC } from './greedy-client';
import { storeHistory } from './stored-history';
import { PROVIDER_DIR, terraformProject } from './terraform';
import { PRODUCE, Watch } from './watch';

const MIB = 2 ** 20;
const ODD_ID = 'it\'s "${a}" %{b} $${c} \\ größe';

let lab: Lab;
let watch: Watch;
let history: Awaited<ReturnType<typeof storeHistory>>;

beforeAll(async () => {
  // Java decodes its arguments by the locale.
  vi.stubEnv('LC_ALL', process.platform === 'darwin' ? 'en_US.UTF-8' : 'C.UTF-8');
  lab = await startLab({ mode: 'combined' });
  watch = new Watch(lab);
  history = await storeHistory(watch.batches);
  await lab.admin.createTopic(TOPIC);
  await watch.setLimits([
    [{ clientId: null }, 100 * MIB],
    [{ clientId: 'held' }, 50_000],
  ]);
  await lab.admin.setQuota({ clientId: 'held' }, { [QUOTA_KEYS.request]: 900 });
  const rates = { steady: 900, held: 200, [ODD_ID]: 50 };
  for (const [clientId, recordsPerSec] of Object.entries(rates))
    lab.clients.produce({ topic: TOPIC, clientId, recordBytes: 1000, recordsPerSec });
  const samples = (clientId: string) => watch.samples({ user: null, clientId });
  await waitFor(
    'usage of each client, and throttling of one',
    () =>
      Object.keys(rates).every((id) => samples(id).filter(({ usage }) => usage).length >= 12) &&
      samples('held').some(({ throttleMs }) => throttleMs),
    { timeoutMs: 90_000 },
  );
  await lab.clients.stopAll();
});
afterAll(async () => {
  await watch?.stop();
  await Promise.all([lab?.stop(), history?.close()]);
  vi.unstubAllEnvs();
});

test('the plan’s commands set the limits that it states, and the broker holds a client to one', async () => {
  const { code, limits } = await history.plan(
    { tool: 'shell', headroomPercent: 50 },
    lab.bootstrap,
  );
  console.info(code);
  const limitOf = (id: string) => limits.find(({ entity }) => entity.clientId === id);
  expect(limitOf('held')).toMatchObject({ change: 'raise', limit: MIB, wouldBeThrottled: null });
  expect(limitOf(ODD_ID)).toMatchObject({ change: 'lower', limit: MIB, wouldBeThrottled: false });
  for (const command of code.split('\n').filter((line) => /^[^#]/.test(line)))
    await lab.tools.run('kafka.admin.ConfigCommand', await argumentsThroughShell(command));
  for (const { entity, key, limit } of limits) await watch.seesLimit(entity, limit, key);

  const steady = { user: null, clientId: 'steady' };
  const share = (await enforcedRate({ lab, watch }, steady, steady)) / limitOf('steady')!.limit!;
  console.info(`Enforced over planned limit: ${share.toFixed(2)}`);
  expect(share).toBeGreaterThan(0.85);
  expect(share).toBeLessThan(1.25);
});

test.skipIf(!PROVIDER_DIR)(
  'Terraform takes over existing quotas, and keeps their other limits',
  async () => {
    const terraform = await terraformProject(lab.bootstrap);
    onTestFinished(terraform.remove);
    const { code, limits } = await history.plan(
      { tool: 'terraform', headroomPercent: 900 },
      lab.bootstrap,
    );
    await terraform.apply(code);
    for (const { entity, key, limit } of limits) await watch.seesLimit(entity, limit, key);
    // It fails on any difference between the file and the broker.
    await terraform.run('plan', '-detailed-exitcode');

    const edits: [QuotaEntity, string, number][] = [
      [{ clientId: 'held' }, PRODUCE, 7 * MIB],
      [{ clientId: null }, QUOTA_KEYS.fetch, 10 * 2 ** 30],
      [{ user: null }, QUOTA_KEYS.request, 1234.5],
      [{ user: 'CN=a,O=b\nc' }, PRODUCE, MIB],
      [{ ip: '192.0.2.1' }, IP_QUOTA_KEY, 40],
    ];
    const { quotas } = watch;
    const steps = edits.map(([entity, key, after]) => {
      const before = findQuota(quotas, key, entity)?.value ?? null;
      const setup = { tool: 'terraform' as const, strimzi: null, quotas };
      return {
        entity,
        key,
        before,
        after,
        ...quotaCommand({ bootstrap: null, setup, entity, key, before, after })!,
      };
    });
    await terraform.apply(steps.map(({ command }) => command).join('\n\n'));
    for (const { entity, key, after } of steps) await watch.seesLimit(entity, after, key);
    await terraform.apply(steps.map(({ undo }) => undo).join('\n\n'));
    for (const { entity, key, before } of steps) await watch.seesLimit(entity, before, key);
    await watch.seesLimit({ clientId: 'held' }, 900, QUOTA_KEYS.request);
    await watch.seesLimit({ clientId: null }, 100 * MIB);
  },
);
