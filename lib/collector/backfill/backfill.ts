import pLimit from 'p-limit';
import { stitch } from '@/lib/diagnosis/past/stitch';
import { messageOf } from '@/lib/io/error-text';
import { pause } from '@/lib/io/pause';
import {
  LEAD_IN_MS,
  lengthOf,
  unite,
  within,
  without,
  type BackfillState,
  type BegunStretch,
  type Stretch,
} from '@/lib/model/backfill';
import type { ClusterSettings, Retention } from '@/lib/model/cluster-settings';
import { LeaseLostError } from '@/lib/model/lease';
import type { Logger } from '@/lib/model/logger';
import type { RawPoll } from '@/lib/model/raw-poll';
import { MINUTE_MS, SECOND_MS } from '@/lib/model/time-range';
import { PrometheusError, withFixes } from '@/lib/prometheus/prometheus-error';
import { backOffMs } from '@/lib/prometheus/query-queue';
import type { PrometheusSource } from '@/lib/prometheus/source';
import type { PastWriter } from '@/lib/store/past/past-writer';
import { isRecent, nextStretch, unreadOf, withProgress, type Wanted } from './plan';
import { createProgressLog } from './progress-log';
import { readStretch, type ReadStretch } from './read-stretch';

/** After this many failures in a row, a stretch gives up its turn and its memory. */
const MOST_RETRIES = 5;
/** With the waits between them, this many warnings about one stretch take some 8 minutes. */
const MOST_WARNINGS = 60;
/** An incident that ended or began this near a stretch may be one with the stretch's own. */
const NEAR_MS = 15 * MINUTE_MS;

/** One day is read at a time, however many clusters there are. */
const inTurn = pLimit(1);

/** The live side of the cluster's collector. */
export interface Present {
  lastPollAt(): number;
  /** Resolves once no live poll is waiting to be written. */
  idle(): Promise<void>;
  /** Lets no live poll come between, and has the next one go on from what was stored. */
  rewrite(write: () => Promise<void>, addsBaselines: boolean): Promise<void>;
}

export interface BackfillOptions {
  settings: ClusterSettings;
  source: PrometheusSource;
  writer: PastWriter;
  present: Present;
  retention: () => Promise<Retention>;
  logger: Logger;
  signal: AbortSignal;
}

/** Reads from Prometheus whatever the cluster's history lacks. All that it must remember is stored. */
export function createBackfill(options: BackfillOptions) {
  const { settings, source, writer, present, signal } = options;
  const log = createProgressLog(options.logger, settings.name);
  let state: BackfillState;
  let wanted: Wanted;
  let heldFrom: number | null | undefined;
  /** Not stored, so that a restart with another Prometheus asks again. */
  const empty: Stretch[] = [];
  /** Nor are the times whose warnings were not waited out, so a restart reads them again. */
  const warned: Stretch[] = [];
  let warnings = 0;

  /** A warning is waited out like a failure, but not for ever: some servers always warn. */
  function onWarning(time: Stretch, error: PrometheusError) {
    if (++warnings <= MOST_WARNINGS) throw error;
    if (warnings === MOST_WARNINGS + 1)
      options.logger.warn(
        `${error.message} Backfill waits no longer, and reads such times again at the next start.`,
        { cluster: settings.name },
      );
    warned.push(time);
  }

  /** Stores the state after a change, with `write`. */
  async function advance(
    change: Partial<BackfillState>,
    write = writer.save,
    problem: string | null = null,
  ) {
    const changed = { ...state, ...change };
    const unread = unreadOf(changed, wanted);
    const next = withProgress(changed, {
      from: wanted.from,
      unread,
      heldFrom: heldFrom ?? null,
      problem,
    });
    await write(next);
    state = next;
    if (next.progress) log(next.progress);
  }

  const withStretch = (stretch: BegunStretch) => ({
    workedAt: Date.now(),
    begun: [...state.begun.filter(({ from }) => from !== stretch.from), stretch],
  });

  async function survey() {
    const lastPollAt = present.lastPollAt();
    const stored = await writer.load();
    state = stored
      ? // A clock that ran ahead and was put right must not leave the future marked as read.
        { ...stored, read: within(stored.read, { from: 0, to: lastPollAt }) }
      : {
          startedAt: lastPollAt,
          watchedSince: await writer.firstPollAt(),
          workedAt: 0,
          read: [],
          begun: [],
          doneMs: 0,
          progress: null,
        };
    const { pollsMs, fiveMinuteMs, hourlyMs } = await options.retention();
    const from = Math.max(
      Math.min(state.startedAt, lastPollAt) - (settings.prometheus?.backfillMs ?? 0),
      lastPollAt - Math.max(pollsMs, fiveMinuteMs, hourlyMs),
    );
    wanted = { missing: await writer.missingMetrics(from), from, empty, lastPollAt };
  }

  /** Goes on after the last poll if Prometheus fails for a short while. */
  async function* patientPolls({ from, to }: Stretch): AsyncGenerator<RawPoll> {
    for (let [next, failures] = [from, 0]; ; failures++) {
      try {
        const brokers = await writer.brokers();
        for await (const poll of source.polls({ from: next, to }, { signal, brokers, onWarning })) {
          [next, failures] = [poll.scheduledAt + 1, 0];
          yield poll;
        }
        return;
      } catch (error) {
        if (!(error instanceof PrometheusError) || failures === MOST_RETRIES) throw error;
        await advance({}, writer.save, withFixes(error));
        await pause(backOffMs(failures), signal);
        signal.throwIfAborted();
      }
    }
  }

  async function begin({ from, to }: Stretch): Promise<BegunStretch> {
    const gap = wanted.missing.findLast((each) => each.from <= from);
    const hasBlindPolls = await writer.hasPollsIn({ from, to });
    const countedUntil = (gap?.from ?? from) - 1;
    return { from, to, countedUntil, hasBlindPolls, writtenTo: from, isJudged: false };
  }

  async function storeJudgement(
    stretch: BegunStretch,
    { judged, measurements, readTo }: ReadStretch,
  ) {
    const { thresholds } = settings.diagnosis;
    const nearMs = NEAR_MS + thresholds.incidentQuietSeconds * SECOND_MS;
    const change = {
      ...withStretch({ ...stretch, isJudged: true }),
      read: unite([...state.read, ...without([stretch], warned)]),
    };
    await present.rewrite(
      async () => {
        const stored = await writer.neighbours({
          from: stretch.from - nearMs,
          to: readTo + nearMs,
        });
        const stitched = stitch(judged, stored, thresholds);
        await advance(change, (next) =>
          writer.writeStitched(stretch, stitched, measurements, next),
        );
      },
      stretch.to > present.lastPollAt() - LEAD_IN_MS,
    );
  }

  async function judge(stretch: BegunStretch) {
    await advance(withStretch(stretch), writer.save, state.progress?.problem);
    const rawFrom = Math.min(Date.now(), wanted.lastPollAt) - (await options.retention()).pollsMs;
    let { writtenTo } = stretch;
    const read = await readStretch({
      settings,
      stretch,
      lastPollAt: present.lastPollAt(),
      backfilledTo: unite([stretch, ...state.read]).find(({ to }) => to >= stretch.to)?.to ?? 0,
      polls: patientPolls,
      storedIn: async (range) => (await writer.neighbours(range)).findings,
      async write(period) {
        await present.idle();
        if (writtenTo === stretch.from) await writer.keepOnlyRollups(stretch, rawFrom);
        writtenTo = period.to;
        await advance(withStretch({ ...stretch, writtenTo }), (next) =>
          writer.writePeriod(stretch, period, next),
        );
      },
    });
    empty.push(...within(warned, stretch));
    if (writtenTo === stretch.from) empty.push(stretch);
    else await storeJudgement({ ...stretch, writtenTo }, read);
  }

  async function fill(stretch: BegunStretch) {
    signal.throwIfAborted();
    if (!stretch.isJudged) await judge(stretch);
    if (warned.length === 0) warnings = 0;
    warned.length = 0;
    await writer.keepCharts(stretch);
    const begun = state.begun.filter(({ from }) => from !== stretch.from);
    // The folds are let go of before the pages are told, so that what is called read can be seen.
    await writer.save({ ...state, begun });
    await writer.fold(Date.now(), () => present.idle());
    await advance({ begun, doneMs: state.doneMs + lengthOf([stretch]) });
  }

  /** Spares Prometheus the queries for the days before its oldest sample. */
  async function findOldestSample() {
    const range = { from: wanted.from, to: wanted.lastPollAt };
    const oldest = (await source.oldestSampleAt(range, { signal })) ?? range.to;
    const lacking = { from: 0, to: oldest };
    heldFrom = within(unreadOf(state, wanted), lacking).length > 0 ? oldest : null;
    empty.push(lacking);
    await advance({});
  }

  /** Returns whether there may be more to do. */
  async function step(): Promise<boolean> {
    await present.idle();
    await survey();
    const next = nextStretch(state, wanted);
    if (!next) {
      await advance({});
      return false;
    }
    const isUrgent = isRecent(next, wanted.lastPollAt);
    if (!isUrgent && heldFrom === undefined) {
      await findOldestSample();
      return true;
    }
    const stretch = 'writtenTo' in next ? next : await begin(next);
    await (isUrgent ? fill(stretch) : inTurn(fill, stretch));
    return true;
  }

  async function sayWhyWaiting(error: unknown) {
    const problem = error instanceof PrometheusError ? withFixes(error) : messageOf(error);
    try {
      await survey();
      await advance({}, writer.save, problem);
    } catch {
      // The database is away too, which the live side reports.
    }
  }

  /** Returns once nothing is left to read, or the signal aborts. It never throws. */
  return async function catchUp(): Promise<void> {
    for (let failures = 0; !signal.aborted;) {
      try {
        if (!(await step())) return;
        failures = 0;
      } catch (error) {
        if (signal.aborted || error instanceof LeaseLostError) return;
        await sayWhyWaiting(error);
        await pause(backOffMs(failures++), signal);
      }
    }
  };
}
