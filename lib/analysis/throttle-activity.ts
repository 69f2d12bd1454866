import type { QuotaType } from '@/lib/model/quota';

interface ThrottleReading {
  quotaType: QuotaType;
  monotonicMs: number;
  /** The MBean's `throttle-time`; null for NaN. */
  throttleMs: number | null;
  usage: number | null;
  /** Null where the quota cannot be read. */
  limit: number | null;
  /** The broker was read on the previous poll, so a series with no past has only just appeared. */
  watched: boolean;
}

export interface ThrottleState {
  active: boolean;
  throttleMs: number | null;
  readAtMs: number;
  movedAtMs: number;
  /** The last move was put down to a sample expiring. */
  expired: boolean;
  limitWhenThrottled: number | null;
  /** Those that were not taken for new delays. */
  movesSinceRaise: number;
  /** Stands in for a limit that cannot be read. */
  usageWhenThrottled: number | null;
  /** When its average was first seen, for as long as that may be only an afterglow. */
  unsureSinceMs: number | null;
}

/** Kafka averages delays over two samples of this length. */
const SAMPLE_MS = 30_000;
/** A frozen average that outlives its samples is being fed equal delays. */
const LINGER_MS = 2 * SAMPLE_MS + 5_000;
/** Two expiries lie about a sample apart, which the timing of polls can shorten to this. */
const BETWEEN_EXPIRIES_MS = 18_000;
const SCRAPE_PLAY_MS = 1_000;
/** After a raise, the average moves for the last delay of the old limit and for two expiries. */
const MOVES_AFTER_RAISE = 3;
const AT_LIMIT = 0.95;
const NEAR_LIMIT = 0.6;
/** Of a fetch quota. Empty replies count a little. */
export const NEXT_TO_NOTHING = 0.1;
/** The longest delay of a request quota. An average of just this means that every delay was capped. */
const CAPPED_MS = 1000;
/** Capped delays slow a client down, so its usage falls well below what it first was. */
const WHILE_CAPPED = 0.1;
/** A consumer that is refused every fetch asks again after each delay, and those differ by the window's play. */
const RETRY_PLAY_MS = 2_000;

const CALM: ThrottleState = {
  active: false,
  throttleMs: null,
  readAtMs: -Infinity,
  movedAtMs: -Infinity,
  expired: false,
  limitWhenThrottled: null,
  movesSinceRaise: 0,
  usageWhenThrottled: null,
  unsureSinceMs: null,
};

/**
 * Tells throttling from its afterglow. `throttle-time` stays finite for a minute after the last
 * delay, moves up to twice more as its older samples expire, and stands still while delays are at
 * their cap, so neither its presence nor its movement is enough.
 */
export function nextThrottleState(
  previous: ThrottleState | null,
  reading: ThrottleReading,
): ThrottleState {
  const { throttleMs, usage, limit, monotonicMs } = reading;
  // Kafka up to 2.1 reports 0 where later versions report NaN.
  if (throttleMs === null || throttleMs <= 0) return CALM;

  const moved = throttleMs !== previous?.throttleMs;
  const active = isActive(previous, reading, throttleMs);
  const unsureSinceMs = active ? null : previous ? previous.unsureSinceMs : monotonicMs;
  const read = { active, readAtMs: monotonicMs, unsureSinceMs };
  if (!moved) return { ...previous, ...read };

  const move = { ...read, throttleMs, movedAtMs: monotonicMs, expired: !active };
  if (active)
    return { ...move, limitWhenThrottled: limit, usageWhenThrottled: usage, movesSinceRaise: 0 };
  const before = previous ?? CALM;
  const movesSinceRaise = wasRaised(before, reading) ? before.movesSinceRaise + 1 : 0;
  return { ...before, ...move, movesSinceRaise };
}

/** Since the last delay. A limit that was known and is gone has been removed, which counts. */
const wasRaised = ({ limitWhenThrottled }: ThrottleState, { limit }: ThrottleReading) =>
  (limit ?? Infinity) > (limitWhenThrottled ?? Infinity);

function isActive(previous: ThrottleState | null, reading: ThrottleReading, throttleMs: number) {
  const { usage, monotonicMs, quotaType } = reading;
  const raised = wasRaised(previous ?? CALM, reading);
  const limit = reading.limit ?? (raised ? Infinity : (previous?.usageWhenThrottled ?? null));
  const uses = (share: number) =>
    usage !== null && usage > 0 && (limit === null || usage >= share * limit);

  if (!previous)
    return reading.watched || usage === null || uses(quotaType === 'fetch' ? 0 : NEAR_LIMIT);
  if (previous.throttleMs === null) return true;

  // Whatever lingered at the last reading has expired by now, so this is of new delays.
  if (!previous.active && monotonicMs - previous.readAtMs >= 2 * SAMPLE_MS - SCRAPE_PLAY_MS)
    return true;

  // A consumer that is refused every fetch shows no usage, but an afterglow would be gone by now.
  const getsNothing = quotaType === 'fetch' && !uses(NEXT_TO_NOTHING);
  if (getsNothing && monotonicMs - (previous.unsureSinceMs ?? Infinity) > LINGER_MS) return true;

  const sinceMoved = monotonicMs - previous.movedAtMs;
  if (throttleMs !== previous.throttleMs) {
    // A client that drains its backlog comes near the new limit without being held by it.
    if (raised) return uses(AT_LIMIT) || previous.movesSinceRaise >= MOVES_AFTER_RAISE;
    if (previous.expired && sinceMoved < BETWEEN_EXPIRIES_MS) return true;
    // A throttled fetch is taken back out of the byte rate, so low usage does not clear a consumer.
    return (quotaType === 'fetch' && previous.active) || usage === null || uses(NEAR_LIMIT);
  }
  const stillMuted =
    previous.active &&
    sinceMoved < throttleMs + (getsNothing && throttleMs > RETRY_PLAY_MS ? RETRY_PLAY_MS : 0);
  const capped = quotaType === 'request' && throttleMs === CAPPED_MS && reading.limit === null;
  return stillMuted || uses(capped ? WHILE_CAPPED : AT_LIMIT) || sinceMoved > LINGER_MS;
}
