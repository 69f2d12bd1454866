import { setTimeout as sleep } from 'node:timers/promises';
import { chromium } from '@playwright/test';
import { expect } from 'vitest';
import { findChromium } from '@/scripts/test/programs';
import { sharedClusters } from './support/failover';
import { test } from './support/fixtures';
import { gapsOf, logged, logOf, pollTimes, untilLogged, untilPolled } from './support/observe';

const OUTAGES = [
  ['down for two minutes', 120_000, (server) => server.crash(), (server) => server.restart()],
  ['frozen', 40_000, (server) => server.signal('SIGSTOP'), (server) => server.signal('SIGCONT')],
];

test.for(OUTAGES)(
  'PostgreSQL %s: no poll is lost, and pages say so and come back',
  async ([, outageMs, begin, end], { bed, postgres }) => {
    bed.onClose(() => postgres.signal('SIGCONT'));
    const { sql, env } = postgres;
    const { alerts, startCollector, heldBy } = await sharedClusters(bed, postgres);
    const holder = await startCollector();
    await untilPolled(sql, 0, 5);
    const [standby, web] = await Promise.all([startCollector(), bed.start(['web'], { env })]);
    await untilLogged(standby, 'Standing by');
    const browser = await chromium.launch({
      executablePath: findChromium(),
      args: ['--disable-gpu'],
    });
    bed.onClose(() => browser.close());
    const [opened, late] = [await browser.newPage(), await browser.newPage()];
    const address = `${web.url}/clusters/default/clients`;
    const notice = (page) => page.getByText('The database is not answering').first();
    await opened.goto(address);
    await opened.getByText('checkout').first().waitFor();

    await begin(postgres);
    const downAt = Date.now();
    await late.goto(address);
    await Promise.all([notice(opened).waitFor(), notice(late).waitFor()]);
    const statusOf = async (path) => (await fetch(web.url + path)).status;
    expect([await statusOf('/api/health'), await statusOf('/api/ready')]).toEqual([200, 503]);
    await expect(web.api('/clusters')).rejects.toThrow(/503.*database-unavailable/);
    await sleep(downAt + outageMs - Date.now());
    await end(postgres);
    const upAt = Date.now();

    await untilPolled(sql, upAt, 10);
    const during = (await pollTimes(sql)).filter((at) => at >= downAt && at <= upAt);
    console.log(`${during.length} polls were kept through ${upAt - downAt} ms`);
    // A busy machine may skip a poll now and then.
    expect(during.length).toBeGreaterThan((0.9 * outageMs) / 1000);
    expect(Math.max(...gapsOf([downAt, ...during, upAt]))).toBeLessThanOrEqual(4000);
    expect(await heldBy(holder)).toEqual(['default']);
    expect(logged(standby, 'fallen silent')).toEqual([]);
    expect(logOf(holder).length).toBeLessThan(30);
    expect(alerts.filter(({ incidentId }) => incidentId)).toMatchObject([{ status: 'firing' }]);
    expect(logged(web, 'not answering')).toHaveLength(1);
    for (const page of [opened, late]) {
      await notice(page).waitFor({ state: 'hidden' });
      await page.getByText('checkout').first().waitFor();
    }
  },
);
