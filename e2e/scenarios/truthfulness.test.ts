import { readdirSync } from 'node:fs';
import { omit, uniq } from 'es-toolkit';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { postMortem } from '@/app/api/v1/clusters/[name]/incidents/[id]/post-mortem';
import { incidentMessage } from '@/lib/alerts/plan/incident-message';
import { viewOf } from '@/lib/alerts/plan/route-view';
import { answerIncident, rangeOfIncident } from '@/lib/answer/incidents/incident-answer';
import { tellIncident } from '@/lib/answer/tell';
import { CAUSES, makesSlow } from '@/lib/causes/causes';
import { loadRecording, replayRecording } from '@/lib/collector/recording';
import { deadAdmin } from '@/lib/collector/testing/polls';
import {
  findingsOf,
  incidentsOf,
  storedRangeOf,
  triageOfBatches,
} from '@/lib/diagnosis/testing/from-batches';
import { failed, succeeded } from '@/lib/model/outcome';
import { markdownText } from '@/lib/text/markdown';
import { SCENARIOS } from './rounds/all';
import { recordingPath, RECORDINGS_DIR } from './scenario';
import { settingsOf } from './score';

const NAMES = readdirSync(RECORDINGS_DIR).map((file) => file.replace('.json.br', ''));
/** Set RUNS for a longer search. */
const runs = (usual) => ({
  seed: 14,
  numRuns: usual * Number(process.env.RUNS ?? 1),
  endOnFailure: true,
});
/** Three polls begin or end a finding, and a scrape may take a poll or two more. */
const SETTLING_POLLS = 6;
/** The demo is as long as ten of the others. */
const MOST_POLLS = 150;

async function recorded(name) {
  const whole = await loadRecording(recordingPath(name));
  const recording = { ...whole, polls: whole.polls.slice(0, MOST_POLLS) };
  const settings = settingsOf(SCENARIOS.find((one) => one.name === name) ?? {});
  const replay = (polls) => replayRecording({ ...recording, polls }, settings);
  return { polls: recording.polls, batches: replay(recording.polls), replay };
}

function questionsOf(batches) {
  const nodes = batches.flatMap((batch) => batch.nodes);
  const clients = uniq(
    nodes.flatMap((node) => node.clients.flatMap(({ clientId }) => clientId ?? [])),
  );
  const topics = uniq(nodes.flatMap((node) => node.topics.map(({ topic }) => topic)));
  const narrowed = [
    ...clients.map((client) => ({ client })),
    ...topics.map((topic) => ({ topic })),
  ];
  return fc.oneof(fc.constant({}), fc.constantFrom({ client: 'never-seen' }, ...narrowed));
}

const withPage = (scrape, change) =>
  scrape.outcome.ok
    ? {
        ...scrape,
        outcome: succeeded({
          ...scrape.outcome.value,
          readings: change(scrape.outcome.value.readings),
        }),
      }
    : scrape;

/** Each gives a poll as it would have been with something out of sight. */
function blindings(polls, cut) {
  const pages = polls
    .slice(0, cut)
    .flatMap(({ scrapes }) => scrapes)
    .filter(({ outcome }) => outcome.ok);
  const nodes = uniq(pages.map(({ nodeId }) => nodeId));
  const metrics = uniq(
    pages.flatMap(({ outcome }) => outcome.value.readings.map(({ metric }) => metric)),
  );
  const ofScrapes = (what, change) =>
    fc.constantFrom('all', ...nodes).map((node) => ({
      what: `${what} on ${node}`,
      blind: (poll) => ({
        ...poll,
        scrapes: poll.scrapes.map((scrape) =>
          node === 'all' || node === scrape.nodeId ? change(scrape) : scrape,
        ),
      }),
    }));
  const without = (what, isGone) =>
    ofScrapes(`no ${what}`, (scrape) =>
      withPage(scrape, (readings) => readings.filter((one) => !isGone(one))),
    );
  const lastPage = ({ nodeId }) =>
    pages.findLast((page) => page.nodeId === nodeId)?.outcome.value.readings ?? [];
  return fc.oneof(
    fc.constant({
      what: 'no admin API',
      blind: (poll) => ({ ...poll, admin: deadAdmin(), adminPending: false, slowAdmin: null }),
    }),
    ofScrapes('no exporter', (scrape) => ({ ...scrape, outcome: failed('refused', 'Refused.') })),
    ofScrapes('a frozen page', (scrape) => withPage(scrape, () => lastPage(scrape))),
    fc
      .integer({ min: 1, max: 9 })
      .chain((tenths) =>
        ofScrapes(`a page cut at ${tenths} tenths`, (scrape) =>
          withPage(scrape, (all) => all.slice(0, (all.length * tenths) / 10)),
        ),
      ),
    without('client lines', ({ tags }) => tags.clientId !== undefined),
    fc
      .constantFrom('Throttle', 'requestTime', 'Idle', 'gc', ...metrics)
      .chain((part) => without(part, ({ metric }) => metric.includes(part))),
  );
}

describe.each(NAMES)('%s', (name) => {
  let loading;
  const load = () => (loading ??= recorded(name));

  it('gives facts that their schemas read back from JSON', async () => {
    for (const { kind, spells } of findingsOf((await load()).batches)) {
      for (const { worst, last } of JSON.parse(JSON.stringify(spells))) {
        for (const { facts } of [worst, last])
          expect(CAUSES[kind].facts.schema.safeParse(facts).error).toBeUndefined();
      }
    }
  });

  it('gives each finding a short figure and action, and the verdict one sentence', async () => {
    const { batches } = await load();
    const { sentence, findings } = triageOfBatches(batches, {
      range: { from: batches[0].at, to: batches.at(-1).at },
    });
    expect(sentence).not.toMatch(/\. [A-Z]/);
    for (const { figure, action } of findings) {
      expect(figure).toMatch(/^.{5,90}$/);
      expect(action).toMatch(/^.{10,130}\.$/);
      expect(figure + action).not.toMatch(/undefined|null|NaN|Infinity/);
    }
  });

  it('answers about the past the same after the rest is replayed', async () => {
    const { batches } = await load();
    const property = fc.property(
      fc.nat(batches.length - 1),
      fc.nat(100),
      fc.nat(100),
      questionsOf(batches),
      (point, end, start, question) => {
        const cut = Math.min(batches.length - 1, Math.max(point, SETTLING_POLLS));
        const [first, settled] = [batches[0].at, batches[Math.max(0, cut - SETTLING_POLLS)].at];
        const to = Math.round(settled - (settled - first) * (end / 100) ** 2);
        const range = { from: Math.round(first + ((to - first) * start) / 100), to };
        // Advice is about what to do now, so it alone may know what came later.
        const ask = (some) => {
          const answer = triageOfBatches(some, { range, question });
          return {
            ...answer,
            findings: answer.findings.map((finding) => omit(finding, ['advice', 'action'])),
          };
        };
        expect(ask(batches)).toEqual(ask(batches.slice(0, cut + 1)));
      },
    );
    fc.assert(property, runs(5));
  });

  it('finds slowness without the admin API only where there was some', async () => {
    const { polls, batches, replay } = await load();
    const isSlow = (some) => findingsOf(some).some(({ kind }) => makesSlow(kind));
    const alone = replay(polls.map((poll) => ({ ...poll, admin: null, slowAdmin: null })));
    expect(isSlow(alone) && !isSlow(batches)).toBe(false);
  });

  it('calls nothing hidden healthy or over, and blames Kafka for no loss of sight', async () => {
    const { polls, batches, replay } = await load();
    const cuts = fc.integer({ min: 3, max: polls.length - 1 });
    const property = fc.property(
      cuts.chain((cut) => blindings(polls, cut).map((blinding) => ({ ...blinding, cut }))),
      ({ cut, blind }) => {
        const blinded = replay(polls.map((poll, index) => (index < cut ? poll : blind(poll))));
        const end = batches.at(-1).at;
        const verdictAt = (some, at) =>
          triageOfBatches(
            some.filter((batch) => batch.at <= at),
            { range: { from: at, to: at } },
          ).verdict;
        const lately = batches.slice(-SETTLING_POLLS).map(({ at }) => verdictAt(batches, at));
        if (lately.every((verdict) => verdict !== 'healthy' && verdict !== 'unknown')) {
          expect(verdictAt(blinded, end)).not.toBe('healthy');
        }

        const truth = findingsOf(batches);
        for (const { key, until, endSeen, incidentId } of findingsOf(blinded)) {
          if (!endSeen || !incidentId || until < batches[cut].at - 1) continue;
          const stillHeld = truth.filter(
            (one) => one.key === key && one.since <= until && one.lastHeldAt > until + 10_000,
          );
          expect(stillHeld).toEqual([]);
        }

        const slowness = (findings) => findings.filter(({ kind }) => makesSlow(kind));
        for (const { key, since, lastHeldAt } of slowness(findingsOf(blinded))) {
          const wasSlow = slowness(truth).some(
            (one) => one.since <= lastHeldAt + 10_000 && one.lastHeldAt >= since - 10_000,
          );
          expect(wasSlow, key).toBe(true);
        }
      },
    );
    fc.assert(property, runs(2));
  });

  it('says the same in the banner, the text for a team, the alert and the post-mortem', async () => {
    const { batches: all } = await load();
    const property = fc.asyncProperty(
      fc.integer({ min: all.length >> 1, max: all.length }),
      async (length) => {
        const batches = all.slice(0, length);
        const now = batches.at(-1).at;
        for (const incident of incidentsOf(batches).slice(-2)) {
          const members = findingsOf(batches).filter(
            ({ incidentId }) => incidentId === incident.id,
          );
          const range = rangeOfIncident(incident, members, now);
          const read = (some) => storedRangeOf(batches, some);
          const banner = triageOfBatches(batches, { range });
          const latest = {
            cluster: 'prod',
            at: now,
            coverage: [],
            teams: [],
            read: async (some) => read(some),
          };
          const alert = await incidentMessage('firing', incident, members, latest, viewOf([]));
          const noCharts = { times: [], stepMs: 1, lines: [] };
          const markdown = postMortem(
            'prod',
            {
              ...tellIncident(incident, now),
              ...answerIncident(incident, read(range)),
              timeline: [],
              harm: { hurt: [], teams: [], caveats: [] },
              unrelatedChanges: 0,
              charts: { brokers: noCharts, clients: noCharts },
            },
            { others: [], earlier: null },
            'http://localhost/',
          );

          expect(alert.verdict).toBe(banner.verdict);
          expect(markdown).toContain(`Verdict: ${banner.verdict}. `);
          for (const caveat of banner.caveats) {
            for (const text of [banner.summary, alert.verdictSummary])
              expect(text).toContain(caveat);
            expect(markdown).toContain(markdownText(caveat));
          }
          const listed = banner.findings.flatMap((one) => [one, ...one.effects]);
          const told = listed.find(({ summary }) => summary === alert.finding.summary);
          expect(told?.evidence).toEqual(alert.finding.evidence);
          expect(told.when ?? alert.finding.when).toBe(alert.finding.when);
          for (const text of [
            told.summary,
            alert.finding.when,
            ...told.evidence.map(({ observed }) => observed),
          ]) {
            expect(markdown).toContain(markdownText(text));
          }

          const { clientId: client, user } = incident.subject;
          if (!client && !user) continue;
          const own = triageOfBatches(batches, { range, question: { client, user } });
          for (const text of [alert.finding.summary, alert.finding.when, ...own.caveats]) {
            if (own.findings.some(({ summary }) => summary === alert.finding.summary))
              expect(own.messageForTeam).toContain(text);
          }
          expect(own.verdict).not.toBe('healthy');
        }
      },
    );
    await fc.assert(property, runs(2));
  });
});
