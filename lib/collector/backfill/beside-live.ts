import pLimit from 'p-limit';
import { gapAfterMs } from '@/lib/diagnosis/coverage';
import { pause } from '@/lib/io/pause';
import {
  readsPrometheusLive,
  type ClusterSettings,
  type Retention,
} from '@/lib/model/cluster-settings';
import type { Logger } from '@/lib/model/logger';
import type { PollBatch } from '@/lib/model/poll-batch';
import type { RawPoll } from '@/lib/model/raw-poll';
import { SECOND_MS } from '@/lib/model/time-range';
import { createPrometheusSource } from '@/lib/prometheus/source';
import type { PastWriter } from '@/lib/store/past/past-writer';
import type { Pipeline } from '../pipeline';
import { createBackfill, type Present } from './backfill';

const LOOK_EVERY_MS = 20;
/** Enough for rates and a first baseline. The first live poll waits for no more than this. */
const WARM_UP = { polls: 8, mostWaitMs: 5 * SECOND_MS };

interface Options {
  settings: ClusterSettings;
  writer: PastWriter;
  pipeline: Pipeline;
  /** The last one that was stored before this run. */
  lastPollAt: number | null;
  /** No live poll is waiting to be written. */
  isIdle: () => boolean;
  retention: () => Promise<Retention>;
  logger: Logger;
}

/** Runs a cluster's backfill beside its live polls, whenever those show that something may be missing. */
export function startBackfill(options: Options) {
  const { settings, writer, pipeline, isIdle, retention, logger } = options;
  const stopping = new AbortController();
  const { signal } = stopping;
  const oneAtATime = pLimit(1);
  const source = settings.prometheus && createPrometheusSource(settings);
  let last: { at: number; hadMetrics: boolean } | null = null;
  let running = Promise.resolve();
  let isAskedFor = false;
  let isOutOfStep = false;

  async function idle() {
    while (!isIdle() && !signal.aborted) await pause(LOOK_EVERY_MS, signal);
    signal.throwIfAborted();
  }

  const present: Present = {
    idle,
    lastPollAt: () => last?.at ?? 0,
    async rewrite(write, addsBaselines) {
      for (let isDone = false; !isDone;) {
        await idle();
        isDone = await oneAtATime(async () => {
          if (!isIdle()) return false;
          isOutOfStep = true;
          try {
            await write();
          } finally {
            // A write that failed may still have been committed.
            const memory = await writer.memory(present.lastPollAt());
            pipeline.adopt(addsBaselines ? memory : { ...memory, signals: [] });
            isOutOfStep = false;
          }
          return true;
        });
      }
    },
  };

  /** Without a Prometheus, the pages stop saying that more is to come. */
  async function forgetProgress() {
    const state = await writer.load();
    if (state?.progress) await writer.save({ ...state, workedAt: 0, progress: null });
  }

  const catchUp = source
    ? createBackfill({ settings, source, writer, present, retention, logger, signal })
    : () => forgetProgress().catch(() => undefined);

  function notice({ at, intervalMs, nodes }: PollBatch) {
    const hadMetrics = nodes.some(({ dialect }) => dialect !== null);
    const mayLack =
      !last || at - last.at > gapAfterMs(intervalMs) || (hadMetrics && !last.hadMetrics);
    last = { at, hadMetrics };
    if (!mayLack || isAskedFor) return;
    isAskedFor = true;
    running = running.then(() => {
      isAskedFor = false;
      return catchUp();
    });
  }

  /** Only Prometheus's own scrapes can be compared with those of a live poll that came from it. */
  async function warmUp({ scheduledAt, intervalMs, scrapes }: RawPoll) {
    if (!source || !readsPrometheusLive(settings) || !scrapes.some(({ outcome }) => outcome.ok))
      return;
    const from = Math.max(
      scheduledAt - (WARM_UP.polls + 1) * intervalMs,
      (options.lastPollAt ?? 0) - intervalMs,
    );
    const range = { from, to: scheduledAt - intervalMs + 1 };
    const hurried = AbortSignal.any([signal, AbortSignal.timeout(WARM_UP.mostWaitMs)]);
    try {
      const polls = source.polls(range, { signal: hurried, brokers: await writer.brokers() });
      for await (const poll of polls) pipeline.warmUp(poll);
    } catch {
      // The backfill meets the same trouble, and says so.
    }
  }

  return {
    /** Judges and queues a live poll. False if the collector must first start afresh from the store. */
    live: (poll: RawPoll, judge: () => PollBatch): Promise<boolean> =>
      oneAtATime(async () => {
        if (!last) await warmUp(poll);
        if (!isOutOfStep) notice(judge());
        return !isOutOfStep;
      }),

    async stop(): Promise<void> {
      stopping.abort();
      source?.close();
      await running;
    },
  };
}
