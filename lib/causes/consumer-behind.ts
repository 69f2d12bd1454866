import { sortBy, uniq } from 'es-toolkit';
import { z } from 'zod';
import { LAG_CAUSE_KINDS } from '@/lib/analysis/topics/lag-cause';
import { offsetsFreshMs } from '@/lib/model/offsets-clock';
import type { DiagnosisMemory } from '@/lib/model/poll-batch';
import type { GroupLag } from '@/lib/model/samples';
import { threshold } from '@/lib/model/thresholds';
import { SECOND_MS } from '@/lib/model/time-range';
import { formatCount, formatDuration } from '@/lib/model/units';
import type { Words } from '@/lib/model/words';
import { named } from '@/lib/text/named';
import { capital, IS, quantity, say, verb } from '@/lib/text/words';
import {
  cannotTell,
  defineCause,
  GROUP_TROUBLE,
  switchedOff,
  type Condition,
  type Judge,
  type Judged,
  type Poll,
  type Told,
} from './cause';
import { figure, figureLine } from './shared/evidence';
import { createLagWatch, type GroupReading, type WatchedBacklog } from './shared/lag-watch';

declare module '@/lib/model/finding' {
  interface CauseThresholds {
    'consumer-behind': 'consumerBehindSeconds' | 'usualLagFactor';
  }
}

const MOST_GROUPS = 100;
const MOST_NAMED = 5;
/** A record that came just before a round is dated to the round before, so one round proves nothing. */
const LEAST_ROUNDS = 1.5;
/** Less of a rise than this share of the lag may be the error of its estimate. */
const LEAST_RISE = 0.25;
const NO_OFFSETS = 'Consumer lag needs offsets from the admin API.';

const schema = z.object({
  group: z.string(),
  members: z.number(),
  /** A share group: its members read each partition together. */
  shares: z.literal(true).optional(),
  /** The figures are of this topic, on which it is furthest behind. */
  topic: z.string(),
  otherTopics: z.array(z.string()),
  otherTopicCount: z.number(),
  cause: z.enum(LAG_CAUSE_KINDS),
  partitions: z.array(z.number()),
  partitionCount: z.number(),
  lagSeconds: z.number(),
  atLeast: z.boolean(),
  /** When the oldest unread record came, by that estimate. */
  unreadSince: z.number(),
  lagRecords: z.number(),
  consumedPerSec: figure,
  producedPerSec: figure,
  catchUpSeconds: figure,
  secondsUntilDeleted: figure,
  usualSeconds: figure,
  limitSeconds: z.number(),
  /** It was seen to fall behind, which makes it a warning until it has caught up. */
  fellBehind: z.boolean(),
});
type Facts = z.infer<typeof schema>;

const standsStill = ({ consumedPerSec, cause }: WatchedBacklog) =>
  cause === 'stalled' || consumedPerSec === 0;

/** A restarted collector can only guess at ages, but an offset that has not moved is as old as it was. */
function withKnownAge(backlog: WatchedBacklog, open: Facts | null, at: number): WatchedBacklog {
  if (open?.topic !== backlog.topic || !backlog.partitions.includes(open.partitions[0] ?? -1))
    return backlog;
  if (!standsStill(backlog) || backlog.lagRecords < open.lagRecords) return backlog;
  const lagSeconds = (at - open.unreadSince) / SECOND_MS;
  return lagSeconds > backlog.lagSeconds
    ? { ...backlog, lagSeconds, atLeast: open.atLeast }
    : backlog;
}

function isFalling(backlog: WatchedBacklog, { seenRunning }: GroupReading): boolean {
  const { cause, lagSeconds, lowestSeconds, producedPerSec } = backlog;
  if (cause === 'catching-up') return false;
  if (standsStill(backlog)) return seenRunning || Boolean(producedPerSec);
  return lagSeconds - lowestSeconds >= LEAST_RISE * lagSeconds;
}

function conditionOf(
  reading: GroupReading,
  open: Facts | null,
  { at, thresholds }: Poll,
  roundSeconds: number,
): Condition<Facts> | null {
  const behind = reading.backlogs.flatMap((measured) => {
    if (measured.cause === 'unknown') return [];
    const backlog = withKnownAge(measured, open, at);
    const wasBehind = open !== null && [open.topic, ...open.otherTopics].includes(backlog.topic);
    // Trouble that lasts must not become its own excuse.
    const usualSeconds =
      wasBehind && open.fellBehind
        ? Math.min(open.usualSeconds ?? 0, backlog.usualSeconds ?? Infinity) || null
        : backlog.usualSeconds;
    const overUsual = thresholds.usualLagFactor * (usualSeconds ?? 0);
    const limitSeconds = Math.max(thresholds.consumerBehindSeconds, overUsual);
    const showsFrom = Math.max(
      thresholds.consumerBehindSeconds / (standsStill(backlog) ? 2 : 1),
      overUsual,
      wasBehind ? 0 : LEAST_ROUNDS * roundSeconds,
    );
    // A backlog that cannot be dated has not been seen to get younger.
    const endsUnder = backlog.atLeast ? 0 : showsFrom * (1 - thresholds.hysteresis);
    if (backlog.lagSeconds < (wasBehind ? endsUnder : showsFrom)) return [];
    const fellBehind =
      (wasBehind && open.fellBehind) ||
      (backlog.lagSeconds >= limitSeconds && isFalling(backlog, reading));
    return { ...backlog, usualSeconds, limitSeconds, fellBehind };
  });
  const [worst, ...others] = sortBy(behind, [
    (one) => Number(!one.fellBehind),
    (one) => -one.lagSeconds,
  ]);
  if (!worst) return null;
  const { leaders, lowestSeconds, partitions, ...figures } = worst;
  const { groupId: group, members, protocol } = reading.group;
  return {
    key: group,
    severity: worst.fellBehind ? 'warning' : 'info',
    subject: { group, ...(others.length === 0 && { topic: worst.topic }) },
    reach: {
      brokers: uniq(behind.flatMap((one) => one.leaders)),
      topics: behind.map(({ topic }) => topic).sort(),
    },
    intensity: worst.lagSeconds / 60,
    facts: {
      ...figures,
      group,
      members: members.length,
      ...(protocol === 'share' && { shares: true }),
      otherTopics: others.slice(0, MOST_NAMED).map(({ topic }) => topic),
      otherTopicCount: others.length,
      partitions: partitions.slice(0, MOST_NAMED),
      partitionCount: partitions.length,
      unreadSince: Math.round(at - worst.lagSeconds * SECOND_MS),
    },
  };
}

function blindSpotsOf(
  poll: Poll,
  readings: GroupReading[],
  unlisted: number,
): Judged<Facts>['blindSpots'] {
  const { withheld, cluster, groupsAnswered } = poll;
  const groupsWith = (has: (lag: GroupLag) => boolean | undefined) =>
    uniq((poll.groupLag ?? []).filter(has).map(({ groupId }) => groupId));
  const read = new Set(readings.map(({ group }) => group.groupId));
  const ofSome: [string, string[]][] = [
    [
      'Lag is not known where a group’s members or offsets could not be read.',
      cluster.groups.map(({ groupId }) => groupId).filter((id) => !read.has(id)),
    ],
    [
      'Where a commit lies past the end of a partition, lag is not known and records may be skipped.',
      groupsWith(({ positions }) => positions?.some((position) => position?.state === 'past-end')),
    ],
    [
      'Lag is not known where a consumer holds a partition that has records, but no committed offset.',
      groupsWith(({ uncommitted }) => uncommitted),
    ],
  ];
  const ofAll = [
    groupsAnswered !== 'all' &&
      'Not every consumer group could be read: a coordinator did not answer.',
    Boolean(withheld?.groups) && 'ACLs hide some consumer groups, so their lag is not checked.',
    unlisted > 0 &&
      `${formatCount(unlisted, 'more group is', 'more groups are')} behind than can be followed. The Groups page lists them all.`,
  ];
  const spot = (summary: string) => ({ summary, brokers: [], essential: false });
  return [
    ...ofSome
      .filter(([, groups]) => groups.length > 0)
      // Too many to store are everyone's doubt.
      .map(([summary, groups]) => ({
        ...spot(summary),
        ...(groups.length <= MOST_GROUPS && { groups: groups.sort() }),
      })),
    ...ofAll.flatMap((summary) => (summary ? spot(summary) : [])),
  ];
}

function judge(memory: DiagnosisMemory | null): Judge<Facts> {
  const watch = createLagWatch(memory?.lag);
  let readAt: number | null = null;

  return (poll, findings) => {
    if (poll.gaps.metadata === 'unconfigured') return switchedOff(NO_OFFSETS);
    const round = watch(poll);
    if (!round) {
      const isFresh = readAt !== null && poll.at - readAt <= offsetsFreshMs(poll.intervalMs);
      return isFresh ? null : cannotTell('Consumer lag is not known: no offsets were read lately.');
    }
    readAt = poll.at;
    if (!poll.partitionRates)
      return cannotTell('Consumer lag is judged from the second reading of offsets.');

    const readings = [...round.readings.values()];
    const found = readings.flatMap((reading) => {
      const open = findings.factsOf(reading.group.groupId);
      const condition = conditionOf(reading, open, poll, round.roundSeconds);
      return condition ? { condition, open, reading } : [];
    });
    // Abandoned groups must not crowd out one that has just stopped.
    const conditions = sortBy(found, [
      ({ reading }) => Number(!reading.seenRunning),
      ({ open }) => Number(!open),
    ])
      .slice(0, MOST_GROUPS)
      .map(({ condition }) => condition);
    const isBehind = new Set(found.map(({ reading }) => reading.group.groupId));
    const listed = new Set(poll.cluster.groups.map(({ groupId }) => groupId));
    const { groupsAnswered } = poll;
    return {
      conditions,
      checked: groupsAnswered === 'none' ? [] : 'cluster',
      blindSpots: blindSpotsOf(poll, readings, found.length - conditions.length),
      wasChecked({ subject: { group = '' }, reach }) {
        if (!listed.has(group)) return groupsAnswered === 'all';
        const unread = round.readings.get(group)?.unread;
        return (
          !isBehind.has(group) && unread?.every((topic) => !reach.topics?.includes(topic)) === true
        );
      },
    };
  };
}

function pace({ members, shares, consumedPerSec, producedPerSec }: Facts): Words {
  if (consumedPerSec === null || producedPerSec === null) return say`its pace ${IS} not known`;
  const who = members > 1 && !shares ? 'the consumer that lags most' : 'it';
  return say`${who} ${verb('reads', 'read')} ${quantity(consumedPerSec, 'number')} records a second while ${quantity(producedPerSec, 'number')} ${verb('arrive', 'arrived')}`;
}

function why(facts: Facts): Words {
  const { topic, partitions, partitionCount, lagRecords, catchUpSeconds } = facts;
  const ids = partitions.map((partition) => ({ topic, partition }));
  const waiting = `with ${formatCount(lagRecords, 'record')} waiting`;
  const left =
    catchUpSeconds === null
      ? ''
      : say`, and at that pace ${verb('needs', 'needed')} about ${formatDuration(catchUpSeconds * SECOND_MS)} to catch up`;
  switch (facts.cause) {
    case 'stopped':
      return say`it ${verb('has', 'had')} no members, ${waiting}`;
    case 'stalled':
      return say`its offset ${IS} not moving on ${named.partitions(sortBy(ids, ['partition']), partitionCount)}, ${waiting}`;
    case 'open-transaction':
      return say`an open transaction ${verb('holds', 'held')} it back, ${waiting}`;
    case 'rebalancing':
      return say`rebalancing ${verb('holds', 'held')} it back, ${waiting}`;
    case 'unassigned':
      return say`no member ${verb('holds', 'held')} ${named.partitions(ids, partitionCount)}, ${waiting}`;
    case 'quota':
      if (facts.consumedPerSec === 0)
        return say`a quota ${verb('limits', 'limited')} its reading, and its offsets ${verb('are', 'were')} not moving, ${waiting}`;
      return say`a quota ${verb('limits', 'limited')} its reading, and ${pace(facts)}${left}`;
    case 'hot-partition':
      return say`${named.partitions(ids.slice(0, 1))} ${verb('takes', 'took')} more than its share of the records, and ${pace(facts)}${left}`;
    default:
      return say`${pace(facts)}${left}`;
  }
}

const ADVICE: Partial<Record<Facts['cause'], string>> = {
  stopped:
    'Start its consumers, or find in their logs why they ended. If nobody needs the group any more, delete it; if it runs only now and then, list it under expected.groups.',
  stalled:
    'Its consumer is in the group but commits nothing there. Look in its log and a thread dump for a record that fails again and again, a paused partition, or a call that hangs.',
  'open-transaction': 'Nothing in the consumer will help: the transaction has to commit or abort.',
  rebalancing: 'It reads little or nothing while it rebalances. See to that first.',
  unassigned: 'Restart its consumers, so that the group assigns every partition.',
  quota: 'Raise that quota, or more consumers under it will only share the same limit.',
  'hot-partition':
    'More consumers cannot share one partition. Spread its key, or make the work on each record faster.',
  'too-slow':
    'Add consumers, up to one for each partition, or make the work on each record faster. Look first at what it writes to, such as a database.',
  'catching-up': 'It is gaining, so nothing needs doing unless that takes too long.',
};

const MORE_MEMBERS =
  'Add consumers, as a share group can use more of them than there are partitions, or make the work on each record faster.';
const SHARE_ADVICE: typeof ADVICE = {
  stalled:
    'Its oldest record is not being acknowledged. Look in its consumers’ logs and thread dumps for a record that fails again and again, or a call that hangs.',
  'hot-partition': MORE_MEMBERS,
  'too-slow': MORE_MEMBERS,
};

function words(facts: Facts): Told {
  const { group, topic, otherTopics, otherTopicCount, lagSeconds, atLeast, catchUpSeconds } = facts;
  const { consumedPerSec, producedPerSec, limitSeconds } = facts;
  const age = `${atLeast ? 'at least' : 'about'} ${formatDuration(lagSeconds * SECOND_MS)}`;
  const elsewhere =
    otherTopicCount > 0
      ? say` (and behind on ${named.topics(otherTopics, MOST_NAMED, otherTopicCount)})`
      : '';
  const isLosing = consumedPerSec !== null && consumedPerSec <= (producedPerSec ?? -1);
  const advice = (facts.shares && SHARE_ADVICE[facts.cause]) ?? ADVICE[facts.cause];
  return {
    summary: say`${capital(named.group(group))} ${IS} ${age} behind on ${named.topic(topic)}${elsewhere}: ${why(facts)}.`,
    evidence: [
      ...figureLine(
        atLeast ? 'Oldest unread record, at least' : 'Oldest unread record',
        lagSeconds,
        'seconds',
        {
          bound: { over: limitSeconds },
          source: 'Estimated from earlier ListOffsets requests',
        },
      ),
      ...figureLine('Usual for this group', facts.usualSeconds, 'seconds'),
      ...figureLine('Records waiting', facts.lagRecords, 'count', {
        source: 'OffsetFetch and ListOffsets requests',
      }),
      ...(isLosing || facts.cause === 'stalled'
        ? [{ label: 'Time to catch up', observed: 'never, at this pace' }]
        : figureLine('Time to catch up', catchUpSeconds, 'seconds')),
      ...figureLine(
        'Until retention may delete unread records',
        facts.secondsUntilDeleted,
        'seconds',
      ),
      ...figureLine('Members', facts.members, 'count'),
    ],
    advice: advice ? [{ text: advice }] : [],
  };
}

function changeForTeam(cause?: Facts['cause']): string | null {
  // The quota's own finding says what to change.
  if (cause === 'quota') return null;
  if (cause === 'open-transaction' || cause === 'catching-up') return ADVICE[cause] ?? null;
  return 'Check that your consumers run, that none is stuck on one record, and that together they can work faster than records arrive.';
}

const ACTIONS: typeof ADVICE = {
  offline: 'Get its offline partitions a leader first.',
  stopped: 'Start its consumers, or find in their logs why they ended.',
  stalled: 'Look in its consumers for a record that keeps failing, or a call that hangs.',
  'open-transaction': 'Have the open transaction commit or abort.',
  rebalancing: 'Find out why it rebalances.',
  unassigned: 'Restart its consumers, so that every partition is assigned.',
  quota: 'Raise the quota that limits its reading.',
  'hot-partition': 'Spread the hot partition’s key, or speed up the work on each record.',
  'too-slow': 'Add consumers, or speed up the work on each record.',
  'catching-up': 'Wait for it to catch up, unless that takes too long.',
};

export const consumerBehind = defineCause({
  ...GROUP_TROUBLE,
  kind: 'consumer-behind',
  title: 'Consumer behind',
  needsAdmin: true,
  confirmed: 'at-once',
  alertsOnlyByName: true,
  thresholds: {
    consumerBehindSeconds: threshold(
      60,
      'number',
      'A group is behind when its oldest unread record is this old. One that stands still shows as `info` from half of it.',
    ),
    usualLagFactor: threshold(
      1.5,
      'number',
      'It must also be this many times as far behind as is usual for it.',
    ),
  },
  facts: { version: 1, schema },
  judge,
  words,
  passed: {
    words: say`No consumer group whose commits could be read ${IS} unusually far behind`,
    beliedBy: [],
  },
  forTeam: (_, facts) => ({
    seen: 'Records reached your consumers late, or not at all.',
    change: changeForTeam(schema.safeParse(facts).data?.cause),
  }),
  action: 'Look at the group’s consumers and their logs.',
  brief: ({ lagSeconds, atLeast, lagRecords, cause, shares }) => ({
    figure: `${atLeast ? 'At least' : 'About'} ${formatDuration(lagSeconds * SECOND_MS)} behind, ${formatCount(lagRecords, 'record')} waiting`,
    action: ACTIONS[shares && cause === 'hot-partition' ? 'too-slow' : cause],
  }),
});
