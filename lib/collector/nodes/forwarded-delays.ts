import type { ClientSeries, Quota } from '@/lib/model/quota';
import type { ClientSample, NodeSample } from '@/lib/model/samples';

/** A request quota never delays for longer than one sample of its window. */
const LONGEST_REQUEST_DELAY_MS = 1000;
const NEAR_LIMIT = 0.6;

/** Each kind of quota has its own tags, so only the parts that both have can be compared. */
const mayBeSame = (a: ClientSeries, b: ClientSeries) =>
  (a.user === null || b.user === null || a.user === b.user) &&
  (a.clientId === null || b.clientId === null || a.clientId === b.clientId);

/**
 * A KRaft controller works out the delay for a topic change, but the broker that forwarded the
 * request imposes it, and books it on its Request sensor. This moves it to the mutation quota.
 */
export function rebookForwardedDelays(
  nodes: Iterable<Pick<NodeSample, 'clients'>>,
  limitOf: (series: ClientSeries) => Quota | null,
): void {
  const lists = [...nodes].map(({ clients }) => clients);
  let mutating: ClientSample[] | undefined;
  for (const clients of lists) {
    for (const sample of clients.filter((c) => c.throttleMs && c.quotaType === 'request')) {
      const { throttleMs, usage } = sample;
      const limit = limitOf(sample)?.value;
      if (limit !== undefined && (usage ?? 0) >= NEAR_LIMIT * limit) continue;

      mutating ??= lists.flat().filter((c) => c.quotaType === 'mutation' && c.usage);
      const onController = mutating.find((each) => mayBeSame(each, sample));
      const inferred: ClientSample = { ...sample, quotaType: 'mutation', usage: null };
      const isForeign = limit === undefined || (throttleMs ?? 0) > LONGEST_REQUEST_DELAY_MS;
      const own = clients.find((c) => c.quotaType === 'mutation' && mayBeSame(c, sample));
      const target = onController ?? (isForeign && limitOf(inferred) ? (own ?? inferred) : null);
      if (!target) continue;
      if (target === inferred) clients.push(inferred);
      target.throttleMs = throttleMs;
      sample.throttleMs = 0;
    }
  }
}
