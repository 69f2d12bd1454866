import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { brotliCompressSync, brotliDecompressSync } from 'node:zlib';
import {
  DEFAULT_LIMITS,
  type ClusterSettings,
  type DiagnosisSettings,
} from '@/lib/model/cluster-settings';
import type { PollBatch } from '@/lib/model/poll-batch';
import type { RawPoll, Recording } from '@/lib/model/raw-poll';
import { createPipeline } from './pipeline';
import { createPoller } from './poller';
import { packRecording, unpackRecording, type PackedRecording } from './recording-format';
import { scheduledPolls } from './schedule';

/** Polls the live sources until the signal aborts. */
export async function recordPolls(
  settings: ClusterSettings,
  signal: AbortSignal,
  onPoll?: (poll: RawPoll) => void,
): Promise<RawPoll[]> {
  const polls: RawPoll[] = [];
  for await (const poll of scheduledPolls(createPoller(settings), settings, signal)) {
    polls.push(poll);
    onPoll?.(poll);
  }
  return polls;
}

export async function saveRecording(path: string, recording: Recording): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  await writeFile(path, brotliCompressSync(JSON.stringify(packRecording(recording))));
}

export async function loadRecording<Meta = unknown>(path: string): Promise<Recording<Meta>> {
  const text = brotliDecompressSync(await readFile(path)).toString();
  return unpackRecording(JSON.parse(text) as PackedRecording<Meta>);
}

export function replayRecording(recording: Recording, diagnosis: DiagnosisSettings): PollBatch[] {
  const pipeline = createPipeline(diagnosis, DEFAULT_LIMITS, null);
  return recording.polls.map((poll) => pipeline.process(poll));
}
