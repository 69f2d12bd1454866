import type { DiagnosisSettings, Limits } from '@/lib/model/cluster-settings';
import type { CollectorMemory, PollBatch } from '@/lib/model/poll-batch';
import type { RawPoll } from '@/lib/model/raw-poll';

export function createPipeline(
  _d: DiagnosisSettings,
  _l: Limits,
  _m: CollectorMemory | null,
): { process(poll: RawPoll): PollBatch } {
  throw new Error('The pipeline lands in a few minutes.');
}
