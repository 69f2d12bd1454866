import { formatMs, formatNumber, formatShare } from '@/lib/model/units';
import { brokerRule, WARMING_UP, whyMissing } from './broker-rule';
import { blameClause, heaviestClients, heaviestTraffic } from './load-growth';
import type { BrokerView } from './rule';
import { inBothTenses, measured, produceTimeSource, settingWithValue, sourceOf } from './wording';

/** Idle listeners dilute the broker's own average, so the busiest one counts where it is shown. */
const idleOf = ({ now: { signals } }: BrokerView) =>
  signals.busiestListenerIdle ?? signals.networkIdle;

export const networkThreadsSaturated = brokerRule(
  {
    kind: 'network-threads-saturated',
    topic: 'network threads',
    whyBlind(broker) {
      if (broker.warmingUp) return WARMING_UP;
      return idleOf(broker) === null ? whyMissing(broker, 'their idle time') : null;
    },
  },
  (broker, context, is) => {
    const idle = idleOf(broker);
    if (idle === null || !is.below(idle, context.thresholds.networkIdle)) return null;

    const { signals } = broker.now;
    const perListener = signals.busiestListenerIdle !== null;
    const way = (signals.bytesOutPerSec ?? 0) > (signals.bytesInPerSec ?? 0) ? 'out' : 'in';
    const users =
      heaviestClients(broker, context, 'request') ?? heaviestTraffic(broker, context, way);
    return {
      subject: users.culprit?.subject,
      intensity: Math.round((1 - idle) * 5),
      ...inBothTenses(
        (t) =>
          `The network threads of broker ${broker.id} ${t('are', 'were')} saturated${blameClause(users, t('stays', 'stayed'))}.`,
      ),
      evidence: [
        ...measured(perListener ? 'Idle, busiest listener' : 'Network idle', idle, formatShare, {
          threshold: `under ${formatShare(context.thresholds.networkIdle)}`,
          source: sourceOf(perListener ? 'networkWaitNanos' : 'networkIdle'),
        }),
        ...measured('Requests a second', signals.requestsPerSec, formatNumber, {
          before: broker.calm?.signals.requestsPerSec,
          source: sourceOf('requests'),
        }),
        ...measured('Produce wait to be sent (p99)', signals.produceResponseQueueP99Ms, formatMs, {
          source: produceTimeSource('ResponseQueue'),
        }),
        ...users.evidence,
      ],
      advice: [
        {
          text: 'These threads read and send every request, and do the TLS work. Look for many small requests, a storm of new connections, or consumers reading old data from disk. A request_percentage quota counts their time too.',
        },
        {
          text: `If the host has spare CPU, raise ${settingWithValue(context, broker.id, 'num.network.threads')}; it can be changed without a restart.`,
        },
      ],
    };
  },
);
