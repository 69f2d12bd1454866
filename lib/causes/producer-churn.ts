import { sumBy } from 'es-toolkit';
import { z } from 'zod';
import { threshold } from '@/lib/model/thresholds';
import { SECOND_MS } from '@/lib/model/time-range';
import { named } from '@/lib/text/named';
import { quantity, say, verb } from '@/lib/text/words';
import { formatCount } from '@/lib/model/units';
import { defineCause, WARNING, type BrokerView, type Judge } from './cause';
import { hysteresis, judgeable, whyMissing } from './shared/each-broker';
import { brokerSetting, figure, figureLine, setting, sourceOf, withValue } from './shared/evidence';

declare module '@/lib/model/finding' {
  interface CauseThresholds {
    'producer-churn': 'newProducersPerSec' | 'churnedProducers';
  }
}

/** A fleet that starts together is done sooner. */
const SHORTEST_MS = 30 * SECOND_MS;
/** A producer that starts again under its transactional id, or never writes, leaves nothing new behind. */
const LEAST_IDS_PER_PRODUCER = 0.25;
const EXPIRATION = 'producer.id.expiration.ms';

const schema = z.object({
  producers: z.number(),
  seconds: z.number(),
  limit: z.number(),
  /** Those whose producer ids grew, the most first. Empty where no broker shows them. */
  brokers: z.array(z.object({ id: z.number(), held: figure, added: z.number() })),
  expirationMs: setting,
  heapShare: figure,
});
type Facts = z.infer<typeof schema>;

/** Polls on which producers kept starting. */
interface Run {
  from: number;
  lastAt: number;
  producers: number;
  slowPolls: number;
  /** By broker. Rises only: expiry takes ids away in sweeps. */
  addedIds: Map<number, number>;
}

/** Kafka makes the meter on the first such request. */
const startsPerSec = ({ recent }: BrokerView) => recent.at(-1)?.signals.newProducersPerSec ?? 0;

function extend(run: Run, read: BrokerView[]): void {
  for (const broker of read) {
    const { id, now, recent } = broker;
    run.producers += startsPerSec(broker) * now.seconds;
    const [before, held] = [recent.at(-2)?.signals.producerIdCount, now.signals.producerIdCount];
    if (before != null && held !== null)
      run.addedIds.set(id, (run.addedIds.get(id) ?? 0) + Math.max(0, held - before));
  }
}

/** Any broker hands out an id, and those with the partitions keep it, so the cluster is judged as one. */
function judge(): Judge<Facts> {
  let run: Run | null = null;
  return (poll, open) => {
    const { at, thresholds } = poll;
    const { brokers: read, ...sight } = judgeable(
      {
        of: 'producer churn',
        whyBlind: (broker) =>
          broker.now.signals.requestsPerSec === null
            ? whyMissing(broker, 'the rate of each request')
            : null,
      },
      poll,
    );
    const uncounted = read
      .filter(({ now }) => now.dropped.includes('producerIdCount'))
      .map(({ id }) => id);
    if (uncounted.length > 0) {
      const summary = say`Cannot check whether producer ids pile up on ${named.brokers(uncounted)}: the exporter does not show their number.`;
      sight.blindSpots.push({ summary, brokers: uncounted, essential: false });
    }
    // The broker that is out of sight may be the one that hands out the ids.
    const seesAll = poll.brokers.every(
      ({ id, now }) => sight.checked.includes(id) || now.status === 'pending',
    );
    const nothing = { ...sight, conditions: [], wasChecked: () => (seesAll ? undefined : false) };
    if (read.length === 0) return nothing;
    const seconds = Math.max(...read.map(({ now }) => now.seconds));
    if (run && at - run.lastAt > 2 * seconds * SECOND_MS + poll.intervalMs) run = null;
    const pending = poll.brokers.filter(({ now }) => now.status === 'pending');
    const limit = thresholds.newProducersPerSec;
    const isFast = hysteresis(run !== null, poll).above(
      sumBy([...read, ...pending], startsPerSec),
      limit,
    );
    if (isFast) {
      const from = at - seconds * SECOND_MS;
      run ??= { from, lastAt: at, producers: 0, slowPolls: 0, addedIds: new Map() };
    }
    if (!run) return nothing;
    extend(Object.assign(run, { lastAt: at, slowPolls: isFast ? 0 : run.slowPolls + 1 }), read);
    if (run.slowPolls >= thresholds.clearPolls) run = null;
    if (!run || !isFast) return nothing;

    const { producers, addedIds, from } = run;
    const latest = (id?: number) =>
      poll.brokers.find((one) => one.id === id)?.recent.at(-1)?.signals;
    const brokers = [...addedIds]
      .map(([id, added]) => ({ id, added, held: latest(id)?.producerIdCount ?? null }))
      .filter(({ added }) => added > 0)
      .sort((a, b) => b.added - a.added);
    const pilesUp = sumBy(brokers, ({ added }) => added) >= LEAST_IDS_PER_PRODUCER * producers;
    const hasLasted = at - from >= SHORTEST_MS && producers >= thresholds.churnedProducers;
    if (!(open.has() || hasLasted) || (addedIds.size > 0 && !pilesUp)) return nothing;
    const ids = (brokers.length > 0 ? brokers : read).map(({ id }) => id);
    const [worst = 0] = ids;
    return {
      ...sight,
      conditions: [
        {
          severity: 'warning',
          subject: brokers.length === 1 ? { broker: worst } : {},
          reach: { brokers: ids, topics: null },
          intensity: producers,
          facts: {
            producers: Math.round(producers),
            seconds: (at - from) / SECOND_MS,
            limit,
            brokers,
            expirationMs: brokerSetting(poll, worst, EXPIRATION),
            heapShare: brokers.length > 0 ? (latest(worst)?.heapUsedShare ?? null) : null,
          },
        },
      ],
    };
  };
}

export const producerChurn = defineCause({
  ...WARNING,
  kind: 'producer-churn',
  title: 'Producer churn',
  hurts: ['produce'],
  // Its judge has waited for several polls already.
  confirmed: 'at-once',
  thresholds: {
    newProducersPerSec: threshold(
      2,
      'number',
      'Producers churn while this many start each second, over the whole cluster.',
    ),
    churnedProducers: threshold(
      500,
      'count',
      'That many must have started at that rate. Set it above the most that one deployment starts.',
    ),
  },
  charts: { signals: ['newProducersPerSec', 'producerIdCount', 'heapUsedShare'], isr: false },
  facts: { version: 1, schema },
  judge,
  words({ producers, seconds, limit, brokers, expirationMs, heapShare }) {
    const [worst] = brokers;
    const ids = brokers.map(({ id }) => id).sort((a, b) => a - b);
    const pileUp = worst
      ? say`, and their ids ${verb('pile', 'piled')} up on ${named.brokers(ids)}`
      : '';
    return {
      summary: say`New producers ${verb('keep', 'kept')} starting, ${quantity(producers, 'count')} in ${quantity(seconds, 'seconds')}${pileUp}.`,
      evidence: [
        ...figureLine('New producers', producers / seconds, 'perSec', {
          bound: { over: limit },
          source: 'kafka.network:type=RequestMetrics,name=RequestsPerSec,request=InitProducerId',
        }),
        ...brokers.slice(0, 3).map(({ id, held, added }) => ({
          label: say`Producer ids on ${named.broker(id)}`,
          observed: say`${quantity(added, 'count')} added${held === null ? '' : say`, ${quantity(held, 'count')} held`}`,
          source: sourceOf('producerIdCount'),
        })),
        ...figureLine(say`Heap in use on ${named.broker(worst?.id ?? 0)}`, heapShare, 'share', {
          source: sourceOf('heapUsedBytes'),
        }),
      ],
      advice: [
        {
          text: 'Look for an application that makes a producer for each record or request, and have it keep one. If it cannot, as in a short-lived function, enable.idempotence=false leaves no id behind, but lets a retry write a record twice.',
        },
        {
          text: 'The metrics do not name it. kafka-transactions.sh describe-producers lists the ids of a partition, so it shows which topic they write to.',
        },
        {
          text: `A broker keeps each id on its heap for ${withValue(EXPIRATION, expirationMs)}. Lowering that frees the heap meanwhile; keep it above the producers’ delivery.timeout.ms.`,
        },
      ],
    };
  },
  passed: { words: say`New producers ${verb('do', 'did')} not pile up`, beliedBy: [] },
  forTeam: () => ({
    seen: 'A new producer connects and asks for an id before its first write, so that write is slow.',
    change:
      'If you make a producer for each record or request, keep one for the life of the process.',
  }),
  action: 'Find the application that keeps making producers, and have it reuse one.',
  brief: ({ producers, seconds }) => ({
    figure: say`${formatCount(producers, 'new producer')} in ${quantity(seconds, 'seconds')}`,
  }),
  margin: {
    signals: ['newProducersPerSec'],
    words: (rate) => `new producers ${rate} on a broker at most`,
  },
});
