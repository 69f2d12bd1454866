import { z } from 'zod';
import { threshold } from '@/lib/model/thresholds';
import { named } from '@/lib/text/named';
import { IS, quantity, say, verb } from '@/lib/text/words';
import { defineCause, SLOWNESS, switchedOff, type BrokerView } from './cause';
import { eachBroker, whyMissing } from './shared/each-broker';
import { crossed, figure, figureLine, sourceOf } from './shared/evidence';
import {
  blameClause,
  culpritName,
  culpritOf,
  heaviest,
  heaviestTraffic,
  loadLines,
} from './shared/heaviest';
import { OF_A_STRUGGLING_BROKER, sameBroker } from './shared/links';

declare module '@/lib/model/finding' {
  interface CauseThresholds {
    'link-saturated': 'linkShare';
  }
}

const schema = z.object({
  broker: z.number(),
  way: z.enum(['in', 'out']),
  /** These four are in bytes a second. */
  speed: z.number(),
  total: z.number(),
  clients: figure,
  replication: figure,
  limit: z.number(),
  slack: z.number(),
  byClients: z.boolean(),
  heaviest,
});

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
  eachBroker<z.infer<typeof schema>>(
    {
      of: 'the network link',
      whyBlind(broker, { thresholds }) {
        // A part of the traffic is enough to prove a link full, but not to clear it.
        const { busier, complete } = trafficOf(broker);
        if (complete || busier.total >= speed * thresholds.linkShare) return null;
        return whyMissing(broker, 'both client and replication bytes');
      },
    },
    (broker, poll, is) => {
      const [traffic, limit] = [trafficOf(broker).busier, poll.thresholds.linkShare];
      const share = traffic.total / speed;
      if (!is.above(share, limit)) return null;
      const users = heaviestTraffic(broker, poll, traffic.way);
      const byClients = (traffic.clients ?? 0) >= traffic.total / 4;
      return {
        subject: byClients ? culpritOf(users) : {},
        intensity: Math.round(share * 10),
        facts: {
          ...traffic,
          broker: broker.id,
          speed,
          limit,
          slack: is.slack,
          byClients,
          heaviest: users,
        },
      };
    },
  )();

export const linkSaturated = defineCause({
  ...SLOWNESS,
  kind: 'link-saturated',
  title: 'Link saturated',
  averages: 'time',
  hurts: ['produce', 'fetch'],
  explains: {
    ...OF_A_STRUGGLING_BROKER,
    'network-threads-saturated': sameBroker,
    'slow-reads': sameBroker,
  },
  thresholds: {
    linkShare: threshold(0.8, 'share', 'The link is saturated past this share of its speed.'),
  },
  charts: {
    signals: [
      'bytesInPerSec',
      'bytesOutPerSec',
      'replicationBytesInPerSec',
      'replicationBytesOutPerSec',
    ],
    isr: false,
    culprit: ['produce', 'fetch'],
  },
  facts: { version: 1, schema },
  judge: () => (poll, open) =>
    poll.linkBytesPerSec === null
      ? switchedOff(
          'Cannot tell whether a network link is full: Kafka does not know its speed. Set linkSpeed for this cluster in the config.',
        )
      : judgeLinks(poll.linkBytesPerSec)(poll, open),
  settings: ({ speed }) => speed,
  words({ broker, way, speed, total, limit, slack, ...facts }) {
    const past = crossed(total / speed, 'share', { over: limit, slack });
    return {
      summary: say`The network link of ${named.broker(broker)} ${IS} full ${way}bound${facts.byClients ? blameClause(facts.heaviest) : ', mostly with replication'}.`,
      evidence: [
        {
          label: `Bytes ${way}, with replication`,
          observed: say`${quantity(total / speed, 'share')} of the link: ${quantity(total, 'bytesPerSec')} of ${quantity(speed, 'bytesPerSec')}`,
          ...(past && { threshold: past }),
        },
        ...figureLine('Of that, clients', facts.clients, 'bytesPerSec', {
          source: sourceOf(way === 'in' ? 'bytesIn' : 'bytesOut'),
        }),
        ...figureLine('Of that, replication', facts.replication, 'bytesPerSec', {
          source: sourceOf(way === 'in' ? 'replicationBytesIn' : 'replicationBytesOut'),
        }),
        ...loadLines(facts.heaviest),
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
  passed: { words: say`Network links ${verb('have', 'had')} room`, beliedBy: [] },
  action: 'Cap the heaviest clients with a quota, and throttle any reassignment.',
  brief: ({ total, speed, way, byClients, heaviest }) => ({
    figure: say`${quantity(total / speed, 'share')} of the link, ${way}bound`,
    action: byClients
      ? say`Cap ${culpritName(heaviest) ?? 'the heaviest clients'} with a ${way === 'in' ? 'producer' : 'consumer'}_byte_rate quota.`
      : 'Throttle any running reassignment, or spread leaders more evenly.',
  }),
});
