import { setTimeout as sleep } from 'node:timers/promises';
import type { Fault } from '@/e2e/lab/faults/fault';
import { startLab } from '@/e2e/lab/lab';
import { saveRecording } from '@/lib/collector/recording';
import { primeExporters, recordWhile, waitUntilWarm } from './recorder';
import { recordingPath } from './scenario';
import { EPISODES, openShop } from './shop';

const CALM_MS = 20_000;
/** By then the last episode has reached the steady state that the demo repeats. */
const SETTLING_MS = 30_000;

/** Records the shop through all its episodes. The last one still holds at the end. */
export async function recordDemo(): Promise<void> {
  const lab = await startLab();
  try {
    await openShop(lab);
    await primeExporters(lab);
    await waitUntilWarm(lab);
    const recording = await recordWhile(lab, async () => {
      const episodes = [];
      let running: Fault | undefined;
      for (const { title, fault, broker, strength, seconds } of EPISODES) {
        await running?.stop();
        await sleep(CALM_MS);
        console.log(`Recording demo: ${title}`);
        const startedAt = Date.now();
        running = await fault(lab, { broker, strength });
        await sleep(seconds * 1000);
        episodes.push({ title, startedAt, endedAt: Date.now() });
      }
      return { episodes };
    });
    const steadyAt = (recording.meta.episodes.at(-1)?.startedAt ?? 0) + SETTLING_MS;
    const steadyFromPoll = recording.polls.findIndex(({ scheduledAt }) => scheduledAt >= steadyAt);
    const meta = { ...recording.meta, steadyFromPoll };
    await saveRecording(recordingPath('demo'), { ...recording, meta });
  } finally {
    await lab.stop();
  }
}
