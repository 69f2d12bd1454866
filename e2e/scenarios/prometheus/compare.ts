import { answerFromPolls } from '@/lib/collector/unstored/answer-from-polls';
import { DEFAULT_LIMITS } from '@/lib/model/cluster-settings';
import { HOUR_MS, MINUTE_MS } from '@/lib/model/time-range';
import type { Scenario } from '../scenario';
import { settingsOf } from '../score';
import { isQuiet, withoutAdvisories, type Answer } from '../score-answers';
import type { ScrapedRound } from './rounds';
import { loadScraped } from './scraped-recording';
import type { Scraper } from './scrapers';

/** A fault is too short for an interval unless it holds a whole one, wherever the scrapes fall. */
const INTERVALS_NEEDED = 2;

export interface Comparison {
  round: ScrapedRound;
  scenario: Scenario;
  scraper: Scraper;
  answer: Answer;
  /** `same` is the same verdict and broker. */
  result: 'same' | 'too short' | 'quiet' | 'missed';
}

function resultOf(answer: Answer, { expected, holdSeconds }: Scenario, { seconds }: Scraper) {
  if (!expected.cause) return isQuiet(answer) ? 'quiet' : 'missed';
  const broker = answer.findings[0]?.subject.broker;
  if (answer.verdict === expected.verdict && broker === expected.cause.broker) return 'same';
  const isTooShort = holdSeconds < INTERVALS_NEEDED * seconds;
  return isTooShort && answer.verdict === 'unknown' ? 'too short' : 'missed';
}

/** Asks about the last minute of each scenario, as `triage --prometheus` does, and holds that against direct polling. */
export async function compareRound(round: ScrapedRound, scraper: Scraper): Promise<Comparison[]> {
  const { meta, polls } = await loadScraped(round, scraper);
  const settings = { name: round.name, diagnosis: settingsOf({}), limits: DEFAULT_LIMITS };
  return Promise.all(
    round.scenarios.map(async (scenario) => {
      const played = meta.find(({ name }) => name === scenario.name);
      if (!played) throw new Error(`The recording of ${round.name} lacks ${scenario.name}.`);
      const { showedAt, endedAt: to } = played;
      const range = { from: Math.max(showedAt, to - MINUTE_MS), to };
      const given = await answerFromPolls(settings, polls, {
        range,
        question: {},
        now: to + HOUR_MS,
      });
      const answer = withoutAdvisories({ ...given, at: to }, scenario.expected);
      return { round, scenario, scraper, answer, result: resultOf(answer, scenario, scraper) };
    }),
  );
}
