import { once } from 'es-toolkit';
import { isNarrowed } from '@/lib/answer/answer-facts';
import { withMargins, type Readings } from '@/lib/answer/margins';
import { withNotes } from '@/lib/model/note';
import type { ReportedFinding, Answer, TriageQuestion } from '@/lib/model/triage';
import { loadPartitionCounts } from './isr';
import { loadNotes } from './notes';
import type { ClusterScope } from './scope';
import { loadSkewExplanation } from './skew-explanation';
import { loadVerdict } from './verdict';
import { loadVolumes } from './volumes';

/** Only the first few throttled clients get their skew worked out. */
const EXPLAINED = 3;

/** The verdict, with the notes and the advice that takes longer to work out. */
export async function loadTriage(
  scope: ClusterScope,
  question: TriageQuestion,
  moment?: number,
): Promise<Answer> {
  const [answer, notes] = await Promise.all([
    loadVerdict(scope, question, moment),
    loadNotes(scope),
  ]);
  const result = { ...answer, changes: withNotes(answer.changes, notes) };
  if (!isNarrowed(question)) return result;

  async function withSkew(finding: ReportedFinding, index: number): Promise<ReportedFinding> {
    const { quotaType, subject } = finding;
    if (!quotaType || index >= EXPLAINED) return finding;
    const series = { quotaType, user: subject.user ?? null, clientId: subject.clientId ?? null };
    const text = await loadSkewExplanation(scope, series, question.topic);
    return text ? { ...finding, advice: [{ text }, ...finding.advice] } : finding;
  }
  return { ...result, findings: await Promise.all(result.findings.map(withSkew)) };
}

/** The checks that passed, each with how near it came to its limit inside the range. */
export function loadMargins(scope: ClusterScope, { passed }: Answer) {
  const { store, cluster, range } = scope;
  const read: Readings = {
    nodes: (signals) => store.brokerSummaries(cluster.id, range, signals),
    traffic: (signals) => store.brokerSeries(cluster.id, range, { signals }),
    volumes: once(() => loadVolumes(scope)),
    lags: () => store.peakLags(cluster.id, range),
    partitions: once(() => loadPartitionCounts(scope, {})),
    quotas: async () =>
      (await store.isMetricsAlone(cluster.id, range))
        ? []
        : ((await store.quotasAt(cluster.id, range.to)) ?? []),
  };
  return withMargins(passed, read, cluster.diagnosis);
}
