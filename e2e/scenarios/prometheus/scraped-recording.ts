import { fileURLToPath } from 'node:url';
import { loadRecording, saveRecording } from '@/lib/collector/recording';
import { clusterFromFlags } from '@/lib/config/testing/cluster-from-flags';
import type { RawPoll, Recording } from '@/lib/model/raw-poll';
import { MINUTE_MS } from '@/lib/model/time-range';
import { createPrometheusSource } from '@/lib/prometheus/source';
import type { ScrapedRound } from './rounds';
import { readPlayed, type Played } from './scrape-round';
import { startScraper, type Scraper } from './scrapers';

const pathOf = (round: ScrapedRound, scraper: Scraper) =>
  fileURLToPath(new URL(`recordings/${round.name}-${scraper.name}.json.br`, import.meta.url));

export const loadScraped = (round: ScrapedRound, scraper: Scraper): Promise<Recording<Played[]>> =>
  loadRecording(pathOf(round, scraper));

/** Serves what a scraper stored of a round, and records the polls that Brakelight reads from it, given only its URL. */
export async function recordScraped(round: ScrapedRound, scraper: Scraper, dir: string) {
  const played = await readPlayed(dir);
  const range = {
    from: Math.min(...played.map(({ startedAt }) => startedAt)) - MINUTE_MS,
    to: Math.max(...played.map(({ endedAt }) => endedAt)) + MINUTE_MS,
  };
  const { url, stop } = await startScraper(scraper, dir);
  const source = createPrometheusSource(clusterFromFlags({ prometheus: url }));
  const polls: RawPoll[] = [];
  try {
    const { signal } = new AbortController();
    for await (const poll of source.polls(range, { signal })) polls.push(poll);
  } finally {
    source.close();
    await stop();
  }
  await saveRecording(pathOf(round, scraper), { format: 1, meta: played, polls });
}
