import { sum } from 'es-toolkit';
import { z } from 'zod';
import { createLimitLookup } from '@/lib/analysis/quotas/precedence';
import { subjectOfClient, type Evidence, type Subject } from '@/lib/model/finding';
import { clientSeriesKey } from '@/lib/model/quota';
import type { NodeSample, TopicSample } from '@/lib/model/samples';
import { isSparse } from '@/lib/model/sparse-polls';
import type { Words } from '@/lib/model/words';
import { named } from '@/lib/text/named';
import { capital, quantity, say, verb } from '@/lib/text/words';
import type { BrokerView, Poll } from '../cause';
import { compared, figure, figureLine, sourceOf } from './evidence';

const SHOWN = 3;
/** One client or topic is named as the cause when it brought this share of the growth. */
const DOMINANT_SHARE = 0.5;
/** Against its own earlier load. */
const CLEAR_GROWTH = 1.5;

const USAGE = {
  request: { label: 'thread time', metric: 'requestThreadPercent' },
  produce: { label: 'writes', metric: 'produceByteRate' },
  fetch: { label: 'reads', metric: 'fetchByteRate' },
} as const;

const TOPIC_LOAD = {
  bytesInPerSec: { unit: 'bytesPerSec', metric: 'bytesIn', label: 'Writes to' },
  bytesOutPerSec: { unit: 'bytesPerSec', metric: 'bytesOut', label: 'Reads from' },
  batchesPerSec: { unit: 'perSec', metric: 'produceBatches', label: 'Batches to' },
} as const;

const clientLoad = compared.extend({
  of: z.enum(['request', 'produce', 'fetch']),
  user: z.string().nullable(),
  clientId: z.string().nullable(),
  limit: figure,
  throttled: z.boolean(),
});

const topicLoad = compared.extend({
  of: z.enum(['bytesInPerSec', 'bytesOutPerSec', 'batchesPerSec']),
  topic: z.string(),
});

/** Those whose load on a broker grew most, and whether the first stands out as the culprit. */
export const heaviest = z.object({
  loads: z.array(z.union([clientLoad, topicLoad])),
  standsOut: z.boolean(),
});
export type Heaviest = z.infer<typeof heaviest>;

function rankByGrowth<T>(
  now: T[],
  earlier: Map<string, number | null> | undefined,
  keyOf: (item: T) => string,
  loadOf: (item: T) => number | null,
) {
  const ranked = now
    .map((item) => {
      const value = loadOf(item) ?? 0;
      // A series that the earlier reading lacks was not there yet.
      const before = earlier ? (earlier.get(keyOf(item)) ?? 0) : null;
      return { item, value, before, growth: value - (before ?? 0) };
    })
    .filter(({ growth }) => growth > 0)
    .sort((a, b) => b.growth - a.growth);
  const total = sum(ranked.map(({ growth }) => growth));
  const [top] = ranked;
  const standsOut =
    top !== undefined &&
    top.growth >= DOMINANT_SHARE * total &&
    top.value >= CLEAR_GROWTH * (top.before ?? 0);
  return { shown: ranked.slice(0, SHOWN), standsOut };
}

/**
 * A client's usage covers only the last ten seconds before a scrape. On a sparse poll the one who
 * caused the trouble may have stopped by then, and the rest must not be blamed for it.
 */
function speakForPoll(now: NodeSample, of: keyof typeof USAGE, intervalMs: number): boolean {
  if (!isSparse(intervalMs)) return true;
  const { handlerIdle, networkIdle, bytesInPerSec, bytesOutPerSec } = now.signals;
  // In percent of one thread, and a pool has at least that one.
  const busyPercent = 100 * (1 - Math.min(handlerIdle ?? 1, networkIdle ?? 1));
  const whole = { request: busyPercent, produce: bytesInPerSec, fetch: bytesOutPerSec }[of];
  const used = sum(now.clients.map(({ quotaType, usage }) => (quotaType === of && usage) || 0));
  return used >= DOMINANT_SHARE * (whole ?? 0);
}

/** Null where the broker reports no client for this kind of quota, or not those that loaded it. */
export function heaviestClients(
  { now, usageBefore }: BrokerView,
  { cluster, intervalMs }: Poll,
  of: keyof typeof USAGE,
): Heaviest | null {
  const clients = now.clients.filter(({ quotaType }) => quotaType === of);
  if (clients.length === 0) return null;
  if (!speakForPoll(now, of, intervalMs)) return null;
  const { shown, standsOut } = rankByGrowth(
    clients,
    usageBefore(),
    clientSeriesKey,
    (c) => c.usage,
  );
  const limitOf = createLimitLookup(cluster.quotas ?? []);
  const loads = shown.map(({ item, value, before }) => ({
    of,
    user: item.user,
    clientId: item.clientId,
    value,
    before,
    limit: limitOf(item)?.value ?? null,
    throttled: item.throttleMs !== 0,
  }));
  return { loads, standsOut };
}

export function heaviestTopics(broker: BrokerView, of: keyof typeof TOPIC_LOAD): Heaviest {
  const name = ({ topic }: TopicSample) => topic;
  const earlier = broker.before?.topics.map((topic) => [topic.topic, topic[of]] as const);
  const ranked = rankByGrowth(
    broker.now.topics,
    earlier && new Map(earlier),
    name,
    (topic) => topic[of],
  );
  const loads = ranked.shown.map(({ item, value, before }) => ({
    of,
    topic: item.topic,
    value,
    before,
  }));
  return { loads, standsOut: ranked.standsOut };
}

/** Clients where a quota makes the broker report them, and topics otherwise. */
export const heaviestTraffic = (broker: BrokerView, poll: Poll, way: 'in' | 'out'): Heaviest =>
  way === 'in'
    ? (heaviestClients(broker, poll, 'produce') ?? heaviestTopics(broker, 'bytesInPerSec'))
    : (heaviestClients(broker, poll, 'fetch') ?? heaviestTopics(broker, 'bytesOutPerSec'));

export function culpritOf({ loads: [top], standsOut }: Heaviest): Subject {
  if (!top || !standsOut) return {};
  return 'topic' in top ? { topic: top.topic } : subjectOfClient(top);
}

/** Whom to slow down, if anyone stands out. */
export function culpritName({ loads: [top], standsOut }: Heaviest): Words | undefined {
  if (!top || !standsOut) return undefined;
  return 'topic' in top ? say`the clients of ${named.topic(top.topic)}` : named.client(top);
}

/** Such as `, mostly from client “etl”, which stays under its quota`. */
export function blameClause({ loads: [top], standsOut }: Heaviest): Words {
  if (!top || !standsOut) return '';
  if ('topic' in top) return say`, mostly on ${named.topic(top.topic)}`;
  const underQuota = top.limit !== null && !top.throttled;
  const quota = underQuota ? say`, which ${verb('stays', 'stayed')} under its quota` : '';
  return say`, mostly from ${named.client(top)}${quota}`;
}

export const loadLines = ({ loads }: Heaviest): Evidence[] =>
  loads.flatMap((load) => {
    if ('topic' in load) {
      const { label, unit, metric } = TOPIC_LOAD[load.of];
      const source = sourceOf(metric);
      return figureLine(say`${label} ${named.topic(load.topic)}`, load, unit, { source });
    }
    const { label, metric } = USAGE[load.of];
    return figureLine(say`${capital(named.client(load))}: ${label}`, load, load.of, {
      ...(load.limit !== null && { threshold: say`${quantity(load.limit, load.of)}, the quota` }),
      source: sourceOf(metric),
    });
  });
