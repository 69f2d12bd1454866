import { answer } from '@/lib/answer/answer';
import { isNarrowed, usageRange } from '@/lib/answer/answer-facts';
import { LEAD_IN_MS } from '@/lib/model/backfill';
import type { ClusterSettings } from '@/lib/model/cluster-settings';
import type { RawPoll } from '@/lib/model/raw-poll';
import { MINUTE_MS, type TimeRange } from '@/lib/model/time-range';
import type { Answer, TriageQuestion } from '@/lib/model/triage';
import { withNamesAsMeant } from '@/lib/text/pasted-name';
import { createPipeline } from '../pipeline';
import { createAudienceTally } from './audience-tally';
import { createRangeRecords } from './range-records';

/** The polls after a range confirm what began in it, and show what ended. */
const LEAD_OUT_MS = 15 * MINUTE_MS;

const NO_SAMPLES = 'Prometheus has no samples of the brokers for that time.';

export interface Asked {
  range: TimeRange;
  question: TriageQuestion;
  now: number;
}

/** The time whose polls an answer is made from. */
export const rangeToRead = ({ range, now }: Asked): TimeRange => ({
  from: Math.max(0, Math.min(range.from, now) - LEAD_IN_MS),
  to: Math.min(now, range.to + LEAD_OUT_MS),
});

/** The answer that a server would give after storing these polls, which have no admin API's part. */
export async function answerFromPolls(
  { name, diagnosis, limits }: Pick<ClusterSettings, 'name' | 'diagnosis' | 'limits'>,
  polls: AsyncIterable<RawPoll> | Iterable<RawPoll>,
  { range, question: pasted, now }: Asked,
): Promise<Answer> {
  const pipeline = createPipeline(diagnosis, limits, null, name);
  const records = createRangeRecords(range);
  const tally = isNarrowed(pasted) ? createAudienceTally(range, pasted) : null;
  for await (const poll of polls) {
    const batch = pipeline.process(poll);
    records.add(batch);
    tally?.add(batch);
  }
  const stored = records.stored(now);
  return answer({
    ...stored,
    question: await withNamesAsMeant(pasted, (kind) => tally?.namesOf(kind) ?? []),
    audience: tally?.audience(usageRange(stored).from) ?? null,
    whyUncollected: NO_SAMPLES,
  });
}
