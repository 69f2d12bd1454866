import { leadersOf, partitionName } from '@/lib/model/admin-snapshot';
import type { Advice, Evidence } from '@/lib/model/finding';
import { SECOND_MS } from '@/lib/model/time-range';
import { formatBrokers, formatCount, formatDuration } from '@/lib/model/units';
import { judgeable, whyMissing } from './broker-rule';
import { driftingSettings } from './config-drift';
import {
  createChurnLog,
  flappingKey,
  flappingReplicas,
  isStillFlapping,
  type FlappingReplica,
  type LeaderChurn,
} from './isr-churn';
import { blameReplicas, partitionList, reachOf, subjectOf, type Blame } from './replica-blame';
import { replicaTuningAdvice } from './replica-tuning';
import { countedKey, type RuleContext, type RuleFactory, type Sighting } from './rule';
import { inBothTenses, sourceOf } from './wording';

const KIND = 'isr-flapping';
const BYTES_PER_RECORD_JUMP = 2;

const thresholdText = ({ thresholds }: RuleContext) =>
  `${thresholds.flapDepartures} within ${formatDuration(thresholds.flapWindowSeconds * SECOND_MS)}`;

const unseenShrinks = (churn: LeaderChurn[]): Evidence[] =>
  churn
    .filter(({ counted, seen }) => counted > seen)
    .map(({ leader, counted, seen }) => ({
      label: `Shrinks between polls on broker ${leader}`,
      observed: `${counted - seen} more than polling saw (${counted} against ${seen})`,
      source: sourceOf('isrShrinks'),
    }));

/** Larger records load replication though clients send no more of them, as when compression breaks. */
function recordGrowth(leaders: number[], { brokers }: RuleContext): Evidence[] {
  return brokers.flatMap(({ id, now, calm }) => {
    const [size = NaN, before = NaN] = [now, calm].map(
      (sample) =>
        (sample?.signals.bytesInPerSec ?? NaN) / (sample?.signals.messagesInPerSec || NaN),
    );
    if (!leaders.includes(id) || !(size >= BYTES_PER_RECORD_JUMP * before)) return [];
    const observed = `${Math.round(size)}, against ${Math.round(before)} before`;
    return [{ label: `Bytes per record on broker ${id}`, observed, source: sourceOf('bytesIn') }];
  });
}

const background = (leaders: number[], churn: LeaderChurn[], context: RuleContext) => [
  ...unseenShrinks(churn.filter(({ leader }) => leaders.includes(leader))),
  ...recordGrowth(leaders, context),
  ...driftingSettings(context.cluster),
];

const lookAt = (broker: number): Advice => ({
  text: `Look at broker ${broker} first: its GC, disk and network link. Each flap makes acks=all writes wait for the eviction, so flapping hurts more than a replica that stays out.`,
});

function describe(blame: Blame<FlappingReplica>, churn: LeaderChurn[], context: RuleContext) {
  const { broker, role } = blame;
  const partitions = [
    ...new Map(blame.partitions.map((each) => [partitionName(each), each])).values(),
  ];
  const worst = blame.partitions.reduce((a, b) => (b.departures > a.departures ? b : a));
  const leaders = leadersOf(partitions);
  const count = formatCount(partitions.length, 'partition');
  return {
    kind: KIND,
    key: flappingKey(broker),
    severity: 'warning',
    subject: subjectOf(broker, partitions),
    reach: reachOf(partitions),
    intensity: worst.departures,
    ...inBothTenses(
      (t) =>
        ({
          follower: `Broker ${broker} ${t('keeps', 'kept')} leaving and rejoining the ISR of ${count}.`,
          leader: `The followers of broker ${broker} ${t('keep', 'kept')} leaving and rejoining the ISR of ${count} that it ${t('leads', 'led')}.`,
          both: `Broker ${broker} and its followers ${t('keep', 'kept')} leaving and rejoining the ISRs of ${count}.`,
        })[role],
    ),
    evidence: [
      {
        label: 'Departures of one replica',
        observed: String(worst.departures),
        threshold: thresholdText(context),
        source: 'Metadata request',
      },
      { label: 'Led by, where the counters rise', observed: formatBrokers(leaders) },
      partitionList(partitions),
      ...background(leaders, churn, context),
    ],
    advice: [
      lookAt(broker),
      ...replicaTuningAdvice(context, { leader: worst.leader ?? broker, follower: worst.follower }),
    ],
  } satisfies Sighting;
}

/** Flaps that polling missed, or all of them without the admin API. */
function describeCounted(churn: LeaderChurn[], context: RuleContext): Sighting[] {
  const flapping = churn.filter(
    ({ rounds, counted, seen }) =>
      counted - seen >= context.thresholds.flapDepartures && isStillFlapping(rounds, context),
  );
  const leaders = flapping.map(({ leader }) => leader).sort((a, b) => a - b);
  const [leader] = leaders;
  if (leader === undefined) return [];
  const calm = context.brokers.filter(({ id }) => !leaders.includes(id));
  const follower = leaders.length > 1 && calm.length === 1 ? calm[0]?.id : undefined;
  const rounds = Math.max(...flapping.map((one) => one.rounds.length));
  return [
    {
      kind: KIND,
      key: follower === undefined ? countedKey(KIND) : flappingKey(follower),
      severity: 'warning',
      subject: follower === undefined ? {} : { broker: follower },
      reach: { brokers: leaders, topics: null },
      ...inBothTenses(
        (t) =>
          `ISRs led by ${formatBrokers(leaders)} ${t('keep', 'kept')} shrinking and growing${follower === undefined ? '' : `, probably because of follower broker ${follower}`}.`,
      ),
      evidence: [
        {
          label: 'Rounds of shrinks',
          observed: String(rounds),
          threshold: thresholdText(context),
          source: sourceOf('isrShrinks'),
        },
        ...background(leaders, context.replication ? churn : [], context),
      ],
      advice: [
        follower === undefined
          ? {
              text: 'The counters rise on the leaders and do not name the follower. The leaders’ logs do: search for “Shrinking ISR”.',
            }
          : lookAt(follower),
        ...replicaTuningAdvice(context, { leader, follower: follower ?? leader }),
      ],
    },
  ];
}

export const createIsrFlapping: RuleFactory = () => {
  const logChurn = createChurnLog();
  return (context) => {
    const churn = logChurn(context);
    const seen = blameReplicas(
      flappingReplicas(context),
      ({ follower }) => [follower],
      () => false,
    );
    const conditions =
      seen.length > 0
        ? seen.map((blame) => describe(blame, churn, context))
        : describeCounted(churn, context);
    if (context.replication)
      return { conditions, made: [{ kind: KIND, brokers: [] }], blindSpots: [] };
    const { made, blindSpots } = judgeable(
      {
        kind: KIND,
        topic: 'ISR changes',
        whyBlind: (broker) =>
          broker.now.signals.isrShrinks === null ? whyMissing(broker, 'shrink counts') : null,
      },
      context,
    );
    return { conditions, made, blindSpots };
  };
};
