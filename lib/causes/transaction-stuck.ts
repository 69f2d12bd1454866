import { maxBy, sumBy, uniq } from 'es-toolkit';
import { z } from 'zod';
import { groupBy } from '@/lib/analysis/group-by';
import { canBePasted } from '@/lib/analysis/quotas/as-code/shell';
import { firstLiveBroker } from '@/lib/analysis/quotas/commands';
import { measured } from '@/lib/analysis/statistics';
import type { Advice } from '@/lib/model/finding';
import type { LogsRound } from '@/lib/model/log-position';
import { threshold } from '@/lib/model/thresholds';
import { MINUTE_MS } from '@/lib/model/time-range';
import { formatCount, formatDuration } from '@/lib/model/units';
import { named } from '@/lib/text/named';
import { isWithheld, withheldAs } from '@/lib/model/withheld';
import { kafkaTool, toolOption } from '@/lib/text/kafka-command';
import { capital, IS, say, verb } from '@/lib/text/words';
import { defineCause, GROUP_TROUBLE, type Condition, type Poll, type Told } from './cause';
import { figure, figureLine } from './shared/evidence';
import { OF_HELD_GROUPS } from './shared/links';
import { eachRoundOfLogs, type LogsJudge } from './shared/log-rounds';

declare module '@/lib/model/finding' {
  interface CauseThresholds {
    'transaction-stuck': 'transactionOpenSeconds';
  }
}

const MOST_LISTED = 5;

/** Of a topic's oldest open transaction. */
const schema = z.object({
  topic: z.string(),
  transactionalId: z.string().nullable(),
  producerId: z.string().nullable(),
  /** Without a transactional id, it has been open at least this long. */
  ageSeconds: z.number(),
  timeoutSeconds: figure,
  /** As its coordinator has it, or `hanging` where none knows of it. */
  state: z.string().nullable(),
  whyUnknown: z.string().nullable(),
  /** The first few of the topic's partitions that it holds. */
  partitions: z.array(z.object({ partition: z.number(), startOffset: z.string() })),
  partitionCount: z.number(),
  heldRecords: z.number(),
  /** The topic's partitions that other transactions have held too long. */
  otherPartitions: z.number(),
  waiting: z.array(
    z.object({ group: z.string(), partitions: z.array(z.number()), own: z.boolean() }),
  ),
  limit: z.number(),
  bootstrap: z.string().nullable(),
});
type Facts = z.infer<typeof schema>;
type Open = NonNullable<LogsRound['open']>[number];

const coordinated = ({ owner }: Open) =>
  typeof owner === 'object' && 'transactionalId' in owner ? owner : null;

const ageSecondsOf = (open: Open) => (coordinated(open)?.ageMs ?? open.watchedMs) / 1000;

/** Without an id of either kind, nothing says that two partitions are held by the same one. */
const identityOf = (open: Open) =>
  coordinated(open)?.transactionalId ?? open.producerId ?? open.partition;

function conditionOf(topic: string, stuck: Open[], oldest: Open, poll: Poll): Condition<Facts> {
  const own = stuck
    .filter((each) => identityOf(each) === identityOf(oldest))
    .sort((a, b) => a.partition - b.partition);
  const waiting = (poll.groupLag ?? []).flatMap(({ groupId: group, positions, ...lag }) => {
    if (lag.topic !== topic) return [];
    const held = stuck.filter(({ partition }) => positions?.[partition]?.state === 'held');
    const partitions = held.map(({ partition }) => partition);
    return held.length > 0
      ? { group, partitions, own: held.every((one) => own.includes(one)) }
      : [];
  });
  const leaders = poll.cluster.partitions
    .filter((one) => one.topic === topic && stuck.some((each) => each.partition === one.partition))
    .map(({ leader }) => leader);
  const { owner, producerId } = oldest;
  const known = coordinated(oldest);
  const isHanging = owner === 'hanging';
  return {
    key: topic,
    severity:
      waiting.length > 0 && isHanging
        ? 'critical'
        : waiting.length > 0 || isHanging
          ? 'warning'
          : 'info',
    subject: { topic, ...(stuck.length === 1 && { partition: oldest.partition }) },
    reach: {
      brokers: uniq(measured(leaders)),
      topics: [topic],
      ...(waiting.length > 0 && { groups: waiting.map(({ group }) => group) }),
    },
    intensity: ageSecondsOf(oldest),
    facts: {
      topic,
      transactionalId: known?.transactionalId ?? null,
      producerId,
      ageSeconds: ageSecondsOf(oldest),
      timeoutSeconds: known && known.timeoutMs / 1000,
      state: isHanging ? owner : (known?.state ?? null),
      whyUnknown: !isHanging && 'unknown' in owner ? owner.unknown : null,
      partitions: own
        .slice(0, MOST_LISTED)
        .map(({ partition, startOffset }) => ({ partition, startOffset })),
      partitionCount: own.length,
      heldRecords: sumBy(own, ({ heldRecords }) => heldRecords),
      otherPartitions: stuck.length - own.length,
      waiting,
      limit: poll.thresholds.transactionOpenSeconds,
      bootstrap: firstLiveBroker(poll.cluster.brokers),
    },
  };
}

/** A running group that stands short of a quiet partition's end may have only aborted records ahead. */
function standsBeforeQuietEnd({ groupLag, partitionRates, cluster }: Poll): boolean {
  const written = new Map(partitionRates?.map((each) => [each.topic, each.recordsPerSec]));
  const running = new Set(cluster.groups.flatMap((one) => (one.members.length ? one.groupId : [])));
  return (groupLag ?? []).some(
    ({ groupId, topic, lagRecords, lagSeconds, consumedPerSec }) =>
      running.has(groupId) &&
      lagRecords.some(
        (lag, i) =>
          lag && lagSeconds[i] !== 0 && consumedPerSec[i] === 0 && !written.get(topic)?.[i],
      ),
  );
}

const judge: LogsJudge<Facts> = (poll, { open, tailsUnknown }, findings) => {
  if (!open) return null;
  // A collector that has just started has not watched it for long, but it is no younger for that.
  const wasFound = ({ topic, partition, startOffset }: Open) =>
    findings
      .factsOf(topic)
      ?.partitions.some((one) => one.partition === partition && one.startOffset === startOffset);
  const stuck = open.filter(
    (each) => ageSecondsOf(each) >= poll.thresholds.transactionOpenSeconds || wasFound(each),
  );
  const conditions = [...groupBy(stuck, ({ topic }) => topic)].flatMap(([topic, own]) => {
    const oldest = maxBy(own, ageSecondsOf);
    return oldest ? conditionOf(topic, own, oldest, poll) : [];
  });
  const unnamed = conditions.flatMap(({ facts }) => facts.whyUnknown ?? []);
  return {
    conditions,
    unknown: [
      ...uniq(unnamed).map((why) => `Whose transaction is open cannot be told. ${why}`),
      ...(tailsUnknown && standsBeforeQuietEnd(poll)
        ? [
            `A group that seems stalled may have only markers or aborted records left. ${tailsUnknown}`,
          ]
        : []),
    ],
  };
};

const nameOf = ({ transactionalId, state }: Facts) =>
  transactionalId === null
    ? `a ${state === 'hanging' ? 'hanging ' : ''}transaction`
    : isWithheld(transactionalId)
      ? withheldAs('transaction', transactionalId)
      : `transaction “${transactionalId}”`;

const ageOf = ({ transactionalId, ageSeconds }: Facts) =>
  `${transactionalId === null ? 'at least ' : ''}${formatDuration(1000 * ageSeconds)}`;

function adviceOf(facts: Facts): Advice[] {
  const { topic, transactionalId, state, timeoutSeconds, partitions, partitionCount } = facts;
  const tool = kafkaTool('kafka-transactions', facts.bootstrap);
  const aborts = (text: string): Advice[] =>
    partitions.map(({ partition, startOffset }, index) => ({
      text:
        index === 0
          ? `${text}${partitionCount > partitions.length ? ` These are the first ${partitions.length} of its ${partitionCount} partitions here.` : ''}`
          : `The same on partition ${partition}.`,
      command: `${tool} abort ${toolOption('topic', topic)} --partition ${partition} --start-offset ${startOffset}`,
    }));

  if (state === 'hanging') {
    return aborts(
      'No coordinator knows of it, so no timeout will end it. Abort it; read_committed consumers then skip its records. This cannot be undone.',
    );
  }
  if (transactionalId === null) {
    return [
      {
        text: 'Find out whether it hangs. If this does not list it, its producer may still commit it, and its transaction.timeout.ms will end it otherwise.',
        command: `${tool} find-hanging ${toolOption('topic', topic)}`,
      },
      ...aborts('If it hangs, abort it. This cannot be undone.'),
    ];
  }
  if (state !== 'Ongoing') {
    return [
      {
        text: 'Its coordinator is already ending it, but has not written every marker. Do not abort it by hand: look for a partition of it, or of __transaction_state, that is offline or under min ISR.',
      },
    ];
  }
  const timeout =
    timeoutSeconds === null
      ? ''
      : ` Otherwise Kafka aborts it when it is ${formatDuration(1000 * timeoutSeconds)} old (transaction.timeout.ms).`;
  return [
    {
      text: `Look at the application that uses this transactional id. If it is at work, let it commit, and have it commit more often. If it has died, starting it again under the same id ends the transaction.${timeout}`,
    },
    ...(canBePasted(transactionalId)
      ? [
          {
            text: 'To abort it now on all its partitions, and fence its producer. Its records are then never delivered to read_committed consumers, and this cannot be undone.',
            command: `${tool} forceTerminateTransaction ${toolOption('transactionalId', transactionalId)}`,
          },
        ]
      : []),
    ...aborts(
      'Where the tools lack that command, abort it partition by partition, but only once its producer is gone for good: a commit after this would deliver only part of the transaction.',
    ),
  ];
}

function words(facts: Facts): Told {
  const { topic, partitions, partitionCount, otherPartitions, waiting, producerId } = facts;
  const where = named.partitions(
    partitions.map(({ partition }) => ({ topic, partition })),
    partitionCount,
  );
  const held = waiting.length > 0 ? formatCount(waiting.length, 'group') : 'none seen';
  const source = facts.transactionalId === null ? 'ListOffsets' : 'DescribeTransactions';
  return {
    summary: say`${capital(nameOf(facts))} ${verb('has', 'had')} been open for ${ageOf(facts)} on ${where}, and read_committed consumers ${verb('cannot', 'could not')} read past it.`,
    evidence: [
      ...figureLine(
        facts.transactionalId === null ? 'Seen open for' : 'Open for',
        facts.ageSeconds,
        'seconds',
        { bound: { over: facts.limit }, source: `${source} request` },
      ),
      ...figureLine('Offsets past the last stable one', facts.heldRecords, 'count', {
        source: 'ListOffsets request',
      }),
      { label: 'Waiting at its start', observed: held, source: 'OffsetFetch request' },
      ...(facts.state
        ? [{ label: 'State', observed: facts.state, source: 'ListTransactions request' }]
        : []),
      ...(producerId
        ? [{ label: 'Producer id', observed: producerId, source: 'DescribeProducers request' }]
        : []),
      ...figureLine(
        'Other partitions of the topic held too long',
        otherPartitions || null,
        'count',
      ),
    ],
    advice: adviceOf(facts),
  };
}

function actionOf({ state, transactionalId }: Facts): string | undefined {
  if (state === 'hanging') return 'Abort it, as no timeout will end it. This cannot be undone.';
  if (transactionalId === null) return undefined;
  return state === 'Ongoing'
    ? 'Have its producer commit, or start it again under the same transactional id.'
    : 'Do not abort it: look for a partition that is offline or under min ISR.';
}

export const transactionStuck = defineCause({
  ...GROUP_TROUBLE,
  kind: 'transaction-stuck',
  title: 'Transaction left open',
  needsAdmin: true,
  confirmed: 'at-once',
  explains: OF_HELD_GROUPS,
  // A group that stands still shows before the transaction has been open for long enough.
  showsLateByMs: 3 * MINUTE_MS,
  thresholds: {
    transactionOpenSeconds: threshold(
      60,
      'number',
      'A transaction is stuck once it has been open this long.',
    ),
  },
  facts: { version: 1, schema },
  judge: eachRoundOfLogs('Open transactions', judge),
  settings: ({ transactionalId, state }) => [transactionalId, state],
  words,
  holdsBack: (facts) =>
    facts.waiting.map(({ group, partitions, own }) => ({
      group,
      topic: facts.topic,
      partitions,
      cause: {
        kind: 'open-transaction',
        summary: `Its offset is at the start of ${own ? `${nameOf(facts)}, open for ${ageOf(facts)}` : 'an open transaction'}, which a read_committed consumer cannot pass.`,
      },
    })),
  withOnlyGroups: (facts, isOwn) => ({
    ...facts,
    waiting: facts.waiting.filter(({ group }) => isOwn(group)),
  }),
  passed: { words: say`No transaction ${IS} left open`, beliedBy: [] },
  forTeam: () => ({
    seen: 'Consumers with isolation.level=read_committed got no new records from those partitions.',
    change:
      'Nothing in your consumers: the transaction has to end. If its producer is yours, have it commit, or start it again under the same transactional id.',
  }),
  action: 'Find out whether it hangs, and abort it only if it does.',
  brief: (facts) => ({
    figure: `Open for ${ageOf(facts)} on ${formatCount(facts.partitionCount, 'partition')}`,
    action: actionOf(facts),
  }),
});
