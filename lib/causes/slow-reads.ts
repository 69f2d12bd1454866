import { uniq } from 'es-toolkit';
import { z } from 'zod';
import { oldDataReaders } from '@/lib/analysis/topics/old-data-readers';
import { offsetsFreshMs } from '@/lib/model/offsets-clock';
import type { GroupLag } from '@/lib/model/samples';
import { threshold } from '@/lib/model/thresholds';
import { SECOND_MS } from '@/lib/model/time-range';
import { named } from '@/lib/text/named';
import { capital, IS, quantity, say, verb } from '@/lib/text/words';
import { defineCause, SLOWNESS, type BrokerView, type Judge, type Link, type Poll } from './cause';
import { eachBroker, WARMING_UP, whyMissing, type Hysteresis } from './shared/each-broker';
import { brokerSetting, figure, figureLine, sourceOf } from './shared/evidence';
import { busyHandlers, isMostlyWaiting } from './shared/handler-time';
import { sameBroker } from './shared/links';

declare module '@/lib/model/finding' {
  interface CauseThresholds {
    'slow-reads': 'readMeanMs' | 'readTailMs' | 'oldDataSeconds';
  }
}

const MOST_READERS = 3;
const DEFAULT_NETWORK_THREADS = 3;

const schema = z.object({
  broker: z.number(),
  /** `Local` is reading the log. The records themselves come off the disk in `ResponseSend`. */
  phase: z.enum(['Local', 'ResponseSend']),
  statistic: z.enum(['mean', 'median', 'p99']),
  ms: z.number(),
  limitMs: z.number(),
  slack: z.number(),
  fetchesPerSec: figure,
  networkIdle: figure,
  readers: z.array(
    z.object({
      group: z.string(),
      topic: z.string(),
      recordsPerSec: z.number(),
      lagRecords: z.number(),
      lagSeconds: figure,
    }),
  ),
});
type Facts = z.infer<typeof schema>;

/** `threads` is how many it keeps occupied. */
type Slowness = Pick<Facts, 'phase' | 'statistic' | 'ms' | 'limitMs'> & { threads: number };

/** Percentiles outlive slow reads by minutes, so one counts only while handlers spend that time. */
function slowToRead(broker: BrokerView, poll: Poll, is: Hysteresis): Slowness | null {
  const { signals, seconds } = broker.now;
  const { fetchConsumerLocalMeanMs: meanMs, fetchConsumerLocalP99Ms: tailMs } = signals;
  const { readMeanMs, readTailMs } = poll.thresholds;
  const perSec = signals.fetchConsumerRequestsPerSec ?? 0;
  const medianMs = signals.fetchConsumerLocalP50Ms ?? 0;
  const threadsAt = (ms: number) => (ms * perSec) / SECOND_MS;
  const busy = busyHandlers(broker, poll) ?? 0;
  const threads = meanMs === null ? busy : threadsAt(meanMs);
  const found = { phase: 'Local', limitMs: readMeanMs, threads } as const;
  if (meanMs !== null && is.above(meanMs, readMeanMs))
    return { ...found, statistic: 'mean', ms: meanMs };
  // Half of all fetches take the median or longer.
  if (meanMs === null && is.above(medianMs, readMeanMs) && busy >= threadsAt(medianMs) / 2)
    return { ...found, statistic: 'median', ms: medianMs };

  // A few reads from the disk hide among many from memory: one in a hundred, and at least one.
  if (tailMs === null || !is.above(tailMs, readTailMs)) return null;
  const tailThreads = Math.max(threadsAt(tailMs) / 100, tailMs / SECOND_MS / seconds);
  const isCurrent =
    threads - threadsAt(medianMs) >= tailThreads / 2 &&
    (meanMs !== null || isMostlyWaiting(signals.cpuCores, busy));
  return isCurrent ? { ...found, statistic: 'p99', ms: tailMs, limitMs: readTailMs } : null;
}

const sendMs = ({ now: { signals } }: BrokerView) =>
  signals.fetchConsumerResponseSendMeanMs ?? signals.fetchConsumerResponseSendP50Ms;

const networkIdleOf = ({ now: { signals } }: BrokerView) =>
  signals.busiestListenerIdle ?? signals.networkIdle;

/**
 * A consumer that is slow to take its reply has a long send time too. But that leaves the network
 * thread free, while a read from the disk holds it, and the replies behind it queue. Threads that
 * are saturated with work, not with waiting, have a finding of their own.
 */
function slowToSend(broker: BrokerView, poll: Poll, is: Hysteresis): Slowness | null {
  const { thresholds } = poll;
  const { signals } = broker.now;
  const [ms, limitMs] = [sendMs(broker), thresholds.readMeanMs];
  const idle = networkIdleOf(broker) ?? 1;
  const threads = Number(
    brokerSetting(poll, broker.id, 'num.network.threads') ?? DEFAULT_NETWORK_THREADS,
  );
  const holdsThread = is.below(idle, thresholds.networkIdle)
    ? (signals.cpuCores ?? Infinity) < ((1 - idle) * threads) / 2
    : is.above(signals.fetchConsumerResponseQueueMeanMs, limitMs);
  if (ms === null || !is.above(ms, limitMs) || !holdsThread) return null;
  const statistic = signals.fetchConsumerResponseSendMeanMs === null ? 'median' : 'mean';
  return { phase: 'ResponseSend', statistic, ms, limitMs, threads: 0 };
}

function whyBlind(broker: BrokerView): string | null {
  if (broker.warmingUp) return WARMING_UP;
  const { signals } = broker.now;
  const isMeasured =
    signals.fetchConsumerRequestsPerSec === 0 ||
    signals.fetchConsumerLocalMeanMs !== null ||
    (signals.fetchConsumerLocalP50Ms !== null && signals.handlerIdle !== null);
  return isMeasured ? null : whyMissing(broker, 'how long reads take');
}

function judge(): Judge<Facts> {
  let round: { at: number; lags: GroupLag[] } = { at: -Infinity, lags: [] };
  const judgeEachBroker = eachBroker<Facts>(
    { of: 'reads', needs: ['requestTimeMean', 'requestTimeP50'], whyBlind },
    (broker, poll, is) => {
      const { signals } = broker.now;
      if (!signals.fetchConsumerRequestsPerSec) return null;
      const slowness = slowToRead(broker, poll, is) ?? slowToSend(broker, poll, is);
      if (!slowness) return null;
      const { threads, ...found } = slowness;
      const lags = poll.at - round.at <= offsetsFreshMs(poll.intervalMs) ? round.lags : [];
      const { partitions } = poll.cluster;
      const readers = oldDataReaders(lags, partitions, broker.id, poll.thresholds.oldDataSeconds);
      const takesTheThreads =
        found.phase === 'ResponseSend' ||
        (is.below(signals.handlerIdle, poll.thresholds.handlerIdle) &&
          threads >= (busyHandlers(broker, poll) ?? 0) / 2);
      return {
        ...(!takesTheThreads && { traffic: ['fetch'] }),
        // Of polls that are alike, one that can name a reader tells more.
        intensity: found.ms * (readers.length > 0 ? 1.5 : 1),
        delayMs: found.ms,
        facts: {
          ...found,
          broker: broker.id,
          slack: is.slack,
          fetchesPerSec: signals.fetchConsumerRequestsPerSec,
          networkIdle: found.phase === 'ResponseSend' ? networkIdleOf(broker) : null,
          readers: readers.slice(0, MOST_READERS),
        },
      };
    },
  )();
  return (poll, open) => {
    if (poll.groupLag) round = { at: poll.at, lags: poll.groupLag };
    return judgeEachBroker(poll, open);
  };
}

function words({ broker, phase, statistic, ms, limitMs, slack, readers, ...facts }: Facts) {
  const [where, act] = [named.broker(broker), phase === 'Local' ? 'read' : 'send'];
  const howLong = {
    mean: say`${quantity(ms, 'ms')} a fetch on average`,
    median: say`${quantity(ms, 'ms')} or more for half of all fetches`,
    p99: say`${quantity(ms, 'ms')} or more for one fetch in a hundred`,
  }[statistic];
  const groups = uniq(readers.map(({ group }) => group));
  const reads = groups.length > 1 ? 'read' : verb('reads', 'read');
  const suspects =
    groups.length > 0 ? say`, while ${named.groups(groups)} ${reads} old data there` : '';
  return {
    summary: say`${capital(where)} ${IS} slow to ${act} what consumers fetch, taking ${howLong}${suspects}.`,
    evidence: [
      ...figureLine(`Time to ${act} (${statistic})`, ms, 'ms', {
        bound: { over: limitMs, slack },
        source: `kafka.network:type=RequestMetrics,name=${phase}TimeMs,request=FetchConsumer`,
      }),
      ...figureLine('Consumer fetches', facts.fetchesPerSec, 'perSec'),
      ...figureLine('Network threads idle', facts.networkIdle, 'share', {
        source: sourceOf('networkWaitNanos'),
      }),
      ...readers.map(({ group, topic, recordsPerSec, lagRecords, lagSeconds }) => ({
        label: say`${capital(named.group(group))} on ${named.topic(topic)}`,
        observed: say`${quantity(recordsPerSec, 'number')} records a second, ${lagSeconds === null ? say`${quantity(lagRecords, 'count')} records` : quantity(lagSeconds, 'seconds')} behind`,
        source: 'OffsetFetch and ListOffsets requests',
      })),
    ],
    advice: [
      {
        text:
          groups.length > 0
            ? say`Old records come from the disk, and push recent ones out of the page cache. Pause ${named.groups(groups)}, or slow the reading with a consumer_byte_rate quota, and see whether this ends.`
            : 'No consumer group was seen to read old data there. A consumer that commits nothing, or a replica that catches up, empties the page cache just as well.',
      },
      {
        text: say`Check the log volumes of ${where} with iostat -x 1. If they are idle, look for old clients that force a format conversion, or fetches of very many partitions.`,
      },
    ],
  };
}

/** Its reach is narrowed to fetches unless the reads occupy threads that writes need too. */
const holdsThreads: Link = (cause, effect) => !cause.reach.traffic && sameBroker(cause, effect);

export const slowReads = defineCause({
  ...SLOWNESS,
  kind: 'slow-reads',
  title: 'Slow reads',
  hurts: ['produce', 'fetch'],
  explains: { 'handler-saturated': holdsThreads, 'network-threads-saturated': holdsThreads },
  thresholds: {
    readMeanMs: threshold(
      50,
      'number',
      'Reads are slow past this mean time to read or send a consumer’s fetch. Waiting for records does not count.',
    ),
    readTailMs: threshold(
      500,
      'number',
      'Reads are slow past this p99 local time, however good the mean.',
    ),
    oldDataSeconds: threshold(
      120,
      'number',
      'A group that reads this far behind is named beside slow reads.',
    ),
  },
  charts: {
    signals: [
      'fetchConsumerLocalMeanMs',
      'fetchConsumerLocalP99Ms',
      'fetchConsumerResponseSendMeanMs',
    ],
    isr: false,
  },
  facts: { version: 1, schema },
  judge,
  words,
  passed: {
    words: say`Consumers’ fetches ${verb('do', 'did')} not wait for the disk`,
    beliedBy: [],
  },
  forTeam: () => ({ seen: 'Fetches took longer, and lag may have grown.', change: null }),
  action: 'Check the broker’s log volumes with iostat -x 1.',
  brief: ({ ms, statistic, readers }) => ({
    figure: say`${quantity(ms, 'ms')} a fetch (${statistic})`,
    action:
      readers.length > 0
        ? say`Pause or slow ${named.groups(uniq(readers.map(({ group }) => group)))}, and see whether this ends.`
        : undefined,
  }),
  margin: {
    signals: ['fetchConsumerLocalMeanMs'],
    limit: 'readMeanMs',
    words: (ms) => `mean time to read the log ${ms} at most`,
  },
});
