import { readdirSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import AxeBuilder from '@axe-core/playwright';
import { DEMO, demoIncident, open } from './demo-pages';
import { expect, test } from './fixtures';
import { figuresWithoutSource, knownNames, unlinkedNames } from './page-checks';

const STAND_INS = {
  '/clusters/[name]': DEMO,
  'brokers/[id]': 'brokers/1',
  '[topic]': 'page-views',
};
/** What a page needs to be asked in order to show all that it has. */
const QUERIES = {
  [DEMO]: 'client=checkout',
  [`${DEMO}/clients/detail`]: 'client=checkout',
  [`${DEMO}/quotas/resolve`]: 'client=checkout',
  [`${DEMO}/quotas/fit`]: 'bytesIn=5MiB&bytesOut=10MiB',
  [`${DEMO}/quotas/what-if`]: 'client=checkout&limit=2MiB',
};
/** The first only redirects, and the demo has no sign-in. */
const WITHOUT_CONTENT = ['/.', '/sign-in'];

// From the tree, so that a new page is checked by being there.
const PAGES = readdirSync('app', { recursive: true, encoding: 'utf8' })
  .filter((file) => basename(file) === 'page.tsx')
  .map((file) => `/${dirname(file)}`)
  .filter((route) => !WITHOUT_CONTENT.includes(route))
  .map((route) => Object.entries(STAND_INS).reduce((path, [a, b]) => path.replace(a, b), route))
  .concat(`${DEMO}/groups?group=analytics`);

async function violations(axe: AxeBuilder) {
  const found = (await axe.setLegacyMode().analyze()).violations;
  return found
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html.slice(0, 200)}`));
}

let incident, names;

for (const path of PAGES) {
  test(`${path} links names, cites sources, passes axe, and fits a phone`, async ({
    page,
    request,
  }) => {
    const { id, openedAt } = (incident ??= await demoIncident(request, 'isr-flapping'));
    names ??= await knownNames(request, DEMO);
    // A fixed range that holds the faults: there is more to check, and nothing refreshes meanwhile.
    const range = `from=${Date.parse(openedAt) - 60_000}&to=${Date.parse(openedAt) + 600_000}`;
    const [route, query = QUERIES[route] ?? ''] = path.split('?');
    await open(page, `${route.replace('[id]', id)}?${range}&${query}`);
    await expect(page.getByRole('heading', { level: 1 })).toBeVisible();
    if (path !== '/runbook') {
      expect(await unlinkedNames(page, names)).toEqual([]);
      expect(await figuresWithoutSource(page)).toEqual([]);
    }
    const options = { resultTypes: ['violations' as const] };
    expect(await violations(new AxeBuilder({ page }).options(options))).toEqual([]);

    await page.emulateMedia({ colorScheme: 'dark' });
    await page.setViewportSize({ width: 390, height: 844 });
    const changed = ['color-contrast', 'link-in-text-block', 'scrollable-region-focusable'];
    expect(await violations(new AxeBuilder({ page }).options(options).withRules(changed))).toEqual(
      [],
    );
    await expect.poll(() => page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  });
}
