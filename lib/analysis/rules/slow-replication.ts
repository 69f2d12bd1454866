import type { NodeSample } from '@/lib/model/samples';
import { SECOND_MS } from '@/lib/model/time-range';
import { formatBrokers, formatMs, formatNumber } from '@/lib/model/units';
import { hysteresisFor, judgeable, WARMING_UP, whyMissing, type BrokerCheck } from './broker-rule';
import type { BrokerView, Rule, RuleContext, Sighting } from './rule';
import { POLLS_OF_WAITS, suspectFollowers } from './suspect-followers';
import { inBothTenses, measured, produceTimeSource, settingWithValue, sourceOf } from './wording';

/** One finding for the cluster: which follower is at fault may only come out after a few polls. */
const KEY = 'slow-replication';
/** Without the histograms to back it, the count of waiting requests must show this long a wait. */
const STALL_MS = SECOND_MS;
/** A scrape holds up a busy broker's requests, so the count runs high: a short wait needs the median too. */
const BEYOND_DOUBT = 3;

interface Wait {
  ms: number;
  stalled: boolean;
}

/** PurgatorySize also counts finished requests until they are swept, so only its rise is telling. */
function waitingRequests({ signals }: NodeSample, calm: NodeSample | null): number | null {
  const before = calm?.signals.producePurgatorySize ?? null;
  if (signals.produceDelayed !== null) return signals.produceDelayed;
  if (signals.producePurgatorySize === null || before === null) return null;
  return Math.max(0, signals.producePurgatorySize - before);
}

function waitOf(
  sample: NodeSample,
  { calm, recent }: BrokerView,
  context: RuleContext,
): Wait | null {
  const { produceRemoteMeanMs, produceRemoteP50Ms, produceRemoteP99Ms, produceRequestsPerSec } =
    sample.signals;
  if (produceRequestsPerSec === null) return null;
  const previous = recent[recent.indexOf(sample) - 1] ?? sample;
  const waitingNow = waitingRequests(sample, calm);
  // A gauge catches a healthy request in flight now and then, but seldom twice running.
  const waiting = waitingNow && Math.min(waitingNow, waitingRequests(previous, calm) ?? waitingNow);
  // Little's law, which still gives a figure when no request completes and the histograms freeze.
  const impliedMs =
    waiting === null
      ? null
      : (SECOND_MS * waiting) / Math.max(produceRequestsPerSec, 1 / sample.seconds);
  if (impliedMs !== null && impliedMs >= Math.max(STALL_MS, 2 * (produceRemoteMeanMs ?? 0))) {
    return { ms: impliedMs, stalled: true };
  }
  if (produceRequestsPerSec === 0) return { ms: 0, stalled: false };
  if (produceRemoteMeanMs !== null) return { ms: produceRemoteMeanMs, stalled: false };
  if (impliedMs === null || produceRemoteP99Ms === null) {
    return produceRemoteP50Ms === null ? null : { ms: produceRemoteP50Ms, stalled: false };
  }
  const ms = Math.min(impliedMs, produceRemoteP99Ms);
  const beyondDoubt = ms >= BEYOND_DOUBT * context.thresholds.replicationWaitMs;
  return { ms: beyondDoubt ? ms : Math.min(ms, produceRemoteP50Ms ?? ms), stalled: false };
}

const CHECK: BrokerCheck = {
  kind: 'slow-replication',
  topic: 'waits for followers',
  whyBlind(broker, context) {
    if (broker.warmingUp) return WARMING_UP;
    return waitOf(broker.now, broker, context) ? null : whyMissing(broker, 'how long writes wait');
  },
};

function describe(
  waits: (Wait & { leader: BrokerView })[],
  suspects: number[],
  context: RuleContext,
) {
  const [only] = suspects.length === 1 ? suspects : [];
  const worst = waits.reduce((a, b) => (b.ms > a.ms ? b : a));
  const leaders = waits.map(({ leader }) => leader.id);
  const follower =
    only === undefined
      ? `a follower${suspects.length > 0 && suspects.length < 4 ? ` (broker ${suspects.join(' or broker ')})` : ''}`
      : `follower broker ${only}`;
  const threshold = `over ${formatMs(context.thresholds.replicationWaitMs)}`;
  return {
    kind: 'slow-replication',
    key: KEY,
    severity: 'warning',
    subject: only === undefined ? {} : { broker: only },
    reach: { brokers: leaders, topics: null },
    // Evidence that names the follower is worth more than a longer wait.
    intensity: (only === undefined ? 0 : 1e9) + worst.ms,
    ...inBothTenses((t) =>
      worst.stalled
        ? `Writes with acks=all to ${formatBrokers(leaders)} ${t('are', 'were')} stuck waiting for ${follower}, which ${t('has', 'had')} stalled while still in the ISR.`
        : `Writes with acks=all to ${formatBrokers(leaders)} ${t('wait', 'waited')} ${formatMs(worst.ms)} for ${follower}, which ${t('is', 'was')} slow but still in the ISR.`,
    ),
    evidence: waits.slice(0, 5).flatMap(({ leader: { id, now, calm }, ms, stalled }) =>
      stalled
        ? {
            label: `Writes waiting on broker ${id}`,
            observed: `${formatNumber(waitingRequests(now, calm) ?? 0)}, with ${formatNumber(now.signals.produceRequestsPerSec ?? 0)} completing a second`,
            threshold: `a wait of over ${formatMs(STALL_MS)}`,
            source: sourceOf('produceDelayed'),
          }
        : measured(`Wait for followers on broker ${id}`, ms, formatMs, {
            before: calm?.signals.produceRemoteMeanMs ?? calm?.signals.produceRemoteP50Ms,
            threshold,
            source: produceTimeSource('Remote'),
          }),
    ),
    advice: [
      {
        text:
          only === undefined
            ? 'The data cannot tell which follower is behind, or whether the network between the brokers is at fault. Check each follower’s disk, GC and link to these leaders.'
            : `The waits show on the leaders, but broker ${only} is the follower that they have in common. Check its disk, GC and network link. Stopping it cleanly takes it out of the ISRs at once, if min ISR allows.`,
      },
      {
        text: `A follower is evicted only after ${settingWithValue(context, worst.leader.id, 'replica.lag.time.max.ms')} without catching up. If it is short of threads rather than bandwidth, raise ${settingWithValue(context, only ?? worst.leader.id, 'num.replica.fetchers')}.`,
      },
    ],
  } satisfies Sighting;
}

export const slowReplication: Rule = (context) => {
  const { brokers, blindSpots, made } = judgeable(CHECK, context);
  const is = hysteresisFor(KEY, context);
  const isLong = (wait: Wait | null): wait is Wait =>
    is.above(wait?.ms ?? null, context.thresholds.replicationWaitMs);
  const waits = brokers.flatMap((leader) => {
    const wait = waitOf(leader.now, leader, context);
    return isLong(wait) ? [{ ...wait, leader }] : [];
  });
  if (waits.length === 0) return { conditions: [], made, blindSpots };

  // A stall is the graver trouble, and shorter waits elsewhere would only blur who is behind it.
  const stall = waits.some(({ stalled }) => stalled);
  const counts = (wait: Wait | null) => isLong(wait) && (wait.stalled || !stall);
  const waitsLately = (leader: BrokerView) =>
    leader.recent.slice(-POLLS_OF_WAITS).some((sample) => counts(waitOf(sample, leader, context)));
  const suspects = suspectFollowers(context.brokers.filter(waitsLately), context);
  return { conditions: [describe(waits.filter(counts), suspects, context)], made, blindSpots };
};
