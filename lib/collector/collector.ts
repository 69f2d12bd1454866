import { pause } from '@/lib/io/pause';
import {
  type ClusterSettings,
  DEFAULT_RETENTION,
  type Retention,
  waitsForFile,
} from '@/lib/model/cluster-settings';
import { messageOf } from '@/lib/io/error-text';
import { LeaseLostError } from '@/lib/model/lease';
import type { Logger } from '@/lib/model/logger';
import { SECOND_MS } from '@/lib/model/time-range';
import { formatDuration } from '@/lib/model/units';
import { LEAP_MS } from '@/lib/store/clock-leaps/leaps';
import type { Database } from '@/lib/store/database';
import { startBackfill } from './backfill/beside-live';
import { createIdentityGuard } from './cluster-identity';
import { createPipeline } from './pipeline';
import { createPollWrites, DISK_IS_FULL } from './poll-writes';
import { createRenewingPoller } from './renewing-poller';
import { scheduledPolls } from './schedule';
import { createSetupWatch } from './setup-watch';
import { createStateLog, type StateLog } from './state-log';
import { withoutOverlap } from './without-overlap';
import { createWriteQueue, samplesIn } from './write-queue';

const RESTART_MS = 3000;
const CLOCK_SLACK_MS = 5000;
const WAITS_FOR_FILE =
  'This cluster needs a file that cannot be used, and starts by itself once it can.';
const CLOCK_BEHIND =
  'The clock lies behind the newest stored poll. Polls are dated after that one until it has caught up.';
const QUEUE_FULL =
  'The buffer is full, so polls are left out until the database takes writes again.';

export interface CollectorOptions {
  database: Database;
  settings: ClusterSettings;
  logger: Logger;
  /** That of the cluster's lease, where the database is shared. */
  epoch?: number;
  /** Bounds a backfill. */
  retention?: Retention;
}

/** Says on the cluster's pages which file it lacks, until that is there. */
async function waitForFile(options: CollectorOptions, log: StateLog, signal: AbortSignal) {
  const { database, settings, epoch = null } = options;
  const { name, diagnosis } = settings;
  const bootstrap = (await database.store.cluster(name))?.bootstrap ?? null;
  const id = await database.writer.registerCluster({ name, demo: false, bootstrap, diagnosis });
  let said: string | undefined;
  while (waitsForFile(settings) && !signal.aborted) {
    const why = `${WAITS_FOR_FILE} ${settings.fileProblem}`;
    log.trouble('file', why, '');
    if (why !== said) await database.writer.setHalted(id, why, epoch);
    said = why;
    await pause(SECOND_MS, signal);
  }
  if (!signal.aborted)
    log.trouble('file', null, 'Its files can be used now, so collection starts.');
}

/** Returns a function that says whether the clock has been set by much since this call. */
function watchClock(): () => boolean {
  const offset = () => Date.now() - performance.now();
  const first = offset();
  return () => Math.abs(offset() - first) >= LEAP_MS;
}

/** If this fails, polling still goes on, dated after the newest stored poll. */
async function redateMisdatedPolls(options: CollectorOptions, id: number, log: StateLog) {
  const { database, settings, logger, epoch = null } = options;
  try {
    const backMs = await database.writer.redatePolls(id, Date.now(), epoch);
    if (backMs === 0) return;
    const span = formatDuration(Math.abs(backMs));
    logger.warn(
      backMs > 0
        ? `The newest polls were dated ${span} ahead of the clock. They have been moved to end now.`
        : `The clock had been ${span} behind. The polls that were moved to suit it have been moved back.`,
      { cluster: settings.name },
    );
  } catch (error) {
    if (error instanceof LeaseLostError) throw error;
    log.trouble('redating', `Cannot put the times of polls right: ${messageOf(error)}`, '');
  }
}

/** Goes on from what the database holds, until the signal aborts, the clock leaps or a write is refused for good. */
async function collect(options: CollectorOptions, log: StateLog, signal: AbortSignal) {
  const { database, settings, logger, epoch = null } = options;
  const { store, writer } = database;
  const { name, diagnosis } = settings;
  const bootstrap = settings.kafka?.bootstrap ?? null;
  const id = await writer.registerCluster({ name, demo: false, bootstrap, diagnosis });
  const hasClockLeapt = watchClock();
  await redateMisdatedPolls(options, id, log);
  const memory = await writer.loadMemory(id);
  const storedHalt = (await store.cluster(name))?.halted ?? null;
  const writes = createPollWrites(writer, { id, epoch, halted: storedHalt });
  let halted = storedHalt === DISK_IS_FULL ? null : storedHalt;
  if (halted?.startsWith(WAITS_FOR_FILE)) await writes.setHalted((halted = null));

  const whyHalt = createIdentityGuard(name, {
    kafkaClusterId: memory.cluster.kafkaClusterId,
    halted,
  });
  const pipeline = createPipeline(diagnosis, settings.limits, memory, settings.name);
  const watchSetup = createSetupWatch(settings);
  const queue = createWriteQueue({
    isReachable: () => store.ready(),
    onAttempt(error) {
      const trouble = error ? `Cannot write to the database: ${messageOf(error)}` : null;
      log.trouble('writes', trouble, 'The database takes writes again.');
      if (!error) log.trouble('collector', null, 'Collection has resumed.');
    },
  });

  // Alerts and pages judge a stall by the stored interval, which must not be that of the past.
  const announce = (ms: number) => queue.add(() => writer.expectPollsEvery(id, ms, epoch));
  announce(settings.intervalMs);

  const backfill = startBackfill({
    ...{ settings, pipeline, logger },
    writer: writer.past(id, epoch),
    lastPollAt: memory.lastPollAt,
    isIdle: queue.isEmpty,
    retention: () => writer.safeRetention(options.retention ?? DEFAULT_RETENTION, Date.now()),
  });
  const poller = createRenewingPoller(settings, memory.cluster.brokers);
  const { lastPollAt } = memory;
  const schedule = { lastPollAt, onLongerInterval: announce };
  try {
    for await (const poll of scheduledPolls(poller, settings, signal, schedule)) {
      const refusal = queue.refusal();
      if (refusal) throw refusal;
      // Starts afresh from the store, but not while that would lose the buffer.
      if (hasClockLeapt() && queue.isEmpty()) return;
      const isAhead = poll.scheduledAt > Date.now() + CLOCK_SLACK_MS;
      log.trouble('clock', isAhead ? CLOCK_BEHIND : null, 'The clock has caught up.');
      const why = whyHalt(poll);
      log.trouble('identity', why, 'The name points at its own Kafka cluster again.');
      if (why !== halted) queue.add(() => writes.setHalted(why));
      halted = why;
      // A batch holds changes, so none may be dropped: the pipeline is shown a gap instead.
      log.trouble('buffer', queue.isFull() ? QUEUE_FULL : null, 'Polls are stored again.');
      if (halted || queue.isFull()) continue;

      const isInStep = await backfill.live(poll, () => {
        const judged = withoutOverlap(pipeline.process(poll), lastPollAt);
        const batch = { ...judged, setup: watchSetup(poll, judged.nodes) };
        log.poll(batch, poll.adminPending ?? false);
        queue.add(() => writes.writePoll(batch), samplesIn(batch));
        return batch;
      });
      if (!isInStep) return;
    }
  } finally {
    const [lost] = await Promise.all([queue.close(), backfill.stop()]);
    if (lost > 0 && signal.aborted && !(queue.refusal() instanceof LeaseLostError))
      logger.warn('Stopped with polls unwritten.', { cluster: name, lost });
  }
}

/** Collects one cluster until it is stopped or its lease moves. No failure of Kafka or of the database ends it. */
export function startCollector(options: CollectorOptions): { stop(): Promise<void> } {
  const stopping = new AbortController();
  const { signal } = stopping;
  const log = createStateLog(options.logger, options.settings.name);

  async function run() {
    while (!signal.aborted) {
      try {
        await (waitsForFile(options.settings) ? waitForFile : collect)(options, log, signal);
      } catch (error) {
        if (error instanceof LeaseLostError) return;
        log.trouble('collector', `Collection failed, and is tried again: ${messageOf(error)}`, '');
        await pause(RESTART_MS, signal);
      }
    }
  }

  const running = run();
  return {
    stop() {
      stopping.abort();
      return running;
    },
  };
}
