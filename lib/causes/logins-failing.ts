import { sumBy, uniq } from 'es-toolkit';
import { z } from 'zod';
import { groupBy } from '@/lib/analysis/group-by';
import { protocolOf } from '@/lib/model/listeners';
import { threshold } from '@/lib/model/thresholds';
import { MINUTE_MS, SECOND_MS } from '@/lib/model/time-range';
import { named } from '@/lib/text/named';
import { quantity, say, verb } from '@/lib/text/words';
import { formatCount } from '@/lib/model/units';
import { defineCause, WARNING, type Condition, type Judge, type Poll } from './cause';
import { judgeable, whyMissing } from './shared/each-broker';
import { figureLine, sourceOf } from './shared/evidence';

declare module '@/lib/model/finding' {
  interface CauseThresholds {
    'logins-failing': 'failedLogins';
  }
}

/** Long enough for a client that tries once a minute. */
const WINDOW_MS = 5 * MINUTE_MS;
/** Failures on fewer polls are one burst, such as from a mistyped password. */
const FEWEST_POLLS = 3;

const schema = z.object({
  listener: z.string(),
  protocol: z.string().nullable(),
  brokers: z.array(z.number()),
  failures: z.number(),
  /** Those of them on connections that had logged in before. */
  reauthentications: z.number(),
  seconds: z.number(),
  limit: z.number(),
});
type Facts = z.infer<typeof schema>;

/** What failed on one listener of one broker, between two polls. */
interface Failed {
  listener: string;
  broker: number;
  from: number;
  at: number;
  failures: number;
  reauthentications: number;
}

const failedIn = ({ brokers, at }: Poll): Failed[] =>
  brokers.flatMap(({ id: broker, now: { listeners = [], seconds } }) =>
    listeners.flatMap(({ listener, failedLoginsPerSec, failedReauthenticationsPerSec }) => {
      const reauthentications = Math.round((failedReauthenticationsPerSec ?? 0) * seconds);
      const failures = Math.round((failedLoginsPerSec ?? 0) * seconds) + reauthentications;
      const from = at - seconds * SECOND_MS;
      return failures > 0 ? { listener, broker, from, at, failures, reauthentications } : [];
    }),
  );

/** A client that retries slowly fails on few polls. It has stopped once it has missed two turns. */
function goesOn(times: number[], now: number): boolean {
  const [first = now, last = now] = [times[0], times.at(-1)];
  return now - last <= (2 * (last - first)) / Math.max(1, times.length - 1);
}

/** A client tries every broker, so there is one finding for each listener. */
function judge(): Judge<Facts> {
  let remembered: Failed[] = [];
  return (poll, open) => {
    const { blindSpots, checked } = judgeable(
      {
        of: 'logins',
        whyBlind: (broker) =>
          broker.now.listeners?.some(({ failedLoginsPerSec }) => failedLoginsPerSec !== null)
            ? null
            : whyMissing(broker, 'failed logins'),
      },
      poll,
    );
    const windowMs = Math.max(WINDOW_MS, 2 * FEWEST_POLLS * poll.intervalMs);
    remembered = [...remembered.filter(({ at }) => poll.at - at < windowMs), ...failedIn(poll)];
    const limit = poll.thresholds.failedLogins;
    const conditions = [...groupBy(remembered, ({ listener }) => listener)].flatMap(
      ([listener, failed]): Condition<Facts>[] => {
        const times = uniq(failed.map(({ at }) => at));
        const failures = sumBy(failed, (one) => one.failures);
        const brokers = uniq(failed.map(({ broker }) => broker)).sort((a, b) => a - b);
        const keepsFailing =
          open.has(listener) || (failures >= limit && times.length >= FEWEST_POLLS);
        const inSight = brokers.some((id) => checked.includes(id));
        if (!keepsFailing || !inSight || !goesOn(times, poll.at)) return [];
        const seconds = (poll.at - failed[0].from) / SECOND_MS;
        const settings = poll.cluster.brokerConfigs.get(failed[0].broker) ?? {};
        return [
          {
            key: listener,
            severity: 'warning',
            subject: brokers.length === 1 ? { broker: brokers[0] } : {},
            reach: { brokers, topics: null },
            intensity: failures,
            facts: {
              listener,
              protocol: protocolOf(settings, listener),
              brokers,
              failures,
              reauthentications: sumBy(failed, (one) => one.reauthentications),
              seconds,
              limit,
            },
          },
        ];
      },
    );
    return { conditions, checked, blindSpots };
  };
}

export const loginsFailing = defineCause({
  ...WARNING,
  kind: 'logins-failing',
  title: 'Logins failing',
  // Its judge has waited for several polls already.
  confirmed: 'at-once',
  thresholds: {
    failedLogins: threshold(
      5,
      'count',
      'Logins that must fail on one listener within five minutes, over three polls or more.',
    ),
  },
  charts: { signals: ['failedLoginsPerSec'], isr: false },
  facts: { version: 1, schema },
  judge,
  words({ listener, protocol, brokers, failures, reauthentications, seconds, limit }) {
    const what =
      { SSL: 'TLS handshakes', SASL_PLAINTEXT: 'Logins' }[protocol ?? ''] ??
      'Logins or TLS handshakes';
    return {
      summary: say`${what} ${verb('keep', 'kept')} failing on listener ${listener} of ${named.brokers(brokers)}: ${quantity(failures, 'count')} in ${quantity(seconds, 'seconds')}.`,
      evidence: [
        ...figureLine('Failures', failures, 'count', {
          bound: { over: limit },
          source: sourceOf('failedLogins'),
        }),
        ...figureLine('Of those, re-authentications', reauthentications || null, 'count', {
          source: sourceOf('failedReauthentications'),
        }),
      ],
      advice: [
        {
          text: say`The metrics do not say who fails. Search the log of ${named.brokers(brokers)} for “authentication with”: each line gives the address and the reason.`,
        },
        {
          text: 'Usual causes: a password, key or certificate that was replaced or has expired, or a client with the wrong security.protocol or sasl.mechanism. Each attempt costs a network thread a handshake, so have the client back off.',
        },
      ],
    };
  },
  passed: { words: say`No client ${verb('keeps', 'kept')} failing to log in`, beliedBy: [] },
  forTeam: () => ({
    seen: 'A client whose login fails gets an authentication error, and can neither read nor write.',
    change: 'If your logs show one, check your credentials and certificates.',
  }),
  action: 'Search the brokers’ logs for “authentication with” to see who fails, and why.',
  brief: ({ failures, seconds, listener }) => ({
    figure: say`${formatCount(failures, 'failure')} in ${quantity(seconds, 'seconds')} on ${listener}`,
  }),
  margin: {
    signals: ['failedLoginsPerSec'],
    words: (rate) => `failed logins ${rate} on a broker at most`,
  },
});
