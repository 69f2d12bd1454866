import type { Metric } from '@/lib/model/mbeans';
import type { Readings } from '@/lib/model/readings';
import type { NodeScrape, Scrape } from '@/lib/model/scrape';
import { asShare } from '@/lib/model/signal-row';
import { type Change, type Counters } from './counters';
import type { OneMinuteRates } from './one-minute-rates';

export const HANDLER_METERS: Metric[] = [
  'handlerIdleNanos',
  'brokerHandlerIdleNanos',
  'controllerHandlerIdleNanos',
];

/** What the admin API tells of a node; null where it is not known. */
export interface NodeFacts {
  processRoles: string | null;
  kafkaVersion: string | null;
}

interface PageFacts extends NodeFacts {
  intervalMs: number;
  readings: Readings;
  rates: OneMinuteRates;
  uptimeSeconds: number | null;
}

/** A one-minute rate starts from the meter's first five seconds, and has forgotten them by then. */
const RATE_WARM_UP_SECONDS = 20;
/** What the shared meter reads on a combined node from Kafka 4.2, with the broker's pool saturated. */
const HALF_IDLE = { from: 0.45, to: 0.65 };
/** Only a KRaft controller is ever sent these. */
const CONTROLLER_REQUESTS = ['BrokerHeartbeat', 'BrokerRegistration', 'Vote', 'BeginQuorumEpoch'];
/** One pool cannot be idle for longer than the time that passed; this is beyond any timing error. */
const TWO_POOLS = { factor: 1.2, slackSeconds: 1 };

function hasPoolMeters(kafkaVersion: string): boolean {
  const [major = 0, minor = 0] = kafkaVersion.split('.').map((part) => parseInt(part));
  return major > 4 || (major === 4 && minor >= 2);
}

const hasServed = (change: Change) =>
  change.now.of('requestTimeCount').keys.some((key) => change.growth('requestTimeCount', key));

/**
 * Handler idle of one process. On a combined node the broker's and the controller's pool feed one
 * meter: up to Kafka 4.1 it reads their sum, and from 4.2 their mean. The controller's pool is
 * taken to be idle.
 */
export function createHandlerIdle() {
  let sumsTwoPools = false;
  /** Summed over the polls that had a rate, so that the errors in timing them cancel out. */
  const watched = { idleSeconds: 0, seconds: 0, timingSeconds: 0 };

  function watchForTwoPools(change: Change, timingSeconds: number) {
    const idleSeconds = (change.growth('handlerIdleNanos') ?? NaN) / 1e9;
    const possibleIn = (seconds: number, timing: number) =>
      (seconds + timing) * TWO_POOLS.factor + TWO_POOLS.slackSeconds;
    // A counter that leapt by more than two pools could says nothing of how many there are.
    if (!(idleSeconds <= 2 * possibleIn(change.seconds, timingSeconds))) {
      Object.assign(watched, { idleSeconds: 0, seconds: 0, timingSeconds });
      return;
    }
    watched.idleSeconds += idleSeconds;
    watched.seconds += change.seconds;
    sumsTwoPools ||=
      watched.idleSeconds > possibleIn(watched.seconds, watched.timingSeconds + timingSeconds);
  }

  function isCombined(counters: Counters, { processRoles, readings }: PageFacts) {
    if (processRoles !== null) return processRoles.includes('controller');
    // With ZooKeeper every broker has a controller's beans, but none has a metadata log.
    if (counters.of('metadataOffset').size > 0 && readings.has('activeController')) return true;
    return (
      sumsTwoPools || CONTROLLER_REQUESTS.some((request) => counters.of('requests').get(request))
    );
  }

  /** It has a controller's beans, and nothing on its page tells ZooKeeper from KRaft. */
  const mayBeCombined = (counters: Counters, { processRoles, readings }: PageFacts) =>
    processRoles === null && counters.of('requests').size === 0 && readings.has('activeController');

  function brokerPartOf(shared: number, { dropped }: Scrape, { kafkaVersion }: NodeFacts) {
    if (sumsTwoPools) return shared - 1;
    if (kafkaVersion) return hasPoolMeters(kafkaVersion) ? 2 * shared - 1 : shared - 1;
    // A reading of 1 is then either an idle new broker or a saturated old one.
    return dropped.includes('brokerHandlerIdleNanos') ? null : shared - 1;
  }

  return (change: Change, node: NodeScrape, scrape: Scrape, facts: PageFacts) => {
    // A cached page was made at some time since the poll before.
    watchForTwoPools(change, (node.durationMs + (scrape.cached ? facts.intervalMs : 0)) / 1000);
    const isBroker = node.role === 'broker';
    const combined = isBroker && isCombined(change.now, facts);
    const own = isBroker ? 'brokerHandlerIdleNanos' : 'controllerHandlerIdleNanos';
    const { rates, readings, uptimeSeconds } = facts;
    const isSharedQuicker = !combined && rates.has(own) && readings.has('handlerIdleNanos');
    const hasOwn = (change.now.of(own).size > 0 || rates.has(own)) && !isSharedQuicker;
    const meter: Metric = hasOwn ? own : 'handlerIdleNanos';
    const nanosPerSec = change.rate(meter);
    // A handler books its wait with every request that it takes, so this counter has stuck.
    const isStuck = nanosPerSec === 0 && hasServed(change);
    // A one-minute rate is 0 until its first update.
    const isWarmingUp =
      rates.has(meter) && (nanosPerSec === 0 || (uptimeSeconds ?? Infinity) < RATE_WARM_UP_SECONDS);
    if (nanosPerSec === null || isStuck || isWarmingUp) return { combined, meter, idle: null };
    const idle = nanosPerSec / 1e9;
    const mayBeSaturated = idle >= HALF_IDLE.from && idle <= HALF_IDLE.to;
    if (isBroker && !combined && !hasOwn && mayBeSaturated && mayBeCombined(change.now, facts))
      return { combined, meter, idle: null };
    return {
      combined,
      meter,
      idle: asShare(combined && !hasOwn ? brokerPartOf(idle, scrape, facts) : idle),
    };
  };
}
