import { z } from 'zod';
import type { Limit } from '@/lib/analysis/connections/limits';
import { groupBy } from '@/lib/analysis/group-by';
import { firstLiveBroker, quotaCommand, withCommands } from '@/lib/analysis/quotas/commands';
import type { Advice } from '@/lib/model/finding';
import { IP_QUOTA_KEY } from '@/lib/model/quota';
import { USUAL_INTERVAL_MS } from '@/lib/model/sparse-polls';
import { threshold } from '@/lib/model/thresholds';
import { SECOND_MS } from '@/lib/model/time-range';
import { formatCount, formatList, formatNumber } from '@/lib/model/units';
import { named } from '@/lib/text/named';
import { kafkaTool } from '@/lib/text/kafka-command';
import { shellQuote } from '@/lib/text/shell-quote';
import { capital, IS, list, quantity, say, verb } from '@/lib/text/words';
import {
  defineCause,
  WARNING,
  type Brief,
  type Condition,
  type Judge,
  type Sequel,
  type Told,
} from './cause';
import { createChecks, reachedLimit, type ReachedLimit } from './shared/connection-checks';
import { hysteresis } from './shared/each-broker';
import { figureLine, sourceOf } from './shared/evidence';

declare module '@/lib/model/finding' {
  interface CauseThresholds {
    'connections-limited': 'acceptorBlockedShare' | 'connectionsTurnedAway';
  }
}

const KIND = 'connections-limited';

const schema = z.intersection(
  reachedLimit,
  z.object({ broker: z.number(), bootstrap: z.string().nullable() }),
);
type Facts = z.infer<typeof schema>;
type On<Sort> = Extract<Facts, { on: Sort }>;

function judge(): Judge<Facts> {
  let checksOf = new Map<number, ReturnType<typeof createChecks>>();
  return (poll, open) => {
    checksOf = new Map(poll.brokers.map(({ id }) => [id, checksOf.get(id) ?? createChecks()]));
    const bootstrap = firstLiveBroker(poll.cluster.brokers);
    const lastingSeconds = (poll.thresholds.confirmPolls * USUAL_INTERVAL_MS) / SECOND_MS;
    const read = poll.brokers.filter(({ now }) => now.status === 'read');
    const results = read.flatMap((broker) => {
      const all = poll.cluster.brokerConfigs.get(broker.id);
      const settings = all && 'max.connections' in all ? all : null;
      return (checksOf.get(broker.id) ?? []).map(({ on, of, check }) => {
        const keyOf = (listener: string | null) => `${broker.id}:${on}:${listener ?? ''}`;
        const is = (listener: string | null) => hysteresis(open.has(keyOf(listener)), poll);
        return { id: broker.id, of, keyOf, found: check({ broker, poll, settings, is }) };
      });
    });
    const conditions = results.flatMap(({ id, keyOf, found }) =>
      (typeof found === 'string' ? [] : found).map((reached): Condition<Facts> => ({
        key: keyOf(reached.listener),
        severity: 'warning',
        subject: { broker: id },
        reach: { brokers: [id], topics: null },
        expected: false,
        // One wait this long has lasted already, and is counted only once.
        ...(reached.on === 'blocked' &&
          reached.seconds >= lastingSeconds && {
            confirmed: 'at-once',
            lastedMs: Math.round(reached.seconds * SECOND_MS),
          }),
        delayMs: 'delayMs' in reached ? reached.delayMs : null,
        facts: { ...reached, broker: id, bootstrap },
      })),
    );
    const blind = results.flatMap(({ found: why, ...rest }) =>
      typeof why === 'string' ? { ...rest, why } : [],
    );
    const gaps = [...groupBy(blind, ({ id, why }) => `${id} ${why}`).values()].map((alike) => ({
      ...alike[0],
      of: formatList(alike.map(({ of }) => of)),
    }));
    return {
      conditions,
      checked: read.map(({ id }) => id).filter((id) => blind.every((one) => one.id !== id)),
      blindSpots: [...groupBy(gaps, ({ of, why }) => of + why).values()].map((alike) => {
        const [{ of, why }, brokers] = [alike[0], alike.map(({ id }) => id)];
        const summary = say`Cannot check connections against ${of} on ${named.brokers(brokers)}: ${why}.`;
        return { summary, brokers, essential: false };
      }),
      // One limit can be in sight while another is not.
      wasChecked({ key }) {
        const own = results.find(({ keyOf }) => key.startsWith(`${KIND}:${keyOf(null)}`));
        return own && typeof own.found !== 'string';
      },
    };
  };
}

const place = ({ broker, listener }: Facts) =>
  listener === null ? named.broker(broker) : say`listener ${listener} of ${named.broker(broker)}`;

function raise({ broker, bootstrap }: Facts, { key, value }: Limit, text: string): Advice {
  const setTo = (limit: number) =>
    `${kafkaTool('kafka-configs', bootstrap)} --alter --entity-type brokers --entity-name ${broker} --add-config ${shellQuote(`${key}=${limit}`)}`;
  return { text, command: setTo(2 * value), undo: setTo(value) };
}

const blockedLine = (share: number | null) =>
  figureLine('Time in which no connection could be taken', share || null, 'share', {
    source: sourceOf('acceptorBlockedNanos'),
  });

const findThem = ({ broker }: Facts): Advice => ({
  text: say`The metrics do not say whose connections these are. On the host of ${named.broker(broker)}, ss -tn lists them by address. Look for an application that makes a client for each request, or never closes one.`,
});

function tellCount(facts: On<'count'>): Told {
  const { limit, connections, spared } = facts;
  const state =
    connections >= limit.value
      ? say`${verb('has', 'had')} reached`
      : say`${verb('keeps', 'kept')} reaching`;
  const but = spared ? `, except on listener ${spared},` : '';
  return {
    summary: say`${capital(place(facts))} ${state} its limit of ${formatCount(limit.value, 'connection')}, so a new one${but} ${verb('has', 'had')} to wait until another ${verb('closes', 'closed')}.`,
    evidence: [
      ...figureLine('Open connections', connections, 'count', {
        threshold: `${limit.key}=${limit.value}`,
        source: sourceOf('connectionCount'),
      }),
      ...blockedLine(facts.blockedShare),
    ],
    advice: [
      raise(
        facts,
        limit,
        `If the clients need that many, raise ${limit.key}; this doubles it, without a restart. The command needs a connection too: if it hangs, point it at ${spared ? `listener ${spared}` : 'a listener that has room'}.`,
      ),
      findThem(facts),
    ],
  };
}

const tellBlocked = (facts: On<'blocked'>): Told => ({
  summary: say`${capital(place(facts))} ${verb('makes', 'made')} new connections wait, as it does at a limit on connections.`,
  evidence: figureLine('Time in which no connection could be taken', facts.seconds, 'seconds', {
    source: sourceOf('acceptorBlockedNanos'),
  }),
  advice: [
    {
      text: 'The limit is not known for this time. Look at max.connections and max.connection.creation.rate, of the broker and of that listener.',
    },
    findThem(facts),
  ],
});

function tellAddress(facts: On<'address'>): Told {
  const { count, seconds } = facts.turnedAway;
  return {
    summary: say`${capital(place(facts))} ${verb('turns', 'turned')} away connections${facts.settings.length > 0 ? '' : ', probably'} from an address that ${verb('has', 'had')} all that max.connections.per.ip or its overrides allow.`,
    evidence: [
      {
        label: 'Attempts that opened no connection',
        observed: say`at least ${quantity(count, 'count')} in ${quantity(seconds, 'seconds')}`,
        source: `${sourceOf('listenerAcceptRate')}, less connection-creation-total`,
      },
      {
        label: 'Limit',
        observed: facts.settings.join('; ') || 'not known for this time',
        source: 'DescribeConfigs request',
      },
    ],
    advice: [
      {
        text: say`The log of ${named.broker(facts.broker)} names the address: search it for “Rejected connection from”.`,
      },
      {
        text: 'Clients behind one NAT gateway or load balancer share an address: give it more in max.connections.per.ip.overrides, which needs no restart. Otherwise, look there for an application that never closes its clients.',
      },
    ],
  };
}

function tellRate(facts: On<'rate'>): Told {
  const { limit, delayMs } = facts;
  const rule = limit ? `${limit.key}=${limit.value}` : 'max.connection.creation.rate';
  return {
    summary: say`${capital(place(facts))} ${verb('makes', 'made')} new connections queue, as they ${verb('come', 'came')} faster than ${rule} ${verb('allows', 'allowed')}.`,
    evidence: [
      ...figureLine('Pause before taking the next (mean)', delayMs, 'ms', {
        threshold: 'any',
        source: sourceOf('acceptThrottleTime'),
      }),
      ...figureLine('New connections taken', facts.attemptsPerSec, 'perSec', {
        source: sourceOf('listenerAcceptRate'),
      }),
      ...blockedLine(facts.blockedShare),
    ],
    advice: [
      findThem(facts),
      ...(limit
        ? [
            raise(
              facts,
              limit,
              'If the broker has CPU to spare for more handshakes, double the limit.',
            ),
          ]
        : []),
    ],
  };
}

function tellIpQuota(facts: On<'ip-quota'>, { quotaSetup }: Sequel): Told {
  const { addresses, bootstrap } = facts;
  const [first, another] = addresses;
  const atQuota = list(addresses.map(({ ip }) => named.entity({ ip })));
  return {
    summary: say`${capital(place(facts))} ${verb('holds', 'held')} and then ${verb('closes', 'closed')} new connections past a ${IP_QUOTA_KEY} quota${first ? say`, which ${atQuota} ${another ? verb('have', 'had') : verb('has', 'had')} reached` : ''}.`,
    evidence: [
      ...figureLine('Time held (mean)', facts.delayMs, 'ms', {
        threshold: 'any',
        source: sourceOf('ipThrottleTime'),
      }),
      ...addresses.flatMap(({ ip, perSec, quota }) =>
        figureLine(`New connections from ${ip}`, perSec, 'perSec', {
          threshold: say`${quantity(quota, 'perSec')}, the quota`,
          source: sourceOf('ipConnectionRate'),
        }),
      ),
    ],
    advice: [
      {
        text: 'Have the clients there reuse their connections. The Quotas page shows each address’s rate.',
      },
      ...addresses.slice(0, 1).map(({ ip, quota, own }) =>
        withCommands(
          `If many clients share ${ip}, give it twice the quota.`,
          quotaCommand({
            bootstrap,
            setup: quotaSetup,
            entity: { ip },
            key: IP_QUOTA_KEY,
            before: own ? quota : null,
            after: Math.max(1, 2 * quota),
          }),
        ),
      ),
    ],
  };
}

function words(facts: Facts, sequel: Sequel): Told {
  if (facts.on === 'count') return tellCount(facts);
  if (facts.on === 'blocked') return tellBlocked(facts);
  if (facts.on === 'address') return tellAddress(facts);
  return facts.on === 'rate' ? tellRate(facts) : tellIpQuota(facts, sequel);
}

function limitIn(reached: ReachedLimit) {
  if (reached.on === 'address') return reached.settings;
  return 'limit' in reached ? reached.limit : null;
}

function brief(facts: Facts): Brief {
  switch (facts.on) {
    case 'count':
      return {
        figure: `${formatCount(facts.connections, 'connection')}, with a limit of ${formatNumber(facts.limit.value)}`,
        action: `Find the clients that pile up connections, or raise ${facts.limit.key}.`,
      };
    case 'blocked':
      return { figure: say`No connection taken for ${quantity(facts.seconds, 'seconds')}` };
    case 'address':
      return {
        figure: say`${formatCount(Math.round(facts.turnedAway.count), 'connection')} turned away in ${quantity(facts.turnedAway.seconds, 'seconds')}`,
        action: 'Search the broker’s log for “Rejected connection from” to find the address.',
      };
    default:
      return { figure: say`New connections delayed by ${quantity(facts.delayMs, 'ms')}` };
  }
}

export const connectionsLimited = defineCause({
  ...WARNING,
  kind: KIND,
  title: 'Connections limited',
  sways: 'throttled',
  thresholds: {
    acceptorBlockedShare: threshold(
      0.05,
      'share',
      'A limit delays connections once a listener can take none for this share of the time.',
    ),
    connectionsTurnedAway: threshold(
      5,
      'count',
      'Connections that a limit per address must close within one quota window.',
    ),
  },
  charts: {
    signals: ['connectionCount', 'connectionsOpenedPerSec', 'acceptorBlockedShare'],
    isr: false,
  },
  facts: { version: 1, schema },
  judge,
  settings: limitIn,
  words,
  passed: { words: say`No limit on connections ${IS} holding clients back`, beliedBy: [] },
  forTeam: () => ({
    seen: 'A client that had to connect waited, timed out or was disconnected at once. Connections that were already open went on working.',
    change: 'Keep one client for the life of the process, and close those that you no longer use.',
  }),
  action: 'Have clients reuse their connections, or raise the limit.',
  brief,
  margin: {
    signals: ['connectionCount'],
    words: (count) => `${count} connections on a broker at most`,
  },
});
