import { z } from 'zod';
import { measured } from '@/lib/analysis/statistics';
import {
  describeSkew,
  isBeyondChance,
  isSkewed,
  measureSkew,
  SKEW_ADVICE,
  spreadDistance,
  type Skew,
  type WriteSizes,
} from '@/lib/analysis/topics/skew';
import type { TopicSample } from '@/lib/model/samples';
import { ratio as ratioOf } from '@/lib/model/signal-row';
import { threshold } from '@/lib/model/thresholds';
import { named } from '@/lib/text/named';
import { capital, IS, quantity, say } from '@/lib/text/words';
import {
  ADVISORY,
  cannotTell,
  defineCause,
  switchedOff,
  type Condition,
  type Judge,
  type Poll,
  type Told,
} from './cause';
import { figure, figureLine } from './shared/evidence';

declare module '@/lib/model/finding' {
  interface CauseThresholds {
    'partition-skew': 'skewRatio' | 'skewMinRecordsPerSec';
  }
}

/** What a round of offsets still weighs one round later. */
const FADE = 0.8;
/** Keys spread the same way in every round, and chance does not. */
const STEADY_DISTANCE = 0.05;
const MOST_TOPICS = 25;
const NO_OFFSETS = 'Partition skew needs offsets from the admin API.';

interface Tally {
  records: number[];
  seconds: number;
  lastRound: number[];
  steady: boolean;
}

function addRound(tally: Tally | undefined, rates: number[], seconds: number): Tally {
  const past = tally?.records.length === rates.length ? tally : null;
  return {
    records: rates.map((rate, i) => rate * seconds + FADE * (past?.records[i] ?? 0)),
    seconds: seconds + FADE * (past?.seconds ?? 0),
    lastRound: rates,
    steady: past !== null && spreadDistance(past.lastRound, rates) < STEADY_DISTANCE,
  };
}

const schema = z.object({
  topic: z.string(),
  skew: z.object({
    partitions: z.number(),
    recordsPerSec: z.number(),
    hotPartition: z.number(),
    heaviestPerSec: z.number(),
    ratio: figure,
    emptyPartitions: z.number(),
  }),
  leader: figure,
  limit: z.number(),
  /** The lower ratio down to which an open finding holds. */
  easedLimit: z.number(),
});
type Facts = z.infer<typeof schema>;

function conditionOf(
  topic: string,
  skew: Skew,
  { cluster, thresholds }: Poll,
  easedLimit: number,
): Condition<Facts> {
  const partition = skew.hotPartition;
  const { leader = null } =
    cluster.partitions.find((each) => each.topic === topic && each.partition === partition) ?? {};
  return {
    key: topic,
    severity: 'info',
    subject: { topic, partition },
    reach: { brokers: measured([leader]), topics: [topic] },
    facts: { topic, skew, leader, limit: thresholds.skewRatio, easedLimit },
  };
}

const sizesOf = (sample: TopicSample | undefined): WriteSizes | undefined =>
  sample && {
    bytesPerRecord: ratioOf(sample.bytesInPerSec, sample.messagesInPerSec),
    bytesPerBatch: ratioOf(sample.bytesInPerSec, sample.batchesPerSec),
  };

/** Remembers each busy topic's last few rounds of offsets. */
function judge(): Judge<Facts> {
  const tallies = new Map<string, Tally>();
  /** Of each topic, the last sample that shows any. */
  let writes = new Map<string, TopicSample>();

  function tallyRound(partitionRates: NonNullable<Poll['partitionRates']>, intervalMs: number) {
    const idle = new Map(tallies);
    for (const { topic, seconds, recordsPerSec } of partitionRates) {
      idle.delete(topic);
      if (recordsPerSec.length !== tallies.get(topic)?.records.length) tallies.delete(topic);
      if (recordsPerSec.includes(null)) continue;
      tallies.set(topic, addRound(tallies.get(topic), measured(recordsPerSec), seconds));
    }
    for (const [topic, tally] of idle) {
      const seconds = partitionRates[0]?.seconds ?? intervalMs / 1000;
      const faded = addRound(
        tally,
        tally.records.map(() => 0),
        seconds,
      );
      if (faded.records.some((count) => count >= seconds)) tallies.set(topic, faded);
      else tallies.delete(topic);
    }
  }

  return (poll, findings) => {
    const { partitionRates, thresholds } = poll;
    if (poll.gaps.metadata === 'unconfigured') return switchedOff(NO_OFFSETS);
    if (poll.gaps.metadata) return cannotTell(NO_OFFSETS);
    for (const { topics } of poll.nodes) {
      for (const sample of topics)
        if (sample.bytesInPerSec && sample.messagesInPerSec) writes.set(sample.topic, sample);
    }
    if (!partitionRates) return null;
    tallyRound(partitionRates, poll.intervalMs);
    writes = new Map([...writes].filter(([topic]) => tallies.has(topic)));

    const ease = 1 - thresholds.hysteresis;
    const eased = {
      skewRatio: 1 + (thresholds.skewRatio - 1) * ease,
      skewMinRecordsPerSec: thresholds.skewMinRecordsPerSec * ease,
    };
    const skewed = [...tallies].flatMap(([topic, { records, seconds, steady }]) => {
      const open = findings.has(topic);
      const skew = measureSkew(records.map((count) => count / seconds));
      if (!skew || !isSkewed(topic, skew, open ? eased : thresholds)) return [];
      const isReal = open || steady || isBeyondChance(records, sizesOf(writes.get(topic)));
      return isReal ? { topic, skew, open } : [];
    });
    return {
      conditions: skewed
        .sort(
          (a, b) =>
            Number(b.open) - Number(a.open) || b.skew.heaviestPerSec - a.skew.heaviestPerSec,
        )
        .slice(0, MOST_TOPICS)
        .map(({ topic, skew }) => conditionOf(topic, skew, poll, eased.skewRatio)),
      checked: 'cluster',
      blindSpots: [],
    };
  };
}

function words({ topic, skew, leader, limit, easedLimit }: Facts): Told {
  const { hotPartition: partition, ratio, emptyPartitions } = skew;
  const source = 'ListOffsets request';
  return {
    summary: say`${capital(named.topic(topic))} ${IS} skewed: ${describeSkew(skew, topic)}.`,
    evidence: [
      {
        label: say`${capital(named.partition({ topic, partition }))}${leader === null ? '' : say`, led by ${named.broker(leader)}`}`,
        observed: say`${quantity(skew.heaviestPerSec, 'number')} of ${quantity(skew.recordsPerSec, 'number')} records/s`,
        source,
      },
      ...(emptyPartitions > 0 || ratio === null
        ? [
            {
              label: 'Partitions without records',
              observed: `${emptyPartitions} of ${skew.partitions}`,
              threshold: 'any',
              source,
            },
          ]
        : figureLine('Heaviest over lightest', ratio, 'number', {
            bound: { over: limit, slack: 1 - easedLimit / limit },
            source,
          })),
    ],
    advice: SKEW_ADVICE.map((text) => ({ text })),
  };
}

export const partitionSkew = defineCause({
  ...ADVISORY,
  kind: 'partition-skew',
  title: 'Partition skew',
  needsAdmin: true,
  thresholds: {
    skewRatio: threshold(
      2,
      'number',
      'A topic is skewed when its heaviest partition takes this many times the lightest.',
    ),
    skewMinRecordsPerSec: threshold(
      50,
      'number',
      'Topics with less traffic than this are not judged for skew.',
    ),
  },
  facts: { version: 1, schema },
  judge,
  settings: ({ skew }) => skew.partitions,
  words,
  action: 'Spread the records’ keys more evenly.',
  brief: ({ skew: { hotPartition, heaviestPerSec, recordsPerSec, partitions } }) => ({
    figure: say`${quantity(heaviestPerSec / recordsPerSec, 'share')} of the records on partition ${hotPartition}, one of ${partitions}`,
  }),
});
