import type { Audience } from '@/lib/answer/answer-facts';
import { pollsFor } from '@/lib/answer/scrape-times';
import type { PollBatch } from '@/lib/model/poll-batch';
import { clientSeriesKey, type ClientSeries } from '@/lib/model/quota';
import type { ClientSample, NodeSample } from '@/lib/model/samples';
import type { TimeRange } from '@/lib/model/time-range';
import type { TriageQuestion } from '@/lib/model/triage';
import { bareName, readingsOf } from '@/lib/text/pasted-name';

/** Past this many, only those that were asked about or throttled are added, as ids can churn without end. */
const MOST_NAMES = 20_000;

/** A figure's highest value in the range, and before that its last one above zero. */
interface Peak {
  value: number;
  at: number;
}

interface Tally {
  seenAt: number;
  /** A client's usage and the time for which one poll saw it throttled, or a topic's bytes in and out. Null if never measured. */
  peaks: [Peak | null, Peak | null];
}

type ByBroker = Map<number, Tally>;

/** Follows who had traffic on which broker, up to the end of a range, in memory that does not grow with its length. */
export function createAudienceTally(range: TimeRange, { client, user, topic }: TriageQuestion) {
  const asked = [client, user].flatMap((name) =>
    name === undefined ? [] : readingsOf(name, { isUser: true }),
  );
  const askedTopic = topic === undefined ? undefined : bareName(topic);
  const clients = new Map<string, { series: ClientSeries & { grouped: boolean }; on: ByBroker }>();
  const traffic: ByBroker = new Map();
  const topicsSeenAt = new Map<string, number>();

  function count(on: ByBroker, broker: number, at: number, values: (number | null)[]) {
    const tally = on.get(broker) ?? { seenAt: at, peaks: [null, null] };
    on.set(broker, Object.assign(tally, { seenAt: at }));
    values.forEach((value, index) => {
      const peak = tally.peaks[index];
      if (value === null || (peak && value === 0)) return;
      if (!peak || peak.at < range.from || value >= peak.value) tally.peaks[index] = { value, at };
    });
  }

  function countClient(sample: ClientSample, { nodeId, seconds }: NodeSample, at: number) {
    const { usage, throttleMs, ...series } = sample;
    const key = clientSeriesKey(series);
    const matters =
      throttleMs || asked.some((name) => name === series.clientId || name === series.user);
    if (!clients.has(key) && (clients.size < MOST_NAMES || matters))
      clients.set(key, { series, on: new Map() });
    const known = clients.get(key);
    if (known) count(known.on, nodeId, at, [usage, throttleMs && seconds]);
  }

  return {
    add({ at, nodes, judgement }: PollBatch): void {
      if (at > pollsFor(range, [judgement.coverage]).to) return;
      for (const node of nodes) {
        for (const sample of node.clients) countClient(sample, node, at);
        for (const { topic: name, bytesInPerSec, bytesOutPerSec } of node.topics) {
          if (topicsSeenAt.size < MOST_NAMES || topicsSeenAt.has(name)) topicsSeenAt.set(name, at);
          if (name === askedTopic) count(traffic, node.nodeId, at, [bytesInPerSec, bytesOutPerSec]);
        }
      }
    },

    namesOf: (kind: keyof TriageQuestion): (string | null)[] =>
      kind === 'client' || kind === 'user'
        ? [...clients.values()].map(({ series }) =>
            kind === 'user' ? series.user : series.clientId,
          )
        : [],

    /** `since` is the start of the range, or earlier. */
    audience(since: number): Audience {
      const peaksOn = (on: ByBroker) =>
        [...on]
          .filter(([, { seenAt }]) => seenAt > since)
          .map(([brokerId, { peaks }]) => {
            const [first = null, second = null] = peaks.map(
              (one) => one && (one.at > since ? one.value : 0),
            );
            return { brokerId, first, second };
          });
      const topicNames = [...topicsSeenAt].filter(([, at]) => at > since).map(([name]) => name);
      return {
        clients: [...clients.values()]
          .map(({ series, on }) => ({
            ...series,
            brokers: peaksOn(on).map(({ brokerId, first, second }) => ({
              brokerId,
              peakUsage: first,
              throttledSeconds: second ?? 0,
            })),
          }))
          .filter(({ brokers }) => brokers.length > 0),
        limited: [],
        groups: [],
        partitions: [],
        traffic: peaksOn(traffic).map(({ brokerId, first, second }) => ({
          brokerId,
          peakBytesInPerSec: first,
          peakBytesOutPerSec: second,
        })),
        topicsMetered: topicNames.length > 0,
        topicNames,
      };
    },
  };
}
