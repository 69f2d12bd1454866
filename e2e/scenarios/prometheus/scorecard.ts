import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { OUR_RULES } from '@/e2e/lab/options';
import { makeScratchDir } from '@/e2e/lab/scratch-dir';
import { cheapConfluentRules } from '../confluent-rules';
import { writeScorecard } from '../scorecard-table';
import { compareRound } from './compare';
import { comparisonTable } from './comparison-table';
import { SCRAPED_ROUNDS, type ScrapedRound } from './rounds';
import { scrapeRound } from './scrape-round';
import { recordScraped } from './scraped-recording';
import { SCRAPERS } from './scrapers';

const { values: flags, positionals: names } = parseArgs({
  allowPositionals: true,
  options: { replay: { type: 'boolean' }, 'confluent-rules': { type: 'string' } },
});

async function record(round: ScrapedRound, confluentFile?: string): Promise<void> {
  if (round.dialect === 'confluent' && !confluentFile) {
    console.log(
      `Round ${round.name} needs --confluent-rules FILE, and is scored from its recordings.`,
    );
    return;
  }
  const dir = await makeScratchDir();
  try {
    let rulesFile = OUR_RULES;
    if (round.dialect === 'confluent' && confluentFile) {
      rulesFile = join(dir, 'confluent.yml');
      await writeFile(rulesFile, await cheapConfluentRules(confluentFile));
    }
    await scrapeRound(round, rulesFile, dir);
    for (const scraper of SCRAPERS) await recordScraped(round, scraper, dir);
  } finally {
    await rm(dir, { recursive: true, force: true });
  }
}

const known = SCRAPED_ROUNDS.map(({ name }) => name);
const stranger = names.find((name) => !known.includes(name));
if (stranger !== undefined) {
  console.error(`There is no round "${stranger}". There are: ${known.join(', ')}.`);
  process.exit(2);
}

const comparisons = [];
for (const round of SCRAPED_ROUNDS) {
  const isChosen = names.length === 0 || names.includes(round.name);
  if (isChosen && !flags.replay) await record(round, flags['confluent-rules']);
  for (const scraper of SCRAPERS) comparisons.push(...(await compareRound(round, scraper)));
}
const table = await comparisonTable(comparisons);
await writeScorecard(table, 'prometheus results');
console.log(table);
process.exitCode = comparisons.some(({ result }) => result === 'missed') ? 1 : 0;
