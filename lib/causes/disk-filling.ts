import { omit } from 'es-toolkit';
import { z } from 'zod';
import { createFillWatch, LOOKS, type Filling, type Look } from '@/lib/analysis/disks/fill-watch';
import type { LogDirs, PerBroker, Volume } from '@/lib/model/admin-snapshot';
import type { Advice } from '@/lib/model/finding';
import { offsetsFreshMs } from '@/lib/model/offsets-clock';
import { valueOrNull } from '@/lib/model/outcome';
import { threshold } from '@/lib/model/thresholds';
import { SECOND_MS } from '@/lib/model/time-range';
import type { Words } from '@/lib/model/words';
import { named } from '@/lib/text/named';
import { capital, IS, quantity, say, verb } from '@/lib/text/words';
import {
  cannotTell,
  defineCause,
  switchedOff,
  WARNING,
  type Condition,
  type Judge,
  type Judged,
  type OpenFindings,
  type Poll,
  type Told,
} from './cause';
import { figureLine } from './shared/evidence';
import { brokerBlindSpots } from './shared/log-dirs';

declare module '@/lib/model/finding' {
  interface CauseThresholds {
    'disk-filling': 'diskFullSeconds' | 'diskTrendSeconds';
  }
}

const SOURCE = 'DescribeLogDirs request';
const CRITICAL_SECONDS = 3600;
/** A volume that has stopped growing with less than this share free has not recovered. */
const FULL_SHARE = 0.01;
/** Of the growth: what a topic, or whatever else writes there, must take to be named. */
const NOTABLE_SHARE = 0.1;
const MOST_TOPICS = 5;
const NO_SIZES = 'Cannot tell whether a volume is filling up without the admin API.';

const schema = z.object({
  broker: z.number(),
  path: z.string(),
  totalBytes: z.number(),
  freeBytes: z.number(),
  look: z.enum(LOOKS),
  /** Null once it has stopped growing with next to nothing free. */
  growth: z
    .object({
      secondsLeft: z.number(),
      horizonSeconds: z.number(),
      bytesPerSec: z.number(),
      overSeconds: z.number(),
      topics: z.array(z.object({ topic: z.string(), bytesPerSec: z.number() })),
      otherBytesPerSec: z.number(),
    })
    .nullable(),
});
type Facts = z.infer<typeof schema>;

const keyOf = (broker: number, path: string) => `${broker}:${path}`;

function conditionOf(
  broker: number,
  { path, totalBytes, usableBytes: freeBytes }: Volume,
  filling: Filling | null,
  earlier: Facts | null,
): Condition<Facts>[] {
  if (!filling && !(earlier && freeBytes < FULL_SHARE * totalBytes)) return [];
  const look = filling?.look ?? 'short';
  const growth = filling && {
    ...omit(filling, ['look']),
    topics: filling.topics.slice(0, MOST_TOPICS),
  };
  return [
    {
      key: keyOf(broker, path),
      severity: (growth?.secondsLeft ?? 0) < CRITICAL_SECONDS ? 'critical' : 'warning',
      subject: { broker },
      reach: { brokers: [broker], topics: null },
      intensity: 1 - freeBytes / totalBytes,
      facts: { broker, path, totalBytes, freeBytes, look, growth },
    },
  ];
}

function whyUnsized({ outcome }: PerBroker<LogDirs>): Words | null {
  if (!outcome.ok) return outcome.failure.message;
  return outcome.value.volumes?.length ? null : 'Kafka gives no size, as before version 3.3.';
}

function judge(): Judge<Facts> {
  let watches = new Map<string, ReturnType<typeof createFillWatch>>();
  let lastRoundAt: number | null = null;

  function judgeRound(
    logDirs: PerBroker<LogDirs>[],
    { at, cluster, thresholds }: Poll,
    open: OpenFindings<Facts>,
  ): Judged<Facts> {
    const limits = {
      trendSeconds: thresholds.diskTrendSeconds,
      horizonSeconds: thresholds.diskFullSeconds,
    };
    const earlier = watches;
    watches = new Map();
    const looks = new Map<string, Look[]>();
    const young: number[] = [];
    const conditions = logDirs.flatMap(({ brokerId, outcome }) =>
      (valueOrNull(outcome)?.volumes ?? []).flatMap((volume) => {
        const key = keyOf(brokerId, volume.path);
        const watch = earlier.get(key) ?? createFillWatch(brokerId, limits);
        watches.set(key, watch);
        const slack = open.has(key) ? thresholds.hysteresis : null;
        const { filling, looked } = watch(volume, { at, logDirs, cluster }, slack);
        looks.set(key, looked);
        if (!looked.includes('long')) young.push(brokerId);
        return conditionOf(brokerId, volume, filling, open.factsOf(key));
      }),
    );
    // One lost round does not undo a trend.
    const unread = logDirs.filter(({ outcome }) => !outcome.ok).map(({ brokerId }) => brokerId);
    for (const [key, watch] of earlier)
      if (unread.some((id) => key.startsWith(keyOf(id, '')))) watches.set(key, watch);

    const tooEarly = say`That takes ${quantity(limits.trendSeconds, 'seconds')} of readings.`;
    const reasons = logDirs.map((each): [number, Words | null] => [
      each.brokerId,
      whyUnsized(each) ?? (young.includes(each.brokerId) ? tooEarly : null),
    ]);
    const whole = logDirs.filter(({ outcome }) => valueOrNull(outcome)?.totalBytes);
    const wholeIds = whole.map(({ brokerId }) => brokerId);
    return {
      conditions,
      checked: reasons.flatMap(([id, reason]) => (reason ? [] : id)),
      blindSpots: brokerBlindSpots('a volume will be full within hours', reasons),
      wasChecked({ key: fullKey, subject: { broker = NaN } }) {
        const key = fullKey.slice(fullKey.indexOf(':') + 1);
        // A volume that is no longer listed has gone only if all the others are, or its broker has.
        const isGone =
          wholeIds.includes(broker) || cluster.brokers.every(({ id }) => id !== broker);
        return looks.get(key)?.includes(open.factsOf(key)?.look ?? 'short') ?? isGone;
      },
    };
  }

  return (poll, open) => {
    const { at, logDirs, gaps } = poll;
    if (gaps.metadata === 'unconfigured') return switchedOff(NO_SIZES);
    const ageMs = at - (lastRoundAt ?? at);
    if (logDirs) {
      const longestGapMs = poll.thresholds.diskTrendSeconds * SECOND_MS;
      if (ageMs > Math.max(longestGapMs, offsetsFreshMs(poll.intervalMs))) watches.clear();
      lastRoundAt = at;
      return judgeRound(logDirs, poll, open);
    }
    const isStale = gaps.metadata || ageMs > offsetsFreshMs(poll.intervalMs);
    return isStale ? { ...cannotTell(NO_SIZES), wasChecked: () => false } : null;
  };
}

/** A forecast is not good to the second. */
function about(seconds: number): Words {
  const step = seconds < 60 ? 5 : seconds < CRITICAL_SECONDS ? 60 : 600;
  return say`about ${quantity(Math.max(step, step * Math.round(seconds / step)), 'seconds')}`;
}

const WHEN_FULL: Advice = {
  text: 'A write to a full volume takes its log directory offline, and stops the broker if it has no other. Enlarge the volume, or move replicas off it with kafka-reassign-partitions.sh. Never delete segment files by hand.',
};

const growsElsewhere = ({ otherBytesPerSec, bytesPerSec, topics }: NonNullable<Facts['growth']>) =>
  otherBytesPerSec > bytesPerSec / 2 || topics.length === 0;

function words({ broker, path, totalBytes, freeBytes, growth }: Facts): Told {
  const volume = say`The volume of ${path} on ${named.broker(broker)}`;
  const free = {
    label: 'Free',
    observed: say`${quantity(freeBytes, 'bytes')} of ${quantity(totalBytes, 'bytes')}`,
    source: SOURCE,
  };
  if (!growth) {
    const summary = say`${volume} ${IS} all but full, with ${quantity(freeBytes, 'bytes')} free.`;
    return { summary, evidence: [free], advice: [WHEN_FULL] };
  }
  const { secondsLeft, horizonSeconds, bytesPerSec, overSeconds, otherBytesPerSec } = growth;
  const isNotable = (rate: number) => rate >= NOTABLE_SHARE * bytesPerSec;
  const notable = growth.topics.filter((each) => isNotable(each.bytesPerSec));
  const topics = (notable.length > 0 ? notable : growth.topics).map(({ topic }) => topic);
  const isOthers = growsElsewhere(growth);
  const grows = isOthers
    ? say`most of that ${IS} not in Kafka’s replicas`
    : say`${named.topics(topics)} ${verb(topics.length === 1 ? 'grows' : 'grow', 'grew')} most`;
  const lookElsewhere = {
    text: 'Look for what else writes to this volume, such as the broker’s own log files or a heap dump.',
  };
  const shorten = {
    text: say`Slow whoever writes to ${named.topics(topics)}, or lower retention.ms or retention.bytes there. Lowering them deletes the oldest records for good, read or not.`,
  };
  return {
    summary: say`${volume} ${verb('gains', 'gained')} ${quantity(bytesPerSec, 'bytesPerSec')} and at that rate ${verb('will be', 'would have been')} full in ${about(secondsLeft)}; ${grows}.`,
    evidence: [
      free,
      {
        label: 'Full in',
        observed: about(secondsLeft),
        ...(secondsLeft <= horizonSeconds && {
          threshold: say`within ${quantity(horizonSeconds, 'seconds')}`,
        }),
      },
      {
        label: 'Growth, net of what was deleted',
        observed: say`${quantity(bytesPerSec, 'bytesPerSec')} over ${quantity(Math.round(overSeconds), 'seconds')}`,
        source: SOURCE,
      },
      ...growth.topics.flatMap(({ topic, bytesPerSec: rate }) =>
        figureLine(capital(named.topic(topic)), rate, 'bytesPerSec', { source: SOURCE }),
      ),
      ...(isNotable(otherBytesPerSec)
        ? figureLine('Not in any replica', otherBytesPerSec, 'bytesPerSec')
        : []),
    ],
    advice: [isOthers ? lookElsewhere : shorten, WHEN_FULL],
  };
}

export const diskFilling = defineCause({
  ...WARNING,
  kind: 'disk-filling',
  title: 'Disk filling',
  needsAdmin: true,
  // It has taken several rounds to see it at all.
  confirmed: 'at-once',
  thresholds: {
    diskFullSeconds: threshold(
      6 * 3600,
      'number',
      'A volume is filling up when its growth would fill it within this time.',
    ),
    diskTrendSeconds: threshold(
      900,
      'number',
      'How long it must have grown. One that would be full within this time is found after three rounds.',
    ),
  },
  charts: { signals: ['diskUsedBytes', 'bytesInPerSec'], isr: false },
  facts: { version: 1, schema },
  judge,
  words,
  passed: { words: say`No volume ${IS} about to fill up`, beliedBy: ['disk-failed'] },
  forTeam: () => ({ seen: 'A filling disk does not delay or fail requests.', change: null }),
  action: 'Enlarge the volume, or move replicas off it.',
  brief: ({ freeBytes, growth }) => ({
    figure: say`${quantity(freeBytes, 'bytes')} free${growth ? say`, enough for ${about(growth.secondsLeft)}` : ''}`,
    action: growth
      ? growsElsewhere(growth)
        ? 'Find what else writes to the volume, or enlarge it.'
        : 'Enlarge the volume, or slow the writes to the topics that grow most.'
      : undefined,
  }),
});
