import { partitionName } from '@/lib/model/admin-snapshot';
import type { ClientSummary } from '@/lib/model/history';
import type { PollBatch } from '@/lib/model/poll-batch';
import { clientSeriesKey } from '@/lib/model/quota';
import type { TimeRange } from '@/lib/model/time-range';
import type { Triage, TriageQuestion } from '@/lib/model/triage';
import { groupBy } from '../group-by';
import { triage } from '../triage/triage';
import { isNarrowed, type AudienceFacts } from '../triage/triage-facts';

export const latestOfEach = <T>(items: T[], keyOf: (item: T) => unknown): T[] => [
  ...new Map(items.map((item) => [keyOf(item), item])).values(),
];

function usageIn(batches: PollBatch[]): ClientSummary[] {
  const readings = batches
    .flatMap(({ nodes }) => nodes)
    .flatMap((node) => node.clients.map((client) => ({ node, client })));
  return [...groupBy(readings, ({ client }) => clientSeriesKey(client)).values()].map((series) => ({
    ...series[0].client,
    brokers: [...groupBy(series, ({ node }) => node.nodeId)].map(([brokerId, group]) => {
      const seconds = (of: typeof readings) => of.reduce((sum, { node }) => sum + node.seconds, 0);
      const usage = group.map(({ client }) => client.usage ?? 0);
      return {
        brokerId,
        meanUsage: usage.reduce((a, b) => a + b) / usage.length,
        peakUsage: Math.max(...usage),
        peakThrottleMs: Math.max(...group.map(({ client }) => client.throttleMs ?? 0)),
        throttledSeconds: seconds(group.filter(({ client }) => client.throttleMs)),
        measuredSeconds: seconds(group),
      };
    }),
  }));
}

function audienceOf(
  batches: PollBatch[],
  range: TimeRange,
  { topic }: TriageQuestion,
): AudienceFacts {
  const within = batches.filter(({ at }) => at >= range.from && at <= range.to);
  const partitions = latestOfEach(
    batches.flatMap((batch) => batch.changedPartitions),
    partitionName,
  );
  return {
    identities: usageIn(batches),
    usage: usageIn(within),
    groups: batches.findLast(({ groups }) => groups)?.groups ?? [],
    partitions,
    topicBrokers: within
      .flatMap(({ nodes }) => nodes)
      .filter(({ topics }) => topics.some((one) => one.topic === topic && one.bytesInPerSec))
      .map(({ nodeId }) => nodeId),
    topicNames: partitions.map((partition) => partition.topic),
  };
}

/** The verdict at the last of these polls, without a database: for recordings. */
export function triageOfBatches(
  batches: PollBatch[],
  { question = {}, ...options }: { range?: TimeRange; question?: TriageQuestion } = {},
): Triage {
  const now = batches.at(-1)?.at ?? 0;
  const range = options.range ?? { from: batches[0]?.at ?? 0, to: now };
  const judgements = batches.map(({ judgement }) => judgement);
  return triage({
    range,
    now,
    question,
    findings: latestOfEach(
      judgements.flatMap(({ findings }) => findings),
      ({ id }) => id,
    ),
    coverage: latestOfEach(
      judgements.map(({ coverage }) => coverage),
      ({ since }) => since,
    ),
    audience: isNarrowed(question) ? audienceOf(batches, range, question) : null,
  });
}
