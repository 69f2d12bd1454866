import { join, resolve } from 'node:path';
import { chromium, type Browser } from '@playwright/test';
import { mapValues } from 'es-toolkit';
import { Brakelight, ROOT } from '@/e2e/process/support/brakelight';
import { median } from '@/lib/analysis/statistics';
import { MINUTE_MS } from '@/lib/model/time-range';
import { findChromium } from '@/scripts/test/programs';
import { visit, type Visit } from '../browser/visit';
import { INTERVAL_MS, REFERENCE_BROKERS as brokers } from '../fleet/shape';
import { PAGES, timed } from '../history/requests';
import { fastClock, pollsStored } from '../support/bed';
import { atMost, figureOf, type Part, type Row } from '../support/rows';

const RANGE_S = 15 * 60;
const VISITS = 3;
/** Chromium reports no shorter task. */
const LONG_TASK_MS = 50;

const MEASURES: Record<keyof Visit, { name: string; unit: string; isHalved?: true }> = {
  verdictMs: { name: 'verdict', unit: 'ms', isHalved: true },
  drawnMs: { name: 'drawn charts', unit: 'ms', isHalved: true },
  loadTaskMs: { name: 'longest task on load', unit: 'ms' },
  refreshTaskMs: { name: 'longest task on refresh', unit: 'ms' },
  scriptKb: { name: 'script', unit: 'kB', isHalved: true },
  documentKb: { name: 'document', unit: 'kB' },
};
const KEYS = Object.keys(MEASURES) as (keyof Visit)[];

/** The median of each measure, by page. */
async function visitPages(chrome: Browser, web: Brakelight): Promise<Map<string, Visit>> {
  const { incidents } = await web.api<{ incidents: { id: string; closedAt: string | null }[] }>(
    '/clusters/default/incidents?',
  );
  const incident = incidents.find(({ closedAt }) => closedAt !== null);
  if (!incident) throw new Error('The follower that fell behind made no incident.');
  const paths = {
    triage: '',
    brokers: '/brokers',
    clients: '/clients',
    'a broker': '/brokers/1',
    'an incident': `/incidents/${incident.id}`,
    ISR: '/isr',
  };
  const medians = new Map<string, Visit>();
  for (const [name, path] of Object.entries(paths)) {
    // No visit has the range of another, so none is given an answer that was kept.
    const url = (turn: number) =>
      web.url +
      PAGES +
      path +
      (path === paths['an incident'] ? '' : `?from=now-${RANGE_S - turn}s`);
    await timed(url(VISITS));
    const visits: Visit[] = [];
    for (let turn = 0; turn < VISITS; turn++) visits.push(await visit(chrome, url(turn)));
    medians.set(
      name,
      mapValues(MEASURES, (_, key) => median(visits.map((each) => each[key])) ?? NaN),
    );
  }
  return medians;
}

const figure = (key: keyof Visit, value: number) =>
  value === 0 ? `under ${LONG_TASK_MS} ms` : figureOf(value, MEASURES[key].unit);

function rowsOf(pages: Map<string, Visit>, earlier?: Map<string, Visit>): Row[] {
  const worst = (of: Map<string, Visit>, key: keyof Visit) =>
    Math.max(...[...of.values()].map((each) => each[key]));
  return KEYS.flatMap((key) => {
    const { name, isHalved } = MEASURES[key];
    const rows: Row[] = [...pages].map(([page, figures]) => {
      const before = earlier?.get(page)?.[key];
      return {
        what: `Browser, ${name}: ${page}`,
        figure:
          figure(key, figures[key]) + (before === undefined ? '' : `, was ${figure(key, before)}`),
      };
    });
    if (!earlier || !isHalved) return rows;
    const ratio = worst(pages, key) / worst(earlier, key);
    return [
      ...rows,
      atMost(`Browser, ${name}: worst page against the baseline's`, ratio, 0.5, '×'),
    ];
  });
}

/** Pages of 30 brokers in Chromium. A `baseline` is another built checkout, shown the same data. */
export const browser: Part = async (bed, { speed = 15, baseline }) => {
  const postgres = await bed.postgres();
  const { location } = postgres;
  // The polls end ahead of the real clock, so a live page's present stays at the last of them.
  const clock = fastClock(speed, Date.now());
  const lagging = { from: clock.start + 6 * MINUTE_MS, to: clock.start + 9 * MINUTE_MS };
  const fleet = await bed.fleet({ brokers, lagging }, clock);
  const collector = await bed.brakelight('collect', location, fleet);
  await pollsStored(postgres, (RANGE_S * 1000) / INTERVAL_MS);
  await collector.stop();
  fleet.stop();

  const chrome = await chromium.launch({
    executablePath: findChromium(),
    args: ['--disable-gpu', '--disable-quic'],
  });
  bed.onClose(() => chrome.close());
  async function measure(checkout: string) {
    const web = new Brakelight(['web'], {
      program: [process.execPath, join(checkout, 'bin', 'brakelight.js')],
      env: 'url' in location ? { DATABASE_URL: location.url } : {},
    });
    bed.onClose(() => web.stop());
    const pages = await visitPages(chrome, await web.ready());
    await web.stop();
    return pages;
  }
  return rowsOf(await measure(ROOT), baseline ? await measure(resolve(baseline)) : undefined);
};
