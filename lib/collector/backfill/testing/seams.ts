import { findingsOf, incidentsOf, storedRangeOf } from '@/lib/diagnosis/testing/from-batches';
import { createStretchRecorder } from '@/lib/diagnosis/past/judged-stretch';
import { stitch } from '@/lib/diagnosis/past/stitch';
import type { Neighbours, Stretch } from '@/lib/model/backfill';
import { DEFAULT_LIMITS } from '@/lib/model/cluster-settings';
import type { DiagnosisMemory, PollBatch } from '@/lib/model/poll-batch';
import type { RawPoll } from '@/lib/model/raw-poll';
import { DIAGNOSIS } from '@/lib/store/testing/both-databases';
import { emptyCluster } from '../../cluster/cluster-tracker';
import { createPipeline } from '../../pipeline';

export const metricsAlone = (polls: RawPoll[]): RawPoll[] =>
  polls.map((poll) => ({ ...poll, admin: null, adminPending: false, slowAdmin: null }));

const replaced = <T>(old: T[], added: T[], gone: unknown[], keyOf: (item: T) => unknown) => [
  ...old.filter((item) => ![...gone, ...added.map(keyOf)].includes(keyOf(item))),
  ...added,
];

/** A cluster's judgements in memory, made by live runs and by backfills of the same polls. */
export function history(polls: RawPoll[]) {
  let stored: Neighbours = { findings: [], incidents: [], coverage: [], lastPollAt: 0 };
  let live = createPipeline(DIAGNOSIS, DEFAULT_LIMITS, null);
  let isCold = true;
  const between = ({ from, to }: Stretch) =>
    polls.filter(({ scheduledAt }) => scheduledAt >= from && scheduledAt < to);

  function memory(): DiagnosisMemory {
    const openIncidents = stored.incidents.filter(({ closedAt }) => closedAt === null);
    const findings = stored.findings.filter(
      ({ until, incidentId }) =>
        until === null || openIncidents.some(({ id }) => id === incidentId),
    );
    const coverage = stored.coverage.toSorted((a, b) => a.since - b.since).at(-1) ?? null;
    return structuredClone({ findings, openIncidents, coverage, isrEvents: [], signals: [] });
  }

  function store(batch: PollBatch) {
    const earlier = {
      judgement: { ...batch.judgement, ...stored, coverage: batch.judgement.coverage },
    };
    const both = [{ ...batch, ...earlier }, batch];
    const { coverage } = storedRangeOf([batch], { from: 0, to: batch.at });
    stored = structuredClone({
      findings: findingsOf(both),
      incidents: incidentsOf(both),
      coverage: replaced(stored.coverage, coverage, [], ({ since }) => since),
      lastPollAt: batch.at,
    });
  }

  const cluster = {
    stored: () => stored,
    poll(range: Stretch) {
      const warm = metricsAlone(between({ from: stored.lastPollAt, to: range.from })).slice(-8);
      if (isCold) for (const poll of warm) live.warmUp(poll);
      isCold = false;
      for (const poll of between(range)) store(live.process(poll));
      return cluster;
    },
    restart() {
      isCold = true;
      const remembered = { lastPollAt: stored.lastPollAt, cluster: emptyCluster(), pages: [] };
      live = createPipeline(DIAGNOSIS, DEFAULT_LIMITS, { ...remembered, diagnosis: memory() });
      return cluster;
    },
    /** With all earlier polls as its lead-in, and `leadOutMs` after it. */
    backfill(stretch: Stretch, leadOutMs = 60_000) {
      const pipeline = createPipeline(DIAGNOSIS, DEFAULT_LIMITS, null);
      const recorder = createStretchRecorder(stretch);
      const to = Math.min(stretch.to + leadOutMs, stored.lastPollAt + 1);
      for (const poll of metricsAlone(between({ from: 0, to }))) {
        const { at, judgement } = pipeline.process(poll);
        recorder.add(at, judgement, true);
      }
      const made = stitch(recorder.result(), stored, DIAGNOSIS.thresholds);
      const byId = ({ id }: { id: string }) => id;
      stored = structuredClone({
        ...stored,
        findings: replaced(stored.findings, made.findings, made.goneFindings, byId),
        incidents: replaced(stored.incidents, made.incidents, made.goneIncidents, byId),
        coverage: replaced(stored.coverage, made.coverage, made.goneCoverage, (run) => run.since),
      });
      live.adopt(memory());
      return cluster;
    },
  };
  return cluster;
}

/** What a reader is told of each trouble, without the ids. */
export function story({ findings, incidents }: Pick<Neighbours, 'findings' | 'incidents'>) {
  const rootOf = (id: string | null) => id && (incidents.find((one) => one.id === id)?.key ?? id);
  const keyOf = (id: string | null) => id && (findings.find((one) => one.id === id)?.key ?? id);
  return {
    findings: findings
      .toSorted((a, b) => a.since - b.since || a.key.localeCompare(b.key))
      .map(({ key, since, until, endSeen, severity, spells, incidentId, causeId }) => ({
        ...{ key, since, until, endSeen, severity },
        startSeen: spells[0]?.startSeen,
        wasOutOfSight: spells.some(({ end }) => end === 'unseen'),
        incident: rootOf(incidentId),
        cause: keyOf(causeId),
      })),
    incidents: incidents
      .toSorted((a, b) => a.openedAt - b.openedAt || a.key.localeCompare(b.key))
      .map(({ key, openedAt, lastHeldAt, unseenMs, endSeen, severity }) => ({
        ...{ key, openedAt, lastHeldAt, unseenMs, endSeen, severity },
      })),
  };
}
