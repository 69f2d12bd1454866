import { sum } from 'es-toolkit';
import { z } from 'zod';
import { groupBy } from '@/lib/analysis/group-by';
import { createChurnTracker, type Churn } from '@/lib/analysis/groups/churn';
import { measured } from '@/lib/analysis/statistics';
import { GROUP_PROTOCOLS, type ConsumerGroup } from '@/lib/model/admin-snapshot';
import type { Advice } from '@/lib/model/finding';
import { offsetsFreshMs, offsetsRoundMs } from '@/lib/model/offsets-clock';
import type { GroupLag } from '@/lib/model/samples';
import { threshold } from '@/lib/model/thresholds';
import { MINUTE_MS } from '@/lib/model/time-range';
import { formatCount, formatDuration } from '@/lib/model/units';
import type { Words } from '@/lib/model/words';
import { named } from '@/lib/text/named';
import { capital, IS, say, verb } from '@/lib/text/words';
import { defineCause, GROUP_TROUBLE, type Condition, type Judge, type Poll } from './cause';
import { figure } from './shared/evidence';
import { OF_HELD_GROUPS } from './shared/links';

declare module '@/lib/model/finding' {
  interface CauseThresholds {
    rebalancing: 'rebalanceDepartures' | 'rebalanceWindowMinutes';
  }
}

const WINDOW_MINUTES = 60;
const MOST_TOPICS = 20;
/** A loop is over once this many of its turns have passed without a departure. */
const QUIET_TURNS = 2;

const schema = z.object({
  group: z.string(),
  protocol: z.enum(GROUP_PROTOCOLS),
  topics: z.array(z.string()),
  /** Null where its ids change, or Kafka does not show who it is. */
  clientId: z.string().nullable(),
  departures: z.number(),
  leastDepartures: z.number(),
  /** From the first of them to the last. */
  overSeconds: z.number(),
  /** How long it must go without one to be over. */
  quietSeconds: z.number(),
  /** `enough` where it was not seen to fall behind for it. */
  committed: z.enum(['never', 'not-since', 'too-little', 'enough']),
  lagRecords: figure,
});
type Facts = z.infer<typeof schema>;

interface Backlog {
  at: number;
  records: number | null;
  isMoving: boolean;
}

function backlogOf(lags: GroupLag[], at: number): Backlog {
  const known = measured(lags.flatMap(({ lagRecords }) => lagRecords));
  return {
    at,
    records: known.length > 0 && !lags.some(({ partlyRead }) => partlyRead) ? sum(known) : null,
    isMoving: lags.some(({ consumedPerSec }) => consumedPerSec.some(Boolean)),
  };
}

/**
 * A job that runs now and then comes and goes too, but it clears its backlog each time. Null unless
 * records have waited through a whole stay of the member, and the backlog is not shrinking.
 */
function progressOf(
  { committed }: ConsumerGroup,
  lags: GroupLag[],
  backlogs: Backlog[],
  { since, now }: { since: number; now: number },
): Facts['committed'] | null {
  if (committed.every(({ offset }) => offset.startsWith('-'))) return 'never';
  const from = backlogs.findLastIndex(({ at }) => at <= since);
  const [first, ...later] = backlogs.slice(Math.max(0, from));
  const hasMoved = later.some(({ isMoving }) => isMoving);
  const hasWaited = lags.some(({ lagRecords, lagSeconds }) =>
    lagRecords.some((records, partition) => {
      const seconds = lagSeconds[partition] ?? null;
      return records && (seconds === null ? from >= 0 && !hasMoved : seconds * 1000 > now - since);
    }),
  );
  const isShrinking = (later.at(-1)?.records ?? Infinity) < (first?.records ?? 0);
  if (!hasWaited || isShrinking || later.length === 0) return null;
  return hasMoved ? 'too-little' : 'not-since';
}

/** The departures since the last long calm, which an earlier deploy is no part of. */
function loopOf({ times }: Churn, { at, intervalMs, thresholds }: Poll) {
  const least = Math.max(2, thresholds.rebalanceDepartures);
  const recent = times.slice(-least);
  const [first, last] = [recent[0], recent.at(-1)];
  if (first === undefined || last === undefined || recent.length < least) return null;
  const gaps = recent.slice(1).map((time, index) => time - (recent[index] ?? time));
  const quietMs = QUIET_TURNS * Math.max(Math.min(...gaps), offsetsRoundMs(intervalMs));
  if (Math.max(at - last, ...gaps.map((gap) => gap / 2)) > quietMs) return null;
  const start = times.findLastIndex(
    (time, index) => time - (times[index - 1] ?? -Infinity) > 2 * quietMs,
  );
  return { times: times.slice(start), least, quietMs };
}

function judge(): Judge<Facts> {
  const tracker = createChurnTracker();
  let readAt = -Infinity;
  const seenLooping = new Set<string>();
  let backlogs = new Map<string, Backlog[]>();
  return (poll, open) => {
    const { at, cluster, groupLag, thresholds } = poll;
    if (!groupLag) {
      if (at - readAt <= offsetsFreshMs(poll.intervalMs)) return null;
      // The check of lag says why. Without the admin API, an open finding could otherwise never end.
      const wasChecked = () => poll.gaps.metadata === 'unconfigured';
      return { conditions: [], checked: [], blindSpots: [], wasChecked };
    }
    readAt = at;
    const windowMs = thresholds.rebalanceWindowMinutes * MINUTE_MS;
    const churning = tracker.update(cluster.groups, at, windowMs);
    const lagsOf = groupBy(
      groupLag.filter(({ groupId }) => churning.has(groupId)),
      ({ groupId }) => groupId,
    );
    const earlier = backlogs;
    backlogs = new Map();
    const conditions = cluster.groups.flatMap((group): Condition<Facts>[] => {
      const { groupId, protocol } = group;
      const churn = churning.get(groupId);
      if (!churn || churn.topics.length === 0) return [];
      const lags = (lagsOf.get(groupId) ?? []).filter(({ topic }) => churn.topics.includes(topic));
      const backlog = backlogOf(lags, at);
      const own = [
        ...(earlier.get(groupId) ?? []).filter((one) => at - one.at <= windowMs),
        backlog,
      ];
      backlogs.set(groupId, own);
      const loop = loopOf(churn, poll);
      const [first = at, since = at, last = at] = [0, -2, -1].map((index) => loop?.times.at(index));
      if (!loop) return [];
      const committed =
        progressOf(group, lags, own, { since, now: at }) ??
        (churn.isSameConsumer ? 'enough' : null);
      if (!committed) return [];
      const facts = {
        group: groupId,
        protocol,
        topics: churn.topics.toSorted().slice(0, MOST_TOPICS),
        clientId: churn.clientId,
        departures: loop.times.length,
        leastDepartures: loop.least,
        overSeconds: Math.round((last - first) / 1000),
        quietSeconds: Math.round(loop.quietMs / 1000),
        committed,
        lagRecords: backlog.records,
      };
      return [
        {
          key: groupId,
          severity: committed === 'enough' ? 'info' : 'warning',
          subject: { group: groupId },
          reach: { brokers: [], topics: churn.topics },
          intensity: facts.departures,
          facts,
        },
      ];
    });
    for (const group of seenLooping) if (!open.has(group)) seenLooping.delete(group);
    for (const { facts } of conditions) seenLooping.add(facts.group);
    const listed = new Set(cluster.groups.map(({ groupId }) => groupId));
    return {
      conditions,
      checked: poll.groupsAnswered === 'none' ? [] : 'cluster',
      blindSpots: [],
      wasChecked({ subject: { group = '' } }) {
        if (!listed.has(group)) return poll.groupsAnswered === 'all';
        const since = tracker.watchedSince(group, at);
        // After a restart, it takes a few turns to see the loop again.
        const facts = open.factsOf(group);
        const neededMs = facts ? facts.quietSeconds * facts.leastDepartures * 1000 : 0;
        return since !== null && (at - since >= neededMs || seenLooping.has(group));
      },
    };
  };
}

function whatHappens({ clientId, departures, overSeconds, committed }: Facts): Words {
  const who = clientId === null ? 'members' : named.client({ clientId });
  const left = say`${who} left it at least ${departures} times in ${formatDuration(overSeconds * 1000)}`;
  if (committed === 'enough') return left;
  const result = {
    never: say`and it ${verb('has', 'had')} no committed offset`,
    'not-since': say`and its offsets ${verb('stand', 'stood')} still while records ${verb('wait', 'waited')}`,
    'too-little': say`and it ${IS} not catching up`,
  }[committed];
  return say`${left}, ${result}`;
}

function adviceFor({ protocol }: Facts): Advice[] {
  const newer =
    protocol === 'classic'
      ? 'session.timeout.ms'
      : `the brokers’ group.${protocol === 'other' ? 'consumer' : protocol}.session.timeout.ms`;
  return [
    {
      text: 'The usual reason is that the work on one poll takes longer than max.poll.interval.ms: the consumer leaves the group and has to join again. If its commit is refused meanwhile, it starts on the same records again. Raise max.poll.interval.ms above the longest work on one poll, or lower max.poll.records so that each poll brings less.',
    },
    {
      text: `Kafka’s admin API does not say why a member left, but the consumer’s log does: for this reason, the Java client logs “poll timeout has expired”. If the process restarts instead, look for a crash or a failed health check. If it pauses or loses the network for longer than ${newer}, raise that.`,
    },
  ];
}

export const rebalancing = defineCause({
  ...GROUP_TROUBLE,
  kind: 'rebalancing',
  title: 'Group keeps rebalancing',
  // Its own window has already waited.
  confirmed: 'at-once',
  alertsOnlyByName: true,
  // It is a reason for being behind, and the only finding of a group that has never committed.
  alertsAlsoAs: 'consumer-behind',
  explains: OF_HELD_GROUPS,
  // The lag shows at once, but at Kafka's defaults each turn of the loop takes over five minutes.
  showsLateByMs: WINDOW_MINUTES * MINUTE_MS,
  thresholds: {
    rebalanceDepartures: threshold(
      3,
      'count',
      'How often the same member must leave a group that is not catching up, for it to read as rebalancing. At least 2.',
    ),
    rebalanceWindowMinutes: threshold(
      WINDOW_MINUTES,
      'number',
      'The time in which those departures count.',
    ),
  },
  facts: { version: 1, schema },
  judge,
  words: (facts) => ({
    summary: say`${capital(named.group(facts.group))} ${verb('keeps', 'kept')} rebalancing: ${whatHappens(facts)}.`,
    evidence: [
      {
        label: 'Departures seen',
        observed: `${facts.departures} in ${formatDuration(facts.overSeconds * 1000)}`,
        threshold: `${facts.leastDepartures} or more`,
        source: 'The group’s members, as its coordinator describes them',
      },
      { label: 'Reads', observed: named.topics(facts.topics) },
      ...(facts.lagRecords === null
        ? []
        : [{ label: 'Lag', observed: formatCount(facts.lagRecords, 'record') }]),
    ],
    advice: adviceFor(facts),
  }),
  holdsBack: (facts) =>
    facts.topics.map((topic) => ({
      group: facts.group,
      topic,
      cause: {
        kind: 'rebalancing',
        summary: say`The group keeps rebalancing: ${whatHappens(facts)}. If the work on one poll outlasts max.poll.interval.ms, raise that or lower max.poll.records.`,
      },
    })),
  passed: null,
  forTeam: () => ({
    seen: 'Partitions were taken away again and again. Commits may have failed, and records come twice.',
    change:
      'If your log says “poll timeout has expired”, raise max.poll.interval.ms above the longest work on one poll, or lower max.poll.records. If not, find out why the consumer restarts.',
  }),
  action: 'If its log says “poll timeout has expired”, raise max.poll.interval.ms.',
  brief: ({ departures, overSeconds }) => ({
    figure: `At least ${formatCount(departures, 'departure')} in ${formatDuration(overSeconds * 1000)}`,
  }),
});
