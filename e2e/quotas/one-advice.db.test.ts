import { afterAll, beforeAll, expect, test } from 'vitest';
import { recordingPath } from '@/e2e/scenarios/scenario';
import { explainClient } from '@/lib/analysis/quotas/explain-client';
import { entityOfTags } from '@/lib/analysis/quotas/precedence';
import { MIB, quota } from '@/lib/analysis/quotas/testing/quota-builders';
import { loadRecording, replayRecording } from '@/lib/collector/recording';
import { admin, pollAt, reading, scrape } from '@/lib/collector/testing/polls';
import { QUOTA_KEYS } from '@/lib/model/quota';
import { loadGroupLag } from '@/lib/queries/group-lag';
import { requireQuotaFacts } from '@/lib/queries/quota-facts';
import { loadFit } from '@/lib/queries/quota-fit';
import { loadWhatIf } from '@/lib/queries/quota-what-if';
import { loadReview } from '@/lib/queries/review';
import { asTeam, operator } from '@/lib/queries/scope';
import { loadVerdict } from '@/lib/queries/verdict';
import { DIAGNOSIS, newCluster } from '@/lib/store/testing/both-databases';
import { emptyPlace, openAt } from '@/lib/store/testing/places';
import { inPlainText } from '@/lib/text/plain-text';

let place, database;
beforeAll(async () => {
  place = await emptyPlace('embedded');
  database = await openAt(place.location);
});
afterAll(async () => {
  await database?.close();
  await place?.remove();
});

async function stored(recording, quotaTool) {
  const { store, writer } = database;
  const id = await newCluster(database, { ...DIAGNOSIS, quotaTool });
  const batches = replayRecording(recording, DIAGNOSIS);
  for (const batch of batches) await writer.writePoll(id, batch);
  const cluster = (await store.clusters()).find((each) => each.id === id);
  const range = { from: batches[0].at, to: batches.at(-1).at };
  return { ...operator(store), cluster, range };
}

/** What each of the four views advises for the client that these polls show throttled. */
async function adviceOn(recording, quotaTool) {
  const scope = await stored(recording, quotaTool);
  const { range } = scope;
  const { findings } = await loadVerdict(scope);
  const { quotaType, subject, advice } = findings.find(({ kind }) => kind === 'client-throttled');
  const tags = { user: subject.user ?? null, clientId: subject.clientId ?? null };
  const key = QUOTA_KEYS[quotaType];
  const facts = await requireQuotaFacts(scope);
  const whatIf = await loadWhatIf(scope, facts, {
    entity: entityOfTags(tags),
    key,
    value: null,
    burstBytes: null,
  });
  const page = explainClient(tags, facts, true).find((kind) => kind.key === key);
  const review = await loadReview(scope, { to: range.to, zone: 'UTC' });
  const isOwn = (one) => one.quotaType === quotaType && one.clientId === tags.clientId;
  return inPlainText({
    triage: advice,
    whatIf: { ...whatIf.recommendation, ...whatIf.limit.plan.commands },
    page: { ...page.recommendation, ...page.proposal.commands },
    review: review.pressedClients.find(isOwn).proposal,
    reviewAdvice: review.actions.find(({ kind }) => kind === 'quota').advice[0],
  });
}

function expectAgreement({ triage, whatIf, page, review, reviewAdvice }) {
  const { command, undo, ...recommendation } = whatIf;
  expect(page).toEqual(whatIf);
  expect(review).toEqual(recommendation);
  expect(reviewAdvice).toMatchObject({ command, undo });
  expect(command).toMatch(new RegExp(`=${recommendation.value}$`));
  expect(triage).toContainEqual({ text: expect.stringContaining(whatIf.reason), command, undo });
}

test.each(
  ['produce', 'fetch', 'request']
    .flatMap((type) => [`${type}-quota-mild`, `${type}-quota-strong`])
    .concat('oversized-batch-strong'),
)('every view proposes the same limit on the recording %s', async (name) => {
  const advice = await adviceOn(await loadRecording(recordingPath(name)));
  expect(advice.whatIf.basis).toBe('trial');
  expectAgreement(advice);
});

test.each([
  ['follower-quota-strong', 'quota', 'on broker 2, the follower that it fetches from'],
  ['oversized-batch-strong', 'quota', 'through is 95,000 B/s'],
  ['rebalancing-strong', 'rebalancing', 'max.poll.interval.ms'],
])('the group’s page tells a quota from other causes on %s', async (groupId, kind, said) => {
  const scope = await stored(await loadRecording(recordingPath(groupId)));
  expect(inPlainText(await loadGroupLag(scope, { groupId }))).toMatchObject([
    { cause: { kind, summary: expect.stringContaining(said) } },
  ]);
});

/** Each stage is six polls of a limit, and of the share of it that "app" uses on brokers 1 to 3. */
function staged(...stages: [limit: number, shares: number[]][]) {
  const polls = stages
    .flatMap((stage) => Array(6).fill(stage))
    .map(([limit, shares], index) => {
      const tags = { clientId: 'app' };
      const readingsOf = (share) => [
        reading('produceByteRate', share * limit, tags),
        reading('produceThrottleTime', share >= 1 ? 300 + index : null, tags),
      ];
      return pollAt(index * 10, {
        admin: admin({ quotas: [quota(tags, limit)] }),
        scrapes: shares.map((share, broker) => scrape(readingsOf(share), {}, broker + 1)),
      });
    });
  return { polls };
}

test('a tiny limit on one hot broker: spread the load, or try the smallest limit worth setting', async () => {
  const advice = await adviceOn(staged([2500, [0.05, 1, 0.05]]));
  expect(advice.whatIf).toMatchObject({
    value: MIB,
    reason: expect.stringMatching(/^Spread the load first.*only on broker 2/),
  });
  expectAgreement(advice);
});

test('throttled again after a raise: the new limit is the one to double', async () => {
  const advice = await adviceOn(staged([2 * MIB, [1, 1, 1]], [4 * MIB, [1, 1, 1]]));
  expect(advice.whatIf.value).toBe(8 * MIB);
  expectAgreement(advice);
});

test('a raise that ended it is kept, and its undo restores the limit before it', async () => {
  const { triage, whatIf, page, review } = await adviceOn(
    staged([30_000, [1, 1, 1]], [MIB, [0.1, 0.1, 0.1]]),
  );
  expect(triage.filter(({ command }) => command)).toEqual([]);
  expect(whatIf).toMatchObject({
    value: MIB,
    reason: expect.stringContaining('at 29.3 KiB/s'),
    undo: expect.stringMatching(/=30000$/),
  });
  expect(page).toEqual(whatIf);
  expect(whatIf).toMatchObject(review);
});

test('with a quota tool, every view gives the same resource, also to the client’s team', async () => {
  const recording = staged([2 * MIB, [1, 1, 1]]);
  const { triage, whatIf, page, reviewAdvice } = await adviceOn(recording, 'terraform');
  expect(whatIf.command).toMatch(/^resource "kafka_quota".*"producer_byte_rate" = 4194304/s);
  const teams = [{ name: 'a', clients: ['app'], users: [], topics: [], consumerGroups: [] }];
  const own = await loadVerdict(asTeam({ ...(await stored(recording, 'terraform')), teams }, 'a'));
  const { advice } = own.findings.find(({ kind }) => kind === 'client-throttled');
  for (const view of [
    triage.find((one) => one.command),
    advice.find((one) => one.command),
    page,
    reviewAdvice,
  ])
    expect(view).toMatchObject({ command: whatIf.command, undo: whatIf.undo });
});

test('a fit is held against the peak of the range asked for, and says how short that is', async () => {
  const scope = await stored(await loadRecording(recordingPath('produce-quota-mild')));
  const fitIn = (range) => loadFit({ ...scope, range }, { bytesIn: '1000' }).then(inPlainText);
  const { from, to } = scope.range;
  const [whole, late] = await Promise.all([fitIn({ from, to }), fitIn({ from: to - 6000, to })]);
  expect(whole).toMatchObject({
    fits: true,
    summary: expect.stringMatching(/of the 3\d s measured/),
  });
  expect(late.measuredSeconds).toBe(6);
  expect(late.peak.range.from).toBeGreaterThanOrEqual(to - 6000);
  expect((await fitIn({ from: from - 90_000, to: from - 60_000 })).fits).toBeNull();
});
