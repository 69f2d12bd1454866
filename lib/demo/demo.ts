import { join } from 'node:path';
import { createPipeline } from '@/lib/collector/pipeline';
import { loadRecording } from '@/lib/collector/recording';
import { createSetupWatch } from '@/lib/collector/setup-watch';
import { createStateLog } from '@/lib/collector/state-log';
import { pause } from '@/lib/io/pause';
import { DEFAULT_RETENTION } from '@/lib/model/cluster-settings';
import type { Logger } from '@/lib/model/logger';
import type { QuotaTool } from '@/lib/model/quota';
import type { RawPoll } from '@/lib/model/raw-poll';
import { HOUR_MS, MINUTE_MS } from '@/lib/model/time-range';
import type { Database } from '@/lib/store/database';
import { DEMO_SETTINGS } from './demo-cluster';
import { simulatePast } from './past/simulate-past';
import type { DemoMeta } from './playback';
import { playDemo } from './played-polls';

/** A poll this late, as after the machine slept, is left out. */
const LATEST_MS = MINUTE_MS;
/** The past is modelled on so many polls, after the first few, which lack some rates. */
const [WARM_UP_POLLS, CALM_POLLS] = [6, 60];

interface DemoOptions {
  /** An empty one, for this run alone. */
  database: Database;
  logger: Logger;
  recordingsDir: string;
  /** A demo that is left running must not grow without end. */
  maintainEveryMs?: number;
  quotaTool?: QuotaTool;
}

/**
 * Replays the lab through the real pipeline. The default range holds all its faults, after five
 * simulated weeks. Resolves once that history is stored, and
 * then plays on in real time.
 */
export async function startDemo({
  database,
  logger,
  recordingsDir,
  maintainEveryMs = HOUR_MS,
  quotaTool,
}: DemoOptions): Promise<{ stop(): Promise<void> }> {
  const settings = { ...DEMO_SETTINGS, diagnosis: { ...DEMO_SETTINGS.diagnosis, quotaTool } };
  const { name, kafka, diagnosis, limits } = settings;
  const recording = await loadRecording<DemoMeta>(join(recordingsDir, 'demo.json.br'));
  const bootstrap = kafka?.bootstrap ?? null;
  const id = await database.writer.registerCluster({ name, demo: true, bootstrap, diagnosis });
  const pipeline = createPipeline(diagnosis, limits, null);
  const watchSetup = createSetupWatch(settings);
  const { story, polls } = playDemo(recording, Date.now());
  const batchOf = (poll: RawPoll) => {
    const batch = pipeline.process(poll);
    return { ...batch, setup: watchSetup(poll, batch.nodes) };
  };
  let maintainedAt = Date.now();
  async function store(poll: RawPoll) {
    await database.writer.writePoll(id, batchOf(poll));
    if (poll.scheduledAt - maintainedAt < maintainEveryMs) return;
    maintainedAt = poll.scheduledAt;
    await database.writer.maintain(DEFAULT_RETENTION, maintainedAt);
  }

  let next = polls.next().value;
  const played = [];
  for (; next.scheduledAt <= Date.now(); next = polls.next().value) played.push(batchOf(next));
  const [opening] = played;
  const calm = played.slice(WARM_UP_POLLS, WARM_UP_POLLS + CALM_POLLS);
  if (opening) await simulatePast(database, id, { story, opening, calm });
  for (const batch of played.slice(1)) await database.writer.writePoll(id, batch);
  for (; next.scheduledAt <= Date.now(); next = polls.next().value) await store(next);

  const stopping = new AbortController();
  const log = createStateLog(logger, name);
  async function playOn() {
    for (; ; next = polls.next().value) {
      await pause(next.scheduledAt - Date.now(), stopping.signal);
      if (stopping.signal.aborted) return;
      if (Date.now() - next.scheduledAt > LATEST_MS) continue;
      const trouble = await store(next).then(
        () => null,
        (error: unknown) => `The demo cannot write to its database: ${String(error)}`,
      );
      log.trouble('writes', trouble, 'The demo plays on.');
    }
  }
  const playing = playOn();
  return {
    stop() {
      stopping.abort();
      return playing;
    },
  };
}
