import { sum } from 'es-toolkit';
import { unmeasuredSignals } from '@/lib/model/broker-signals';
import type { Limits } from '@/lib/model/cluster-settings';
import type { Readings } from '@/lib/model/readings';
import type { NodeSample } from '@/lib/model/samples';
import {
  LONGEST_CACHE_MS,
  type Dialect,
  type NodeRole,
  type NodeScrape,
  type Scrape,
} from '@/lib/model/scrape';
import { ifValid } from '@/lib/model/signal-row';
import type { CheckedScrape } from '@/lib/scraping/page-checks';
import { SAME_START_MS } from '@/lib/scraping/readings';
import { createClientSampler, type ClientScrape } from './client-samples';
import { Change, Counters } from './counters';
import { createHandlerIdle, HANDLER_METERS, type NodeFacts } from './handler-idle';
import { listenerSamples } from './listener-samples';
import { networkIdle } from './network-idle';
import { indexRates, withOneMinuteRates, type OneMinuteRates } from './one-minute-rates';
import { requestErrors } from './request-errors';
import { createRequestSignals } from './request-signals';
import { dropInvalid, setRowSignals } from './row-signals';
import { createTopicSampler } from './topic-samples';
import { WHOLE } from './totals';

/** A rate over a longer gap would pass off the past as the present. */
const LONGEST_GAP = { ms: 60_000, intervals: 6 };
/** Not even two pools of handlers can be idle for longer than this in the time that has passed. */
const MOST_IDLE = { factor: 2.2, slackSeconds: 2 };
const LIFETIME_COUNTERS = ['handlerIdleNanos', 'cpuNanos', 'bytesIn'] as const;
const UNMEASURED = unmeasuredSignals();

export interface NodeContext extends NodeFacts, Pick<ClientScrape, 'limitOf'> {
  at: number;
  intervalMs: number;
}

interface Past {
  at: number;
  monotonicMs: number;
  dialect: Dialect;
  startTimeMs: number | null;
  /** The broker's own clock, where its page has it. */
  uptimeMs: number | null;
  counters: Counters;
  rates: OneMinuteRates;
  /** The poll before had another page, so this one was at most an interval old. */
  isDated: boolean;
  /** Later polls were given the same page. */
  wasRepeated: boolean;
}

export const unreadSample = (
  nodeId: number,
  role: NodeRole,
  status: NodeSample['status'],
  seconds: number,
): NodeSample => ({
  nodeId,
  role,
  up: null,
  status,
  failure: null,
  dialect: null,
  dropped: [],
  lost: [],
  seconds,
  restarted: false,
  signals: { ...UNMEASURED },
  clients: [],
  topics: [],
  addresses: [],
  errors: [],
});

function hasRestarted(past: Past, now: Past): boolean {
  if (past.startTimeMs !== null && now.startTimeMs !== null) {
    return Math.abs(now.startTimeMs - past.startTimeMs) > SAME_START_MS;
  }
  const moves = LIFETIME_COUNTERS.map(
    (counter) =>
      (now.counters.of(counter).get(WHOLE) ?? NaN) - (past.counters.of(counter).get(WHOLE) ?? NaN),
  );
  // One that falls while the others rise is a broken figure.
  const [fell, rose] = [moves.filter((move) => move < 0), moves.filter((move) => move > 0)];
  return past.dialect === now.dialect && fell.length > rose.length;
}

/** The time between the moments at which two pages were made; null if they give no rates. */
function msBetween(
  past: Past,
  now: Past,
  { intervalMs }: NodeContext,
  durationMs: number,
): number | null {
  const passedMs = now.monotonicMs - past.monotonicMs;
  // The monotonic clock stands still while this machine sleeps, so the wall clock has a say too.
  const gapMs = Math.max(passedMs, now.at - past.at);
  const longestMs = Math.max(
    past.wasRepeated ? LONGEST_CACHE_MS : LONGEST_GAP.ms,
    LONGEST_GAP.intervals * intervalMs,
  );
  if (past.dialect !== now.dialect || passedMs <= 0 || gapMs > longestMs) return null;

  const ownMs = (now.uptimeMs ?? NaN) - (past.uptimeMs ?? NaN);
  if (ownMs > 0 && ownMs <= gapMs + LONGEST_CACHE_MS) return ownMs;
  // The first page from a cache may be of any age.
  if (past.isDated) return passedMs;
  const idleNanos = (page: Past) => page.counters.of('handlerIdleNanos').get(WHOLE) ?? NaN;
  const possibleSeconds =
    (MOST_IDLE.factor * (passedMs + durationMs)) / 1000 + MOST_IDLE.slackSeconds;
  const wasOld = past.wasRepeated || (idleNanos(now) - idleNanos(past)) / 1e9 > possibleSeconds;
  return wasOld ? null : passedMs;
}

/** Turns one node's successive scrapes into samples. */
export function createNodeTracker({ clientSeriesPerBroker }: Limits) {
  let past: Past | null = null;
  let missedOne = false;
  /** The last poll got a page, if only a frozen one. */
  let hadPage = false;
  let isKnownToRepeat = false;
  let restartSeenMs: number | null = null;
  let handlerIdle = createHandlerIdle();
  const setRequestSignals = createRequestSignals();
  const sampleTopics = createTopicSampler();
  let sampleClients = createClientSampler(clientSeriesPerBroker);

  function uptimeOf({ at, monotonicMs, startTimeMs }: Past) {
    if (startTimeMs !== null) return Math.max(0, at - startTimeMs) / 1000;
    return restartSeenMs === null ? null : (monotonicMs - restartSeenMs) / 1000;
  }

  function read(
    node: NodeScrape,
    scrape: Scrape,
    readings: Readings,
    context: NodeContext,
  ): NodeSample {
    const { monotonicMs } = node;
    const { dialect, dropped, unproven, mayLackClients, lost = [], cached } = scrape;
    const startTimeMs = readings.value('startTimeMillis');
    const counters = Counters.from(readings, past?.counters);
    const now: Past = {
      at: context.at,
      monotonicMs,
      dialect,
      startTimeMs,
      uptimeMs: readings.value('uptimeMillis'),
      counters,
      rates: indexRates(scrape.oneMinuteRates),
      isDated: hadPage,
      wasRepeated: false,
    };

    const restarted = past !== null && hasRestarted(past, now);
    if (restarted) {
      restartSeenMs = monotonicMs;
      handlerIdle = createHandlerIdle();
      sampleClients = createClientSampler(clientSeriesPerBroker);
    }
    const betweenMs = past && !restarted ? msBetween(past, now, context, node.durationMs) : null;
    const before = betweenMs === null ? null : past;
    const counted = new Change(
      counters,
      before?.counters ?? null,
      (betweenMs ?? context.intervalMs) / 1000,
    );
    const change = withOneMinuteRates(counted, now.rates, before?.rates);
    const watched = before !== null && !missedOne;

    const seconds = (watched ? monotonicMs - before.monotonicMs : context.intervalMs) / 1000;
    const sample = unreadSample(node.nodeId, node.role, 'read', seconds);
    const { signals } = sample;
    const uptimeSeconds = uptimeOf(now);
    const { combined, idle, meter } = handlerIdle(change, node, scrape, {
      ...context,
      readings,
      rates: now.rates,
      uptimeSeconds,
    });
    const oneMinuteRates = [...now.rates.keys()].filter(
      (metric) => metric === meter || !HANDLER_METERS.includes(metric),
    );
    const errors = requestErrors(change);
    setRowSignals(signals, change, readings);
    setRequestSignals(signals, change);
    Object.assign(signals, networkIdle(counted, readings, { combined, uptimeSeconds }), {
      handlerIdle: idle,
      errorsPerSec: errors && sum(errors.map(({ perSec }) => perSec)),
      uptimeSeconds,
      scrapeMs: node.durationMs,
    });
    // On a combined node this gauge is the controller's.
    if (combined) signals.requestQueueSize = null;
    dropInvalid(signals);
    const topics = sampleTopics(change);
    const listeners = listenerSamples(change, readings);
    past = { ...now, counters: counted.baseForNext() };
    return {
      ...sample,
      dialect,
      dropped,
      lost,
      ...(unproven?.length && { unproven }),
      ...(mayLackClients && { mayLackClients }),
      ...(oneMinuteRates.length > 0 && { oneMinuteRates }),
      cached,
      restarted,
      clients: sampleClients({ readings, dropped, monotonicMs, watched, limitOf: context.limitOf }),
      topics,
      addresses: readings.of('ipConnectionRate').flatMap(({ tags: { ip = '' }, value }) => {
        const connectionsPerSec = ifValid({ unit: 'perSec' }, value);
        return connectionsPerSec === null ? [] : { ip, connectionsPerSec };
      }),
      listeners,
      errors: errors ?? [],
    };
  }

  return {
    /** That of the last scrape that could be read. */
    dialect: () => past?.dialect ?? null,

    sample(node: CheckedScrape, context: NodeContext): NodeSample {
      const { nodeId, role, outcome, readings, repeated } = node;
      if (repeated && past && !past.wasRepeated) {
        // What the handlers' meter seemed to show was timed as if its pages were new.
        if (!isKnownToRepeat) handlerIdle = createHandlerIdle();
        past.wasRepeated = isKnownToRepeat = true;
      }
      let sample: NodeSample;
      if (!outcome.ok) {
        sample = {
          ...unreadSample(nodeId, role, 'failed', context.intervalMs / 1000),
          failure: outcome.failure,
        };
        missedOne = true;
      } else if (repeated || !readings) {
        const { dialect, dropped, lost = [] } = outcome.value;
        sample = {
          ...unreadSample(nodeId, role, 'pending', 0),
          dialect,
          dropped,
          lost,
          cached: true,
        };
      } else {
        sample = read(node, outcome.value, readings, context);
        missedOne = false;
      }
      hadPage = outcome.ok || repeated === true;
      return sample;
    },
  };
}
