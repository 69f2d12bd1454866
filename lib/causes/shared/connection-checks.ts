import { z } from 'zod';
import {
  hasLimit,
  limitOf,
  listenerLimitOf,
  perAddressLimits,
  type Limit,
} from '@/lib/analysis/connections/limits';
import {
  covering,
  quotaWindowSeconds,
  turnedAway,
  type Opened,
} from '@/lib/analysis/connections/turned-away';
import { findQuota } from '@/lib/analysis/quotas/reach';
import type { Settings } from '@/lib/model/admin-snapshot';
import { controllerListenersOf, interBrokerListenerOf } from '@/lib/model/listeners';
import { IP_QUOTA_KEY } from '@/lib/model/quota';
import type { ListenerSample } from '@/lib/model/samples';
import { total } from '@/lib/model/signal-row';
import type { BrokerView, Poll } from '../cause';
import { whyMissing, type Hysteresis } from './each-broker';
import { figure } from './evidence';

/** Where connections come and go, a reading can fall between one's end and the next one's start. */
const NEARLY_FULL = 0.85;
const AT_RATE = 0.8;
const MOST_ADDRESSES = 5;
const NO_SETTINGS = 'the broker’s settings have not been read';

const limit = z.object({ key: z.string(), value: z.number() });

export const reachedLimit = z.discriminatedUnion('on', [
  z.object({
    on: z.literal('count'),
    /** Null for the whole broker. */
    listener: z.string().nullable(),
    limit,
    connections: z.number(),
    blockedShare: figure,
    /** The inter-broker listener, which a full broker still serves. */
    spared: z.string().nullable(),
  }),
  z.object({ on: z.literal('blocked'), listener: z.string(), seconds: z.number() }),
  z.object({
    on: z.literal('address'),
    listener: z.string(),
    settings: z.array(z.string()),
    turnedAway: z.object({ count: z.number(), seconds: z.number() }),
  }),
  z.object({
    on: z.literal('rate'),
    listener: z.string(),
    limit: limit.nullable(),
    delayMs: z.number(),
    attemptsPerSec: figure,
    blockedShare: figure,
  }),
  z.object({
    on: z.literal('ip-quota'),
    listener: z.string(),
    delayMs: z.number(),
    /** Those that are at their quota, which is their `own` or the default. */
    addresses: z.array(
      z.object({ ip: z.string(), perSec: z.number(), quota: z.number(), own: z.boolean() }),
    ),
  }),
]);
export type ReachedLimit = z.infer<typeof reachedLimit>;

export interface Look {
  broker: BrokerView;
  poll: Poll;
  /** Null until its limits have been read. */
  settings: Settings | null;
  /** For the finding on a listener, or on the whole broker. */
  is: (listener: string | null) => Hysteresis;
}

/** Gives the limits of one sort that a broker has reached, or why that cannot be told. */
export type Check = (look: Look) => ReachedLimit[] | string;

/** A combined node's controller has limits of its own, and no clients. */
function clientListeners({ broker, settings }: Look): ListenerSample[] {
  const ofController = controllerListenersOf(settings ?? {});
  return (broker.now.listeners ?? []).filter(({ listener }) => !ofController.includes(listener));
}

const isMetricsAlone = ({ poll }: Look) => poll.gaps.metadata === 'unconfigured';

const shows = (look: Look, field: keyof ListenerSample) =>
  clientListeners(look).some((listener) => listener[field] !== null);

/** A mean delay lingers for a minute, and moves while there are new ones. */
const hasMoved = ({ recent }: BrokerView, now: ListenerSample, delay: keyof ListenerSample) =>
  recent.some(({ listeners }) =>
    listeners?.some((then) => then.listener === now.listener && then[delay] !== now[delay]),
  );

/** An acceptor that waits for a free place is counted only afterwards, so being full is the sign. */
function count(): Check {
  const last = new Map<string, { limit: number; connections: number; outgrown: boolean }>();

  /** Settings are read less often than metrics. A count that grows past its limit shows that it was raised. */
  function isOutgrown({ key, value }: Limit, connections: number): boolean {
    const was = last.get(key);
    const outgrown =
      was?.limit === value &&
      connections > value &&
      (was.outgrown || connections > was.connections);
    last.set(key, { limit: value, connections, outgrown });
    return outgrown;
  }

  return (look) => {
    const { broker, poll, settings, is } = look;
    if (!settings) return NO_SETTINGS;
    if (!hasLimit(settings, 'max.connections')) return [];
    if (!shows(look, 'connections')) return whyMissing(broker, 'how many are open');
    const listeners = clientListeners(look);
    const interBroker = listeners.length > 1 ? interBrokerListenerOf(settings) : undefined;
    const places = [
      { listener: null, limit: limitOf(settings, 'max.connections'), parts: listeners },
      ...listeners.map((one) => ({
        listener: one.listener,
        limit: listenerLimitOf(settings, one.listener, 'max.connections'),
        parts: [one],
      })),
    ];
    return places.flatMap(({ listener, limit, parts }) => {
      const connections = total(parts.map((part) => part.connections));
      if (!limit || connections === null || isOutgrown(limit, connections)) return [];
      const shares = parts.flatMap(({ blockedShare }) => blockedShare ?? []);
      const blockedShare = shares.length > 0 ? Math.max(...shares) : null;
      const keepsFilling =
        connections >= NEARLY_FULL * limit.value &&
        parts.some(
          (part) =>
            !part.rateDelayMs &&
            is(listener).above(part.blockedShare, poll.thresholds.acceptorBlockedShare),
        );
      if (connections < limit.value && !keepsFilling) return [];
      const spared = listener === null ? (interBroker ?? null) : null;
      return { on: 'count' as const, listener, limit, connections, blockedShare, spared };
    });
  };
}

/** Without the settings, a full listener shows only by its acceptor's waits, each once it has ended. */
const blocked = (): Check => (look) => {
  const { broker, poll, is } = look;
  if (!isMetricsAlone(look)) return [];
  return clientListeners(look).flatMap(({ listener, blockedSeconds: seconds, rateDelayMs }) => {
    if (!seconds || rateDelayMs) return [];
    const isLong = is(listener).above(
      seconds / broker.now.seconds,
      poll.thresholds.acceptorBlockedShare,
    );
    return isLong ? { on: 'blocked' as const, listener, seconds } : [];
  });
};

function address(): Check {
  let opened = new Map<string, Opened[]>();
  return (look) => {
    const { broker, poll, settings, is } = look;
    const listeners = clientListeners(look);
    const { seconds } = broker.now;
    const before = opened;
    opened = new Map();
    for (const { listener, openedPerSec } of listeners) {
      if (openedPerSec === null) continue;
      const polls = [...(before.get(listener) ?? []), { seconds, count: openedPerSec * seconds }];
      opened.set(listener, covering(polls, quotaWindowSeconds(settings ?? {}).most));
    }
    if (!settings && !isMetricsAlone(look)) return NO_SETTINGS;
    const limits = perAddressLimits(settings ?? {});
    if (settings && limits.length === 0) return [];
    if (!shows(look, 'attemptsPerSec') || opened.size === 0)
      return whyMissing(broker, 'the attempts to connect');
    const found: ReachedLimit[] = [];
    for (const { listener, attemptsPerSec, ipDelayMs } of listeners) {
      // An IP quota closes connections too.
      if (!settings && ipDelayMs) continue;
      const refused = turnedAway(attemptsPerSec ?? 0, opened.get(listener) ?? [], settings ?? {});
      if (!refused) return 'it takes a quota window of readings';
      if (is(listener).above(refused.count, poll.thresholds.connectionsTurnedAway))
        found.push({ on: 'address', listener, settings: limits, turnedAway: refused });
    }
    return found;
  };
}

const rate = (): Check => (look) => {
  const { broker, poll, settings, is } = look;
  const key = 'max.connection.creation.rate';
  if (!shows(look, 'rateDelayMs'))
    return settings && !hasLimit(settings, key) ? [] : whyMissing(broker, 'their delay');
  return clientListeners(look).flatMap((one) => {
    const { listener, rateDelayMs: delayMs, attemptsPerSec, blockedShare } = one;
    const isCurrent =
      blockedShare === null
        ? hasMoved(broker, one, 'rateDelayMs')
        : is(listener).above(blockedShare, poll.thresholds.acceptorBlockedShare);
    if (!delayMs || !isCurrent) return [];
    const [own, shared] = [
      listenerLimitOf(settings ?? {}, listener, key),
      limitOf(settings ?? {}, key),
    ];
    const isOwn = own && (!shared || (attemptsPerSec ?? 0) >= AT_RATE * own.value);
    const limit = isOwn ? own : shared;
    return { on: 'rate' as const, listener, limit, delayMs, attemptsPerSec, blockedShare };
  });
};

const ipQuota = (): Check => (look) => {
  const { broker, poll } = look;
  const quotas = poll.gaps.quotas ? null : poll.cluster.quotas;
  if (quotas?.every(({ key }) => key !== IP_QUOTA_KEY)) return [];
  if (!shows(look, 'ipDelayMs')) return whyMissing(broker, 'their delay');
  const quotaOf = (ip: string | null) => findQuota(quotas ?? [], IP_QUOTA_KEY, { ip })?.value;
  const limited = broker.now.addresses.flatMap(({ ip, connectionsPerSec: perSec }) => {
    const quota = quotaOf(ip) ?? quotaOf(null);
    return quota === undefined ? [] : { ip, perSec, quota, own: quotaOf(ip) !== undefined };
  });
  const addresses = limited
    .filter(({ perSec, quota }) => perSec >= AT_RATE * quota)
    .sort((a, b) => b.perSec - a.perSec)
    .slice(0, MOST_ADDRESSES);
  if (limited.length > 0 && addresses.length === 0) return [];
  // Kafka caps the delay at one sample of the window, so the mean of the longest ones stands still.
  const longestMs = 1000 * Number(look.settings?.['quota.window.size.seconds'] ?? 1);
  return clientListeners(look).flatMap((one) => {
    const { listener, ipDelayMs: delayMs } = one;
    const isCurrent =
      hasMoved(broker, one, 'ipDelayMs') || (delayMs === longestMs && addresses.length > 0);
    return delayMs && isCurrent ? { on: 'ip-quota' as const, listener, delayMs, addresses } : [];
  });
};

/** One broker's checks. They remember its earlier polls. */
export const createChecks = (): { on: ReachedLimit['on']; of: string; check: Check }[] => [
  { on: 'count', of: 'max.connections', check: count() },
  { on: 'blocked', of: 'max.connections', check: blocked() },
  { on: 'address', of: 'max.connections.per.ip', check: address() },
  { on: 'rate', of: 'max.connection.creation.rate', check: rate() },
  { on: 'ip-quota', of: 'IP quotas', check: ipQuota() },
];
