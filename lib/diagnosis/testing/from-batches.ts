import { measured } from '@/lib/analysis/statistics';
import { answer } from '@/lib/answer/answer';
import { isNarrowed, usageRange, type Audience, type StoredRange } from '@/lib/answer/answer-facts';
import { withFiguresIn } from '@/lib/answer/in-range';
import { pollsFor } from '@/lib/answer/scrape-times';
import { partitionName } from '@/lib/model/admin-snapshot';
import type { Finding, Incident } from '@/lib/model/finding';
import type { ClientSummary } from '@/lib/model/history';
import type { PollBatch } from '@/lib/model/poll-batch';
import { clientSeriesKey } from '@/lib/model/quota';
import type { TimeRange } from '@/lib/model/time-range';
import type { Answer, TriageQuestion } from '@/lib/model/triage';
import { groupBy } from '@/lib/analysis/group-by';
import type { InPlainText } from '@/lib/model/words';
import { inPlainText } from '@/lib/text/plain-text';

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

/** Every value that held at some time in the range, of things that change now and then. */
function heldIn<T>(
  batches: PollBatch[],
  range: TimeRange,
  changesOf: (batch: PollBatch) => T[],
  keyOf: (item: T) => unknown,
) {
  const changes = (test: (at: number) => boolean) =>
    batches.filter(({ at }) => test(at)).flatMap(changesOf);
  return [
    ...latestOfEach(
      changes((at) => at <= range.from),
      keyOf,
    ),
    ...changes((at) => at > range.from && at <= range.to),
  ];
}

function audienceOf(batches: PollBatch[], range: TimeRange, { topic }: TriageQuestion): Audience {
  const within = batches.filter(({ at }) => at >= range.from && at <= range.to);
  const partitions = heldIn(batches, range, (batch) => batch.changedPartitions, partitionName);
  const meters = within.flatMap(({ nodes }) =>
    nodes.flatMap(({ nodeId, topics }) => topics.map((one) => ({ ...one, nodeId }))),
  );
  const peak = (rates: (number | null)[]) =>
    measured(rates).length > 0 ? Math.max(...measured(rates)) : null;
  return {
    clients: usageIn(within),
    limited: usageIn(within).map(({ quotaType }) => quotaType),
    groups: heldIn(
      batches,
      range,
      ({ groups }) => (groups ? [groups] : []),
      () => 'all',
    ).flat(),
    partitions,
    traffic: [
      ...groupBy(
        meters.filter((one) => one.topic === topic),
        ({ nodeId }) => nodeId,
      ),
    ].map(([brokerId, own]) => ({
      brokerId,
      peakBytesInPerSec: peak(own.map(({ bytesInPerSec }) => bytesInPerSec)),
      peakBytesOutPerSec: peak(own.map(({ bytesOutPerSec }) => bytesOutPerSec)),
    })),
    topicsMetered: meters.length > 0,
    topicNames: partitions.map((partition) => partition.topic),
  };
}

/** As they would be stored: the latest version of each, with all its spells. */
export const findingsOf = (batches: PollBatch[]): Finding[] =>
  [
    ...groupBy(
      batches.flatMap(({ judgement }) => judgement.findings),
      ({ id }) => id,
    ).values(),
  ].map((versions) => ({
    ...versions.at(-1)!,
    spells: latestOfEach(
      versions.flatMap(({ spells }) => spells),
      ({ since }) => since,
    ),
  }));

export const incidentsOf = (batches: PollBatch[]): Incident[] =>
  latestOfEach(
    batches.flatMap(({ judgement }) => judgement.incidents),
    ({ id }) => id,
  );

/** What `store.storedRange` would give after these polls. */
export function storedRangeOf(
  batches: PollBatch[],
  range: TimeRange,
  now = batches.at(-1)?.at ?? 0,
): StoredRange {
  const kept = groupBy(
    batches.flatMap(({ judgement }) => judgement.measurements),
    ({ findingId }) => findingId,
  );
  const keptOf = (id: string) => kept.get(id)?.map(({ measurement }) => measurement) ?? [];
  const coverage = latestOfEach(
    batches.map(({ judgement }) => judgement.coverage),
    ({ since }) => since,
  );
  return {
    range,
    now,
    findings: findingsOf(batches).map((finding) => ({
      ...finding,
      spells: finding.spells.map((spell) =>
        withFiguresIn(pollsFor(range, coverage), spell, keptOf(finding.id)),
      ),
    })),
    coverage,
    marks: batches.flatMap(({ marks }) => marks),
    quotaEdits: batches.flatMap(({ quotaChanges }) => quotaChanges),
  };
}

/** The answer at the last of these polls, in plain text and without a database: for recordings. */
export function triageOfBatches(
  batches: PollBatch[],
  {
    question = {},
    ...options
  }: { range?: TimeRange; question?: TriageQuestion; now?: number } = {},
): InPlainText<Answer> {
  const range = options.range ?? { from: batches[0]?.at ?? 0, to: batches.at(-1)?.at ?? 0 };
  const stored = storedRangeOf(batches, range, options.now);
  const audience = isNarrowed(question) ? audienceOf(batches, usageRange(stored), question) : null;
  return inPlainText(answer({ ...stored, question, audience }));
}
