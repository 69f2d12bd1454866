import { createPipeline } from '@/lib/collector/pipeline';
import { pollAt } from '@/lib/collector/testing/polls';
import { DEFAULT_LIMITS } from '@/lib/model/cluster-settings';
import type { Finding, FindingKind } from '@/lib/model/finding';
import type { RawPoll } from '@/lib/model/raw-poll';
import { DEFAULT_THRESHOLDS } from '@/lib/model/thresholds';

/** Runs polls through the real pipeline, so many seconds apart, and keeps the findings of one kind. */
export function judging(kind: FindingKind, secondsApart: number) {
  const settings = {
    expected: { clients: [], topics: [] },
    linkBytesPerSec: null,
    thresholds: DEFAULT_THRESHOLDS,
  };
  const pipeline = createPipeline(settings, DEFAULT_LIMITS, null);
  const findings = new Map<string, Finding>();
  let polls = 0;
  return {
    findings: () => [...findings.values()].filter((finding) => finding.kind === kind),
    /** Returns why the check could not be made. */
    poll(parts: Partial<RawPoll>) {
      const { judgement } = pipeline.process(pollAt(secondsApart * polls++, parts));
      for (const finding of judgement.findings) findings.set(finding.id, finding);
      return judgement.coverage.blindSpots.filter((spot) => spot.kind === kind);
    },
  };
}
