import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Lab, startLab } from '@/e2e/lab/lab';
import { waitFor } from '@/e2e/lab/wait';
import { primeExporters } from '../recorder';
import { startTraffic, TOPIC } from '../run-round';
import type { Scenario } from '../scenario';
import type { ScrapedRound } from './rounds';
import { SCRAPERS, startScraper } from './scrapers';

const CALM_BETWEEN_MS = 12_000;

/** When a scenario ran, in epoch milliseconds. */
export interface Played {
  name: string;
  startedAt: number;
  showedAt: number;
  endedAt: number;
}

const timesFile = (dir: string) => join(dir, 'times.json');

export const readPlayed = async (dir: string) =>
  JSON.parse(await readFile(timesFile(dir), 'utf8')) as Played[];

async function play(lab: Lab, { name, traffic, start, holdSeconds }: Scenario): Promise<Played> {
  await startTraffic(lab, traffic);
  const startedAt = Date.now();
  const fault = await start?.(lab);
  if (fault) await waitFor(`${name} to show`, fault.showing, { everyMs: 500, timeoutMs: 30_000 });
  const showedAt = Date.now();
  await sleep(holdSeconds * 1000);
  const endedAt = Date.now();
  await lab.clients.stopAll();
  await fault?.stop();
  await lab.admin.settle();
  return { name, startedAt, showedAt, endedAt };
}

/** Plays a round while only the scrapers watch. Their data and the times are left in `dir`. */
export async function scrapeRound(round: ScrapedRound, rulesFile: string, dir: string) {
  const lab = await startLab({ ...round.lab, rulesFile, controllerMetrics: true });
  const scrapers = [];
  try {
    await primeExporters(lab);
    for (const scraper of SCRAPERS) scrapers.push(await startScraper(scraper, dir, lab));
    await lab.admin.setGenerousDefaultQuotas();
    await lab.admin.createTopic(TOPIC, { partitions: 3 });
    const played: Played[] = [];
    for (const scenario of round.scenarios) {
      if (played.length > 0 && scenario.expected.cause) await sleep(CALM_BETWEEN_MS);
      console.log(`Playing ${scenario.name}`);
      played.push(await play(lab, scenario));
      await writeFile(timesFile(dir), JSON.stringify(played, null, 2));
    }
  } finally {
    await Promise.all(scrapers.map(({ stop }) => stop()));
    await lab.stop();
  }
}
