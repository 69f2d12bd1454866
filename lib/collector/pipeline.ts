import { createDiagnosis } from '@/lib/diagnosis/diagnosis';
import type { DiagnosisSettings, Limits } from '@/lib/model/cluster-settings';
import type { CollectorMemory, DiagnosisMemory, PollBatch } from '@/lib/model/poll-batch';
import type { RawPoll } from '@/lib/model/raw-poll';
import { createObserver } from './observer';

export interface Pipeline {
  /** Polls must come in order. It does no I/O and reads no clock, so a replay gives the same. */
  process(poll: RawPoll): PollBatch;
  /** Shows the rules an earlier poll, so that the first real one has rates. It makes no finding. */
  warmUp(poll: RawPoll): void;
  /** Goes on from open findings and incidents that a backfill has changed, and from any baselines given. */
  adopt(memory: DiagnosisMemory): void;
}

export function createPipeline(
  settings: DiagnosisSettings,
  limits: Limits,
  memory: CollectorMemory | null,
  clusterName?: string,
): Pipeline {
  const observe = createObserver(limits, memory?.cluster, memory?.pages);
  const diagnosis = createDiagnosis(settings, memory?.diagnosis ?? null, clusterName);
  return {
    warmUp: (poll) => diagnosis.warmUp(observe(poll).observation),
    adopt: (stored) => diagnosis.adopt(stored),
    process(poll) {
      const { observation, writes } = observe(poll);
      return { ...writes, judgement: diagnosis.judge(observation), setup: null };
    },
  };
}
