import { sum } from 'es-toolkit';
import { z } from 'zod';
import { groupBy } from '@/lib/analysis/group-by';
import type { Traffic } from '@/lib/model/finding';
import type { RequestErrorRate } from '@/lib/model/samples';
import { threshold } from '@/lib/model/thresholds';
import { named } from '@/lib/text/named';
import { capital, quantity, say, verb } from '@/lib/text/words';
import { defineCause, SLOWNESS } from './cause';
import { eachBroker, whyMissing } from './shared/each-broker';
import { figureLine, sourceOf } from './shared/evidence';

declare module '@/lib/model/finding' {
  interface CauseThresholds {
    'request-errors': 'errorShare' | 'errorsPerSec';
  }
}

const CRITICAL_SHARE = 0.5;

const REMEDIES: [errors: RegExp, advice: string, action: string][] = [
  [
    /^NOT_ENOUGH_REPLICAS/,
    'Too few replicas are in sync for acks=all: bring the missing ones back.',
    'Bring the missing replicas back in sync.',
  ],
  [
    /^KAFKA_STORAGE_ERROR/,
    'A log directory has failed or is full: check the broker’s disks.',
    'Check the broker’s disks.',
  ],
  [
    /TIMED_OUT/,
    'Requests run out of time on the broker, usually while waiting for followers.',
    'Check the followers that the broker waits for.',
  ],
  [
    /TOO_LARGE/,
    'A producer sends batches above max.message.bytes: shrink them, or raise it.',
    'Shrink the producer’s batches, or raise max.message.bytes.',
  ],
  [
    /AUTHORIZATION|AUTHENTICATION/,
    'A client lacks an ACL or a valid login: the log names it.',
    'Find the client in the broker’s log, and mend its ACL or login.',
  ],
  [
    /CORRUPT_MESSAGE|INVALID_RECORD/,
    'A producer sends invalid records, such as keyless ones to a compacted topic.',
    'Find the producer of the invalid records in the broker’s log.',
  ],
];

const totalOf = (errors: RequestErrorRate[]) => sum(errors.map(({ perSec }) => perSec));

/** Undefined for a request that any client may send. */
function senderOf(request: string): Traffic | undefined {
  if (/^(Produce|InitProducerId|AddPartitionsToTxn|EndTxn)$/.test(request)) return 'produce';
  return /^(Fetch|FetchConsumer|Offset(Commit|Fetch)|(Join|Sync)Group|Heartbeat)$/.test(request)
    ? 'fetch'
    : undefined;
}

const failingRequest = z.object({
  request: z.string(),
  share: z.number(),
  /** The commonest first. */
  errors: z.array(z.object({ error: z.string(), perSec: z.number() })),
});

const schema = z.object({
  broker: z.number(),
  /** The worst first. */
  failing: z.tuple([failingRequest], failingRequest),
  limit: z.number(),
  slack: z.number(),
});

export const requestErrors = defineCause({
  ...SLOWNESS,
  kind: 'request-errors',
  title: 'Request errors',
  averages: 'requests',
  hurts: ['produce', 'fetch'],
  explains: {},
  thresholds: {
    errorShare: threshold(0.05, 'share', 'Share of one type of request that must fail.'),
    errorsPerSec: threshold(1, 'number', 'Fewer failures a second than this are never reported.'),
  },
  charts: { signals: ['errorsPerSec'], isr: false },
  facts: { version: 1, schema },
  judge: eachBroker<z.infer<typeof schema>>(
    {
      of: 'request errors',
      whyBlind: (broker) =>
        broker.now.signals.errorsPerSec === null ? whyMissing(broker, 'error counts') : null,
    },
    ({ id, now }, { thresholds }, is) => {
      const [worst, ...others] = [...groupBy(now.errors, ({ request }) => request)]
        .map(([request, rates]) => {
          const total = totalOf(rates);
          // Errors are counted per partition, so they can outnumber the requests.
          const share = Math.min(1, total / (rates[0].requestsPerSec || total));
          const errors = rates.map(({ error, perSec }) => ({ error, perSec }));
          return { request, total, share, errors: errors.sort((a, b) => b.perSec - a.perSec) };
        })
        .filter(({ total }) => is.above(total, thresholds.errorsPerSec))
        .filter(({ share }) => is.above(share, thresholds.errorShare))
        .sort((a, b) => b.total - a.total);
      if (!worst) return null;
      const carriesData = /^(Produce|Fetch)/.test(worst.request);
      const sender = senderOf(worst.request);
      const oneSender = sender && others.every(({ request }) => senderOf(request) === sender);
      return {
        severity: carriesData && worst.share >= CRITICAL_SHARE ? 'critical' : 'warning',
        intensity: worst.total,
        delayMs: null,
        ...(oneSender && { traffic: [sender] }),
        facts: {
          broker: id,
          failing: [worst, ...others],
          limit: thresholds.errorShare,
          slack: is.slack,
        },
      };
    },
  ),
  words({ broker, failing, limit, slack }) {
    const [worst] = failing;
    const errors = failing.flatMap(({ request, errors }) =>
      errors.map((one) => ({ request, ...one })),
    );
    return {
      summary: say`${capital(named.broker(broker))} ${verb('fails', 'failed')} ${quantity(worst.share, 'share')} of ${worst.request} requests, mostly with ${worst.errors[0]?.error ?? ''}.`,
      evidence: [
        ...failing.flatMap(({ request, share }) =>
          figureLine(`${request} requests that fail`, share, 'share', {
            bound: { over: limit, slack },
            source: sourceOf('requestErrors'),
          }),
        ),
        ...errors
          .slice(0, 5)
          .flatMap(({ request, error, perSec }) =>
            figureLine(`${request}: ${error}`, perSec, 'perSec'),
          ),
      ],
      advice: [
        ...REMEDIES.filter(([code]) => errors.some(({ error }) => code.test(error))).map(
          ([, text]) => ({ text }),
        ),
        {
          text: say`The metrics do not say whose requests fail. The log of ${named.broker(broker)} does.`,
        },
      ],
    };
  },
  passed: { words: say`Hardly any requests ${verb('fail', 'failed')}`, beliedBy: [] },
  forTeam: () => ({
    seen: 'Some requests may have failed.',
    change:
      'Look for that error in your logs. Some, such as a missing ACL or a batch that is too large, are the client’s to fix.',
  }),
  action: 'Read the broker’s log to see whose requests fail, and why.',
  brief: ({ failing: [{ request, share, errors }] }) => {
    const error = errors[0]?.error ?? '';
    return {
      figure: say`${quantity(share, 'share')} of ${request} requests failed, mostly ${error}`,
      action: REMEDIES.find(([code]) => code.test(error))?.[2],
    };
  },
  margin: { signals: ['errorsPerSec'], words: (rate) => `errors ${rate} on a broker at most` },
});
