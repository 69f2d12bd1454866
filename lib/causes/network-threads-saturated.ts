import { z } from 'zod';
import { threshold } from '@/lib/model/thresholds';
import { named } from '@/lib/text/named';
import { ARE, quantity, say, verb } from '@/lib/text/words';
import { defineCause, SLOWNESS, type BrokerView, type Judge, type Poll } from './cause';
import { eachBroker, WARMING_UP, whyMissing } from './shared/each-broker';
import {
  againstBefore,
  brokerSetting,
  compared,
  figure,
  figureLine,
  produceTimeSource,
  setting,
  sourceOf,
  withValue,
} from './shared/evidence';
import {
  blameClause,
  culpritName,
  culpritOf,
  heaviest,
  heaviestClients,
  heaviestTraffic,
  loadLines,
} from './shared/heaviest';
import { OF_A_STRUGGLING_BROKER } from './shared/links';

declare module '@/lib/model/finding' {
  interface CauseThresholds {
    'network-threads-saturated': 'networkIdle';
  }
}

/** Idle listeners dilute the broker's own average, so the busiest one counts where it is shown. */
const idleOf = ({ now: { signals } }: BrokerView) =>
  signals.busiestListenerIdle ?? signals.networkIdle;

const schema = z.object({
  broker: z.number(),
  idle: z.number(),
  perListener: z.boolean(),
  limit: z.number(),
  slack: z.number(),
  requestsPerSec: compared,
  responseQueueP99Ms: figure,
  heaviest,
  networkThreads: setting,
});

const judgeEachBroker: () => Judge<z.infer<typeof schema>> = eachBroker(
  {
    of: 'network threads',
    whyBlind(broker) {
      if (broker.warmingUp) return WARMING_UP;
      return idleOf(broker) === null ? whyMissing(broker, 'their idle time') : null;
    },
  },
  (broker, poll, is) => {
    const [idle, limit] = [idleOf(broker), poll.thresholds.networkIdle];
    if (idle === null || !is.below(idle, limit)) return null;
    const { signals } = broker.now;
    const way = (signals.bytesOutPerSec ?? 0) > (signals.bytesInPerSec ?? 0) ? 'out' : 'in';
    const users = heaviestClients(broker, poll, 'request') ?? heaviestTraffic(broker, poll, way);
    return {
      subject: culpritOf(users),
      intensity: Math.round((1 - idle) * 5),
      facts: {
        broker: broker.id,
        idle,
        perListener: signals.busiestListenerIdle !== null,
        limit,
        slack: is.slack,
        requestsPerSec: againstBefore(broker, 'requestsPerSec'),
        responseQueueP99Ms: signals.produceResponseQueueP99Ms,
        heaviest: users,
        networkThreads: brokerSetting(poll, broker.id, 'num.network.threads'),
      },
    };
  },
);

function averagedOnly({ brokers }: Poll) {
  const ids = brokers
    .filter(
      ({ now, recent }) =>
        recent.length > 2 &&
        now.signals.networkIdle !== null &&
        recent.every(({ signals }) => signals.busiestListenerIdle === null),
    )
    .map(({ id }) => id);
  const summary = say`Cannot check each listener’s network threads on ${named.brokers(ids)}: the exporter shows only their average, in which idle listeners can hide a busy one.`;
  return ids.length > 0 ? [{ summary, brokers: ids, essential: false }] : [];
}

export const networkThreadsSaturated = defineCause({
  ...SLOWNESS,
  kind: 'network-threads-saturated',
  title: 'Network threads saturated',
  averages: 'time',
  hurts: ['produce', 'fetch'],
  explains: OF_A_STRUGGLING_BROKER,
  thresholds: {
    networkIdle: threshold(
      0.3,
      'share',
      'The network threads of a listener are saturated when idle for less than this share of the time.',
    ),
  },
  charts: { signals: ['busiestListenerIdle', 'networkIdle', 'requestsPerSec'], isr: false },
  facts: { version: 1, schema },
  judge: () => {
    const judge = judgeEachBroker();
    return (poll, open) => {
      const judged = judge(poll, open);
      return judged && { ...judged, blindSpots: [...judged.blindSpots, ...averagedOnly(poll)] };
    };
  },
  settings: ({ networkThreads }) => networkThreads,
  words: ({ broker, idle, perListener, limit, slack, ...facts }) => ({
    summary: say`The network threads of ${named.broker(broker)} ${ARE} saturated${blameClause(facts.heaviest)}.`,
    evidence: [
      ...figureLine(perListener ? 'Idle, busiest listener' : 'Network idle', idle, 'share', {
        bound: { under: limit, slack },
        source: sourceOf(perListener ? 'networkWaitNanos' : 'networkIdle'),
      }),
      ...figureLine('Requests a second', facts.requestsPerSec, 'number', {
        source: sourceOf('requests'),
      }),
      ...figureLine('Produce wait to be sent (p99)', facts.responseQueueP99Ms, 'ms', {
        source: produceTimeSource('ResponseQueue'),
      }),
      ...loadLines(facts.heaviest),
    ],
    advice: [
      {
        text: 'These threads read and send every request, and do the TLS work. Look for many small requests, a storm of new connections, or consumers reading old data from disk. A request_percentage quota counts their time too.',
      },
      {
        text: `If the host has spare CPU, raise ${withValue('num.network.threads', facts.networkThreads)}; it can be changed without a restart.`,
      },
    ],
  }),
  passed: { words: say`Network threads ${verb('have', 'had')} time to spare`, beliedBy: [] },
  action: 'Find the heaviest clients. With CPU to spare, raise num.network.threads.',
  brief: ({ idle, heaviest }) => {
    const culprit = culpritName(heaviest);
    return {
      figure: say`Network threads ${quantity(idle, 'share')} idle`,
      action: culprit && say`Slow ${culprit}, or with CPU to spare raise num.network.threads.`,
    };
  },
  margin: {
    signals: ['busiestListenerIdle', 'networkIdle'],
    limit: 'networkIdle',
    words: (idle) => `network threads ${idle} idle at the least`,
  },
});
