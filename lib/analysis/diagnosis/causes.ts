import { FINDING_KINDS, makesSlow, type Condition, type FindingKind } from '@/lib/model/finding';
import { MINUTE_MS } from '@/lib/model/time-range';
import { countedKey } from '../rules/rule';

/** A condition has a start once it is a finding. */
type Dated = Condition & { since?: number };
type Link = (cause: Dated, effect: Dated) => boolean;

/** Well above the usual `replica.lag.time.max.ms`. */
const EVICTED_WITHIN_MS = 2 * MINUTE_MS;

const sameBroker: Link = (cause, effect) =>
  cause.subject.broker !== undefined && cause.subject.broker === effect.subject.broker;

const overlapping: Link = ({ reach }, effect) =>
  reach.brokers.some((id) => effect.reach.brokers.includes(id));

/** A struggling leader starves its followers, so they look slow though the fault is its own. */
const leads: Link = ({ subject }, { reach }) =>
  reach.brokers.length === 1 && reach.brokers[0] === subject.broker;

const unattributed: Link = (cause, effect) =>
  effect.subject.broker === undefined && overlapping(cause, effect);

/** Writes wait for a stalled follower until it is evicted. Often only one of the two names it. */
const evictedAfterWaiting: Link = (cause, effect) => {
  const waitedMs = (cause.since ?? NaN) - (effect.since ?? NaN);
  const mayBeSame = unattributed(cause, effect) || unattributed(effect, cause);
  return mayBeSame && waitedMs >= 0 && waitedMs <= EVICTED_WITHIN_MS;
};

const either =
  (...links: Link[]): Link =>
  (cause, effect) =>
    links.some((link) => link(cause, effect));

const followsOrLeads = either(sameBroker, leads, unattributed);

const OF_A_STRUGGLING_BROKER = {
  'isr-flapping': followsOrLeads,
  'slow-replication': followsOrLeads,
  'under-replicated': either(sameBroker, leads),
  'request-errors': sameBroker,
};

/** What each kind of trouble can bring about. No chain of these leads back to its start. */
const EFFECTS: Partial<Record<FindingKind, Partial<Record<FindingKind, Link>>>> = {
  'broker-down': {
    'partition-offline': either(sameBroker, unattributed),
    'under-min-isr': sameBroker,
    'under-replicated': sameBroker,
    'slow-replication': either(sameBroker, unattributed),
  },
  'partition-offline': { 'request-errors': overlapping },
  'under-min-isr': {
    'under-replicated': either(sameBroker, unattributed),
    'slow-replication': either(sameBroker, unattributed),
    'request-errors': overlapping,
  },
  'gc-pressure': {
    ...OF_A_STRUGGLING_BROKER,
    'slow-storage': sameBroker,
    'handler-saturated': sameBroker,
    'network-threads-saturated': sameBroker,
  },
  'link-saturated': { ...OF_A_STRUGGLING_BROKER, 'network-threads-saturated': sameBroker },
  'slow-storage': { ...OF_A_STRUGGLING_BROKER, 'handler-saturated': sameBroker },
  'handler-saturated': OF_A_STRUGGLING_BROKER,
  'network-threads-saturated': OF_A_STRUGGLING_BROKER,
  'isr-flapping': {
    'under-min-isr': sameBroker,
    'under-replicated': either(sameBroker, unattributed),
    'slow-replication': either(sameBroker, unattributed),
    'request-errors': overlapping,
  },
  'under-replicated': { 'slow-replication': either(sameBroker, evictedAfterWaiting) },
};

export function explains(cause: Dated, effect: Dated): boolean {
  if (effect.kind === 'latency-unexplained' && cause.kind !== effect.kind) {
    return makesSlow(cause.kind) && overlapping(cause, effect);
  }
  // Counters and metadata can show one trouble twice, and the finding that says more then leads.
  if (cause.kind === effect.kind) {
    return (
      cause.key !== effect.key &&
      effect.key === countedKey(effect.kind) &&
      overlapping(cause, effect)
    );
  }
  return EFFECTS[cause.kind]?.[effect.kind]?.(cause, effect) ?? false;
}

const byKind = (a: Condition, b: Condition) =>
  FINDING_KINDS.indexOf(a.kind) - FINDING_KINDS.indexOf(b.kind);

/** Maps each condition that another explains to the root of its chain. */
export function rootCauses<T extends Condition>(conditions: T[]): Map<T, T> {
  const candidates = conditions
    .filter(({ kind }) => kind in EFFECTS || makesSlow(kind))
    .sort(byKind);
  const causeOf = (effect: T) => candidates.find((cause) => explains(cause, effect));
  const roots = new Map<T, T>();
  for (const effect of candidates) {
    for (let cause = causeOf(effect); cause; cause = causeOf(cause)) roots.set(effect, cause);
  }
  return roots;
}
