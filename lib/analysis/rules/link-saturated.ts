import { formatByteRate, formatShare } from '@/lib/model/units';
import { brokerRule, whyMissing } from './broker-rule';
import { blameClause, heaviestTraffic } from './load-growth';
import { switchedOff, type BrokerView, type Rule } from './rule';
import { inBothTenses, measured, sourceOf } from './wording';

function trafficOf({ now: { signals } }: BrokerView) {
  const direction = (way: 'in' | 'out', clients: number | null, replication: number | null) => ({
    way,
    clients,
    replication,
    total: (clients ?? 0) + (replication ?? 0),
  });
  const inbound = direction('in', signals.bytesInPerSec, signals.replicationBytesInPerSec);
  const outbound = direction('out', signals.bytesOutPerSec, signals.replicationBytesOutPerSec);
  return {
    busier: outbound.total > inbound.total ? outbound : inbound,
    complete: [inbound, outbound].every((one) => one.clients !== null && one.replication !== null),
  };
}

const judgeLinks = (speed: number) =>
  brokerRule(
    {
      kind: 'link-saturated',
      topic: 'the network link',
      whyBlind(broker, { thresholds }) {
        // A part of the traffic is enough to prove a link full, but not to clear it.
        const { busier, complete } = trafficOf(broker);
        if (complete || busier.total >= speed * thresholds.linkShare) return null;
        return whyMissing(broker, 'both client and replication bytes');
      },
    },
    (broker, context, is) => {
      const { way, clients, replication, total } = trafficOf(broker).busier;
      const share = total / speed;
      if (!is.above(share, context.thresholds.linkShare)) return null;

      const users = heaviestTraffic(broker, context, way);
      const byClients = (clients ?? 0) >= total / 4;
      return {
        subject: byClients ? users.culprit?.subject : undefined,
        intensity: Math.round(share * 10),
        ...inBothTenses(
          (t) =>
            `The network link of broker ${broker.id} ${t('is', 'was')} full ${way}bound${byClients ? blameClause(users, t('stays', 'stayed')) : ', mostly with replication'}.`,
        ),
        evidence: [
          {
            label: `Bytes ${way}, with replication`,
            observed: `${formatByteRate(total)}, ${formatShare(share)} of the link`,
            threshold: `over ${formatShare(context.thresholds.linkShare)} of ${formatByteRate(speed)}`,
          },
          ...measured('Of that, clients', clients, formatByteRate, {
            source: sourceOf(way === 'in' ? 'bytesIn' : 'bytesOut'),
          }),
          ...measured('Of that, replication', replication, formatByteRate, {
            source: sourceOf(way === 'in' ? 'replicationBytesIn' : 'replicationBytesOut'),
          }),
          ...users.evidence,
        ],
        advice: [
          {
            text: `Replication shares this link with clients, so followers fall behind next. Cap the heaviest clients with ${way === 'in' ? 'producer_byte_rate' : 'consumer_byte_rate'}, and throttle any running reassignment.`,
          },
          {
            text: 'For good: have producers compress with lz4 or zstd, spread leaders more evenly, or add brokers.',
          },
        ],
      };
    },
  );

export const linkSaturated: Rule = (context) => {
  if (context.linkBytesPerSec !== null) return judgeLinks(context.linkBytesPerSec)(context);
  const summary =
    'Cannot tell whether a network link is full: Kafka does not know its speed. Set linkSpeed for this cluster in the config.';
  return switchedOff('link-saturated', summary);
};
