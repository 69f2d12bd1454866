import type { Page } from '@playwright/test';
import { CLIENT, startIdentityProvider } from '@/e2e/auth/support/identity-provider';
import { throttleProducer } from '@/e2e/lab/faults/throttling';
import { type Lab, startLab } from '@/e2e/lab/lab';
import { MIB } from '@/e2e/lab/tools';
import type { TestBed } from '@/e2e/process/support/test-bed';
import { primeExporters } from '@/e2e/scenarios/recorder';
import { open, sectionLink, verdictOf } from './demo-pages';
import { expect, watchedTest } from './fixtures';
import { SOON } from './lab-fixtures';

// Two real clusters of one node each, two teams, and a real OpenID provider.
const ACCOUNTS = {
  payer: { name: 'Payer', groups: ['team-payments'] },
  operator: { name: 'Operator', groups: ['kafka-on-call'] },
};
/** In every name of the other team, and in the one that nobody owns. */
const OTHERS = /xsearchx|xstrayx/i;
const TEAMS = [
  { name: 'payments', prefix: 'pay-*', signInGroups: ['team-payments'] },
  { name: 'xsearchx', prefix: 'xsearchx-*', signInGroups: ['team-search'] },
].map(({ prefix, ...team }) => ({
  ...team,
  clients: [prefix],
  users: [prefix],
  topics: [prefix],
  consumerGroups: [prefix],
}));

const LIMITS = { producer_byte_rate: 50 * MIB, consumer_byte_rate: 50 * MIB };
const TOPIC = 'xsearchx-index';
const USERS = ['pay-billing', 'xsearchx-crawler'];
const PLAIN = 'org.apache.kafka.common.security.plain.PlainLoginModule required';

/** Its quotas go by client id. A group of one team reads a topic of the other. */
async function startEast(bed: TestBed): Promise<Lab> {
  const lab = await startLab({ mode: 'combined' });
  bed.onClose(() => lab.stop());
  await lab.admin.setQuota({ clientId: null }, LIMITS);
  await lab.admin.createTopic(TOPIC);
  for (const clientId of ['xsearchx-indexer', 'xstrayx-cron']) {
    lab.clients.produce({ clientId, topic: TOPIC, recordsPerSec: 30 });
  }
  for (const name of ['pay-audit', 'xsearchx-reader']) {
    lab.clients.consume({ clientId: name, group: name, topic: TOPIC });
  }
  return lab;
}

/** Its quotas go by user, as Strimzi's do, and both teams send the client id `rdkafka`. */
async function startWest(bed: TestBed): Promise<Lab> {
  const lab = await startLab({
    mode: 'combined',
    listeners: [{ name: 'USERS', protocol: 'SASL_PLAINTEXT' }],
    properties: {
      'sasl.enabled.mechanisms': 'PLAIN',
      'listener.name.users.plain.sasl.jaas.config': `${PLAIN} ${USERS.map((user) => `user_${user}="lab"`).join(' ')};`,
    },
  });
  bed.onClose(() => lab.stop());
  await lab.admin.setQuota({ user: null, clientId: null }, LIMITS);
  await lab.admin.createTopic(TOPIC);
  for (const user of USERS) {
    lab.clients.produce({
      ...{ clientId: 'rdkafka', topic: TOPIC, recordsPerSec: 30 },
      bootstrap: `127.0.0.1:${lab.broker(1).port('USERS')}`,
      properties: {
        'security.protocol': 'SASL_PLAINTEXT',
        'sasl.mechanism': 'PLAIN',
        'sasl.jaas.config': `${PLAIN} username="${user}" password="lab";`,
      },
    });
  }
  return lab;
}

const test = watchedTest.extend<object, { siteUrl: string }>({
  siteUrl: [
    async ({ bed }, use) => {
      const east = await startEast(bed);
      const labs = [east, await startWest(bed)];
      await Promise.all(labs.map(primeExporters));

      const provider = await startIdentityProvider(ACCOUNTS);
      bed.onClose(provider.close);
      const oidc = {
        ...{
          issuer: provider.issuer,
          clientId: CLIENT.client_id,
          clientSecret: CLIENT.client_secret,
        },
        allow: { groups: ['kafka-on-call'] },
      };
      const clusters = labs.map((lab, index) => ({
        name: index ? 'west' : 'east',
        bootstrap: lab.bootstrap,
        metrics: `1=${lab.broker(1).metricsUrl}`,
        interval: '2s',
      }));
      const config = bed.write(
        'config.yml',
        JSON.stringify({ clusters, teams: TEAMS, auth: { oidc } }),
      );
      const { url } = await bed.start(['serve', '--config', config]);
      provider.register(`${url}/sign-in/callback`);
      await throttleProducer(east, {
        strength: 'strong',
        clientId: 'pay-checkout',
        topic: 'pay-events',
      });
      await use(url);
    },
    { scope: 'worker', timeout: 600_000 },
  ],
  baseURL: ({ siteUrl }, use) => use(siteUrl),
});
test.describe.configure({ mode: 'serial' });

async function signInAs(page: Page, account: keyof typeof ACCOUNTS) {
  await page.goto('/');
  await page.getByRole('link', { name: 'single sign-on' }).click();
  await page.getByLabel('Account').fill(account);
  await page.getByRole('button', { name: 'Continue' }).click();
  await expect(page.getByText(ACCOUNTS[account].name, { exact: true })).toBeVisible();
}

test('a member learns in one click that their producer is throttled', async ({
  page,
}, testInfo) => {
  await signInAs(page, 'payer');
  const verdict = async () =>
    (await (await page.request.get('/api/v1/clusters/east/triage')).json()).verdict;
  await expect.poll(verdict, SOON).toMatch(/throttled|both/);
  await page.reload();
  await page.screenshot({ path: testInfo.outputPath('clusters.png') });

  await page.getByRole('main').getByRole('link', { name: 'east', exact: true }).first().click();
  await expect(verdictOf(page)).toContainText(
    /client “pay-checkout” is being throttled by a produce quota of 1 MiB\/s/,
  );
  await expect(page.getByRole('row', { name: /^pay-checkout / })).toContainText('produce 1 MiB/s');
  await expect(page.getByRole('row', { name: /^pay-audit .*another team’s topic/ })).toBeVisible(
    SOON,
  );
  await expect(
    page.locator('[data-finding=client-throttled]').getByRole('link', { name: 'Incident' }).first(),
  ).toBeVisible(SOON);
  await expect(sectionLink(page, 'Setup')).toHaveCount(0);
  await page.screenshot({ path: testInfo.outputPath('team.png'), fullPage: true });
});

test('an operator gets the plan as Terraform and as Strimzi', async ({ page }, testInfo) => {
  await signInAs(page, 'operator');
  await page.goto('/clusters/east/quotas');
  await page.getByRole('link', { name: 'Plan', exact: true }).click();
  const code = page.getByRole('main').getByRole('figure').filter({ hasText: '# Quota plan for' });
  await page.getByRole('link', { name: 'Terraform' }).click(SOON);
  await expect(code).toContainText(/resource "kafka_quota".*pay-checkout/s);
  await expect(code).toContainText('xsearchx-indexer');
  await page.goto('/clusters/west/quotas/plan');
  await page.getByRole('link', { name: 'Strimzi' }).click();
  await expect(code).toContainText(/kind: KafkaUser.*name: "pay-billing".*producerByteRate/s);
  await page.screenshot({ path: testInfo.outputPath('plan.png'), fullPage: true });
});

test('an operator reads one review for both clusters', async ({ page }, testInfo) => {
  await signInAs(page, 'operator');
  await page
    .getByRole('link', { name: /Capacity/ })
    .first()
    .click();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText(
    'Capacity review of all clusters',
  );
  for (const name of ['east', 'west']) {
    await expect(
      page.getByRole('main').getByRole('link', { name, exact: true }).first(),
    ).toBeVisible();
  }
  await page.screenshot({ path: testInfo.outputPath('review.png'), fullPage: true });
  const review = await (await page.request.get('/api/v1/capacity?format=markdown')).text();
  expect(review).toMatch(/east.*west|west.*east/s);
});

test('a member nowhere finds the other team’s name', async ({ page }) => {
  await signInAs(page, 'payer');
  await open(page, '/clusters');
  await page.keyboard.press('Control+k');
  await page.getByRole('dialog').getByRole('combobox').fill('ch');
  await expect(page.getByRole('dialog')).toContainText('pay-checkout');
  await expect(page.getByRole('dialog')).not.toContainText(OTHERS);

  // Every link is followed, exports too, once for each path and set of names.
  const queue = new Map([['/clusters', '/clusters']]);
  for (const address of queue.values()) {
    const text = await (await page.request.get(address)).text();
    expect(
      text.match(RegExp(`.{0,80}(${OTHERS.source}).{0,40}`, 'i'))?.[0],
      address,
    ).toBeUndefined();
    for (const [, href = ''] of text.matchAll(/<a [^>]*href="(\/[^"#]*)/g)) {
      const link = href.replaceAll('&amp;', '&');
      const key = link.replace(/[?&](from|to|at|[\w.]*(sort|page))=[^&]*/g, '');
      if (!queue.has(key)) queue.set(key, link);
    }
  }
  expect([...queue.keys()]).toEqual(
    expect.arrayContaining([
      '/clusters/west/isr',
      '/clusters/east/topics/pay-events',
      expect.stringContaining('format=csv'),
    ]),
  );
});
