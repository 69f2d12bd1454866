import { describe, expect, it } from 'vitest';
import { isAdvisory } from '@/lib/causes/causes';
import { replayRecording } from '@/lib/collector/recording';
import { findingsOf, triageOfBatches } from '@/lib/diagnosis/testing/from-batches';
import { plainText } from '@/lib/text/plain-text';
import { SCENARIOS } from '../rounds/all';
import { loadScenario, settingsOf } from '../score';
import { compareRound } from './compare';
import { SCRAPED_ROUNDS } from './rounds';
import { loadScraped } from './scraped-recording';
import { SCRAPERS } from './scrapers';

describe.each(SCRAPED_ROUNDS)('round $name, as it was scraped', (round) => {
  it.each(SCRAPERS)('reads from $name as by direct polling, or is too short', async (scraper) => {
    const missed = (await compareRound(round, scraper)).filter(({ result }) => result === 'missed');
    expect(missed.map(({ scenario }) => scenario.name)).toEqual([]);
  });
});

it.each(SCRAPERS.filter(({ seconds }) => seconds < 60))(
  'slow replication that was over before the broker was killed is not put down to it, from $name',
  async (scraper) => {
    const outage = SCRAPED_ROUNDS.find(({ name }) => name === 'outage')!;
    const findings = findingsOf(
      replayRecording(await loadScraped(outage, scraper), settingsOf({})),
    );
    const [slow, down, short] = ['slow-replication', 'broker-down', 'under-replicated'].map(
      (kind) => findings.find((one) => one.kind === kind)!,
    );
    expect([slow.causeId, short.causeId]).toEqual([null, down.id]);
    expect(slow.incidentId).not.toBe(down.incidentId);
  },
);

/** A scenario of the scorecard without the admin API, from every so-manyth poll. */
async function fromMetrics(name: string, step: number) {
  const scenario = SCENARIOS.find((one) => one.name === name)!;
  const recording = await loadScenario(scenario);
  const polls = recording.polls
    .filter((_, index, all) => (all.length - 1 - index) % step === 0)
    .map((poll) => ({
      ...poll,
      admin: null,
      adminPending: false,
      slowAdmin: null,
      intervalMs: step * poll.intervalMs,
    }));
  return { ...scenario, batches: replayRecording({ ...recording, polls }, settingsOf(scenario)) };
}

describe('the scorecard’s recordings, without the admin API', () => {
  it.each([
    'address-full-strong',
    'broker-lost-mild',
    'broker-lost-strong',
    'flapping-mild',
    'stable-shrink-strong',
    'under-min-isr-strong',
  ])('%s has the same verdict, cause and broker', async (name) => {
    const { batches, expected } = await fromMetrics(name, 1);
    const to = batches.at(-1)!.at;
    const { verdict, findings } = triageOfBatches(batches, { range: { from: to - 10_000, to } });
    expect([verdict, findings[0]?.kind, findings[0]?.subject.broker]).toEqual([
      expected.verdict,
      expected.cause?.kind,
      expected.cause?.broker,
    ]);
  });

  it.each(['listener-full-strong', 'broker-full-strong'])(
    '%s, which no metric shows yet, is not ruled out',
    async (name) => {
      const { batches } = await fromMetrics(name, 1);
      const to = batches.at(-1)!.at;
      const { summary, passed } = triageOfBatches(batches, { range: { from: to - 10_000, to } });
      expect(plainText(summary)).toContain('full listener may go unseen');
      expect(passed.map(({ kind }) => kind)).not.toContain('connections-limited');
    },
  );

  it.each(['rolling-restart', 'reassignment-strong', 'within-connection-limits'])(
    '%s stays quiet at 2, 16 and 30 s',
    async (name) => {
      for (const step of [1, 8, 15]) {
        const findings = findingsOf((await fromMetrics(name, step)).batches);
        const loud = findings.filter(
          ({ kind, severity }) => !isAdvisory(kind) && severity !== 'info',
        );
        expect(loud.map(({ key }) => `${key} at ${2 * step} s`)).toEqual([]);
      }
    },
  );
});
