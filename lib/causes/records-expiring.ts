import { minBy, sum, sumBy, uniq } from 'es-toolkit';
import { z } from 'zod';
import { firstLiveBroker } from '@/lib/analysis/quotas/commands';
import { measured } from '@/lib/analysis/statistics';
import { createLeftTopics } from '@/lib/analysis/topics/left-topics';
import type { Advice } from '@/lib/model/finding';
import type { GroupLag } from '@/lib/model/samples';
import { threshold } from '@/lib/model/thresholds';
import { formatBytes, formatCount, formatDuration } from '@/lib/model/units';
import { named } from '@/lib/text/named';
import { kafkaTool, toolOption } from '@/lib/text/kafka-command';
import { capital, IS, say, verb } from '@/lib/text/words';
import { defineCause, GROUP_TROUBLE, type Condition, type Poll, type Told } from './cause';
import { figure, figureLine } from './shared/evidence';
import { eachRoundOfLogs, type LogsJudge } from './shared/log-rounds';

declare module '@/lib/model/finding' {
  interface CauseThresholds {
    'records-expiring': 'expiringWithinSeconds' | 'expiringRetentionShare';
  }
}

const MOST_FINDINGS = 50;

const schema = z.object({
  group: z.string(),
  topic: z.string(),
  lostRecords: z.number(),
  /** `at-most` on a compacted topic, whose offsets have gaps; `probably` where it jumped between two rounds. */
  lostIs: z.enum(['exact', 'at-most', 'probably']),
  /** Those that can still be read. */
  lagRecords: figure,
  /** If it reads no more. Null where no deletion is near. */
  secondsUntilDeleted: figure,
  retention: z
    .object({ setting: z.enum(['retention.ms', 'retention.bytes']), limit: z.number() })
    .nullable(),
  partitionCount: z.number(),
  members: z.number(),
  bootstrap: z.string().nullable(),
});
type Facts = z.infer<typeof schema>;

const keyOf = ({ topic, groupId }: GroupLag) => `${topic} ${groupId}`;

/** The partitions in which retention will reach the group in time, at the pace of both. */
function atRisk(lag: GroupLag, poll: Poll, isOpen: boolean) {
  const { expiringWithinSeconds, expiringRetentionShare, hysteresis } = poll.thresholds;
  const slack = isOpen ? hysteresis : 0;
  return (lag.positions ?? []).flatMap((position, partition) => {
    const { retention, secondsUntilDeleted: seconds = null } = position ?? {};
    const consumed = lag.consumedPerSec[partition] ?? null;
    if (!retention || seconds === null || consumed === null) return [];
    if (retention.spentShare < expiringRetentionShare * (1 - slack)) return [];
    // Retention moves through the log as fast as the backlog was written.
    const gain = (consumed * retention.spentSeconds) / (lag.lagRecords[partition] || 1);
    const isReached = gain < 1 && seconds / (1 - gain) <= expiringWithinSeconds * (1 + slack);
    return isReached ? { partition, seconds, retention } : [];
  });
}

function conditionOf(lag: GroupLag, poll: Poll, isOpen: boolean): Condition<Facts> | null {
  const { groupId, topic, positions = [] } = lag;
  if (!positions.some(Boolean)) return null;
  const risks = atRisk(lag, poll, isOpen);
  const losses = positions.flatMap((position, partition) =>
    position?.lostRecords ? { ...position, partition } : [],
  );
  if (risks.length + losses.length === 0) return null;
  const group = poll.cluster.groups.find((each) => each.groupId === groupId);
  if (!group) return null;

  const partitions = uniq([...risks, ...losses].map(({ partition }) => partition));
  const leaders = poll.cluster.partitions
    .filter((each) => each.topic === topic && partitions.includes(each.partition))
    .map(({ leader }) => leader);
  const soonest = minBy(risks, ({ seconds }) => seconds);
  const lostRecords = sumBy(losses, ({ lostRecords }) => lostRecords ?? 0);
  const isCompacted = poll.cluster.topicConfigs.get(topic)?.['cleanup.policy']?.includes('compact');
  const hasJumped = losses.some(({ state }) => state === 'overtaken');
  const members = group.members.length;
  return {
    key: keyOf(lag),
    // A group without members may have been given up long ago.
    severity: lostRecords > 0 && members > 0 ? 'critical' : 'warning',
    subject: { group: groupId, topic },
    reach: { brokers: uniq(measured(leaders)), topics: [topic] },
    intensity: lostRecords,
    facts: {
      group: groupId,
      topic,
      lostRecords,
      lostIs: hasJumped ? 'probably' : isCompacted ? 'at-most' : 'exact',
      lagRecords: lag.partlyRead ? null : sum(measured(lag.lagRecords)),
      secondsUntilDeleted: soonest?.seconds ?? null,
      retention: soonest
        ? { setting: soonest.retention.setting, limit: soonest.retention.limit }
        : null,
      partitionCount: partitions.length,
      members,
      bootstrap: firstLiveBroker(poll.cluster.brokers),
    },
  };
}

const judgeWith =
  (stillRead: ReturnType<typeof createLeftTopics>): LogsJudge<Facts> =>
  (poll, { groupsRead }, open) => {
    const lags = stillRead(poll.cluster.groups, poll.groupLag ?? []);
    const found = lags.flatMap((lag) => conditionOf(lag, poll, open.has(keyOf(lag))) ?? []);
    const rank = ({ key, facts }: Condition<Facts>) =>
      2 * Number(open.has(key)) + Number(facts.members > 0);
    found.sort((a, b) => rank(b) - rank(a));

    // Without its commits or its pace, as in the first round, a finding can be neither kept nor ended.
    const unmeasured = new Set(
      lags.filter(({ consumedPerSec }) => consumedPerSec.every((rate) => rate === null)).map(keyOf),
    );
    const unknown = [
      poll.gaps.topicConfigs &&
        'When unread records will be deleted cannot be told without the topics’ settings.',
      !groupsRead &&
        'Records that expire unread cannot be checked for the groups that could not be read.',
      found.length > MOST_FINDINGS &&
        `Records expire unread in more than ${MOST_FINDINGS} cases. The rest show only on the groups’ pages.`,
    ];
    return {
      conditions: found.slice(0, MOST_FINDINGS),
      unknown: unknown.filter((text) => typeof text === 'string'),
      isUnknown: ({ subject: { topic = '', group = '' } }) =>
        unmeasured.has(`${topic} ${group}`) ||
        (poll.gaps.topicConfigs !== null && !open.factsOf(`${topic} ${group}`)?.lostRecords),
    };
  };

const limitText = ({ setting, limit }: NonNullable<Facts['retention']>) =>
  setting === 'retention.ms' ? formatDuration(limit) : `${formatBytes(limit)} a partition`;

function adviceOf({ topic, lostRecords, retention, members, bootstrap }: Facts): Advice[] {
  const set = (value: number) =>
    `${kafkaTool('kafka-configs', bootstrap)} --alter --entity-type topics ${toolOption('entity-name', topic)} --add-config ${retention?.setting}=${BigInt(value)}`;
  const advice: (Advice | false | null)[] = [
    retention && {
      text: `Double ${retention.setting} until the group has caught up, if the disks have room for it.`,
      command: set(2 * retention.limit),
      undo: set(retention.limit),
    },
    lostRecords > 0 && {
      text: 'Deleted records can only be produced again from their source. A consumer whose offset is gone follows auto.offset.reset: latest, the default, also skips all that is left, so set earliest before it next starts.',
    },
    {
      text:
        members > 0
          ? 'Get the group to read faster than records arrive. Its page says what holds it back.'
          : 'The group has no members. Start its consumers, or delete the group if it has been given up.',
    },
  ];
  return advice.filter((one) => one !== false && one !== null);
}

function words(facts: Facts): Told {
  const { lostRecords, lostIs, secondsUntilDeleted: seconds, retention } = facts;
  const [group, topic] = [named.group(facts.group), named.topic(facts.topic)];
  const when =
    seconds === null || seconds < 1
      ? 'at any moment'
      : `in as little as ${formatDuration(1000 * seconds)}`;
  const may = verb('may', 'could');
  const lost = say`${lostIs === 'exact' ? '' : 'up to '}${formatCount(lostRecords, 'record')} of ${topic}`;
  const more = seconds === null ? '' : say`, and more ${may} be deleted ${when}`;
  return {
    summary:
      lostRecords > 0
        ? say`${capital(group)} ${verb('has', 'had')} ${lostIs === 'probably' ? 'probably ' : ''}lost ${lost}, deleted unread${more}.`
        : say`Records of ${topic} that ${group} ${verb('has', 'had')} not read ${may} be deleted ${when}.`,
    evidence: [
      ...figureLine(
        lostIs === 'probably'
          ? 'Offsets jumped as they were deleted'
          : 'Offsets from its commit to the log start',
        lostRecords || null,
        'count',
        { threshold: 'any', source: 'ListOffsets and OffsetFetch requests' },
      ),
      ...figureLine('Left to read', facts.lagRecords, 'count'),
      ...figureLine('Until its oldest unread record is past retention', seconds, 'seconds'),
      ...(retention
        ? [
            {
              label: retention.setting,
              observed: limitText(retention),
              source: 'DescribeConfigs request',
            },
          ]
        : []),
      ...figureLine('Partitions affected', facts.partitionCount, 'count'),
    ],
    advice: adviceOf(facts),
  };
}

export const recordsExpiring = defineCause({
  ...GROUP_TROUBLE,
  kind: 'records-expiring',
  title: 'Records expiring unread',
  needsAdmin: true,
  confirmed: 'at-once',
  alertsOnlyByName: true,
  thresholds: {
    expiringWithinSeconds: threshold(
      6 * 3600,
      'number',
      'Unread records are expiring when retention will reach them within this time, at the group’s pace.',
    ),
    expiringRetentionShare: threshold(
      0.5,
      'share',
      'They must also have used up this share of the topic’s retention.',
    ),
  },
  facts: { version: 1, schema },
  judge: () => eachRoundOfLogs('Records that expire unread', judgeWith(createLeftTopics()))(),
  settings: ({ lostRecords, retention }) => [lostRecords > 0, retention],
  words,
  passed: { words: say`No group ${IS} losing records to retention`, beliedBy: [] },
  forTeam: () => ({
    seen: 'Records that the group had not read were deleted, or close to it.',
    change:
      'Keep the consumers running, and fast enough to stay well within the topic’s retention.',
  }),
  action: 'Raise the topic’s retention, and get the group reading.',
  brief: ({ lostRecords, lostIs, secondsUntilDeleted: seconds, retention, members }) => ({
    figure:
      lostRecords > 0
        ? `${{ exact: '', 'at-most': 'Up to ', probably: 'Probably up to ' }[lostIs]}${formatCount(lostRecords, 'record')} deleted unread`
        : seconds === null || seconds < 1
          ? 'Deletion possible at any moment'
          : `As little as ${formatDuration(1000 * seconds)} until deletion`,
    action: `Raise ${retention?.setting ?? 'the retention'} if the disks have room, and ${members > 0 ? 'speed up' : 'start'} the consumers.`,
  }),
});
