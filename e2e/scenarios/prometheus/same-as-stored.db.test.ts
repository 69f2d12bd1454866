import { expect, it } from 'vitest';
import { triageReply } from '@/lib/answer/reply-schemas';
import { createPipeline } from '@/lib/collector/pipeline';
import { answerFromPolls } from '@/lib/collector/unstored/answer-from-polls';
import { DEFAULT_LIMITS } from '@/lib/model/cluster-settings';
import { HOUR_MS } from '@/lib/model/time-range';
import { operator } from '@/lib/queries/scope';
import { loadTriage } from '@/lib/queries/triage';
import { describeOnBothDatabases, DIAGNOSIS, newCluster } from '@/lib/store/testing/both-databases';
import { SCRAPED_ROUNDS } from './rounds';
import { loadScraped } from './scraped-recording';
import { SCRAPERS } from './scrapers';

const QUESTIONS = [
  {},
  { client: 'checkout' },
  { client: 'log-shipper' },
  { client: 'chekout' },
  { topic: 'orders' },
];

describeOnBothDatabases('an answer with nothing stored', (database) => {
  it('is the one that a server gives from the same scrapes', async () => {
    const { store, writer } = database();
    const { polls, meta } = await loadScraped(SCRAPED_ROUNDS[0]!, SCRAPERS[1]);
    const id = await newCluster(database());
    const cluster = (await store.clusters()).find((each) => each.id === id)!;
    const settings = { name: cluster.name, diagnosis: DIAGNOSIS, limits: DEFAULT_LIMITS };
    const pipeline = createPipeline(DIAGNOSIS, DEFAULT_LIMITS, null, cluster.name);
    for (const poll of polls) await writer.writePoll(id, pipeline.process(poll));

    const now = polls.at(-1)!.scheduledAt + HOUR_MS;
    const ranges = meta.slice(2).map(({ showedAt, endedAt }) => ({ from: showedAt, to: endedAt }));
    const verdicts = new Set<string>();
    for (const range of ranges) {
      for (const question of QUESTIONS) {
        const stored = await loadTriage({ ...operator(store), cluster, range, now }, question);
        const unstored = await answerFromPolls(settings, polls, { range, question, now });
        expect(triageReply.parse({ ...range, ...unstored })).toEqual(
          triageReply.parse({ ...range, ...stored }),
        );
        verdicts.add(stored.verdict);
      }
    }
    expect([...verdicts].sort()).toEqual(['healthy', 'slow', 'throttled', 'unknown']);
  });
});
