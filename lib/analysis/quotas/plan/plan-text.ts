import { compact, countBy, sumBy, uniq } from 'es-toolkit';
import { entityKey, QUOTA_KEYS, type QuotaTool } from '@/lib/model/quota';
import { formatCount, formatDuration, formatList } from '@/lib/model/units';
import type { Words } from '@/lib/model/words';
import { named } from '@/lib/text/named';
import { capital, joined, list, say } from '@/lib/text/words';
import { NEARLY_A_WEEK_MS } from '../../capacity/calendar';
import { remarkOnTraffic } from '../../capacity/fit/fit-text';
import type { Room } from '../../capacity/fit/room';
import { groupBy } from '../../group-by';
import { whyNotInTool } from '../commands';
import type { PlannedLimit } from './quota-plan';

const who = (limits: PlannedLimit[]) =>
  list(
    [...groupBy(limits, ({ entity }) => entityKey(entity)).values()].map(([{ entity }]) =>
      named.client(entity),
    ),
    3,
  );

export function summarisePlan(limits: PlannedLimit[]): Words {
  if (limits.length === 0)
    return 'Cannot propose any limit: no client that a rule could name was measured in this range. Kafka measures clients only while some quota of the kind is set.';
  const counts = countBy(limits, ({ change }) => change);
  const changes = compact([
    counts.raise && `raises ${formatCount(counts.raise, 'limit')}`,
    counts.lower && `lowers ${formatCount(counts.lower, 'limit')}`,
    counts.new && `sets ${formatCount(counts.new, 'limit')} where there is none`,
    counts.pin && `turns ${formatCount(counts.pin, 'limit')} from a default into a client’s own`,
  ]);
  const hit = limits.filter(({ wouldBeThrottled }) => wouldBeThrottled);
  const unsure = limits.filter((one) => one.wouldBeThrottled === null && one.throttledSeconds);
  const isSized = limits.some(({ limit }) => limit !== null);
  return joined(
    compact([
      changes.length > 0 ? `The plan ${formatList(changes)}.` : 'The plan changes no limit.',
      hit.length > 0 && say`Under it, ${who(hit)} would have been throttled.`,
      hit.length === 0 && isSized && 'All the recorded usage would have passed under its limits.',
      unsure.length > 0 &&
        say`${capital(who(unsure))} wanted more than was recorded, and may still be throttled.`,
      counts.unknown &&
        `It cannot size ${formatCount(counts.unknown, 'limit')}, and leaves ${counts.unknown > 1 ? 'those as they are' : 'that as it is'}.`,
    ]),
    ' ',
  );
}

const totalOf = (limits: PlannedLimit[], key: string, of: (one: PlannedLimit) => number | null) => {
  const values = limits.filter((one) => one.key === key).map(of);
  return values.length > 0 && !values.includes(null) ? sumBy(values, (value) => value ?? 0) : null;
};

/** Kafka has no quota for a team, so a team's limit is that of its clients together. */
export const limitsByTeam = (limits: PlannedLimit[], teams: string[]) =>
  uniq([...teams, ...limits.map(({ team }) => team)]).map((name) => {
    const own = limits.filter(({ team }) => team === name);
    const sums = (key: string) => ({
      peakUsage: totalOf(own, key, ({ peakUsage }) => peakUsage),
      current: totalOf(own, key, ({ current }) => current),
      limit: totalOf(own, key, ({ limit, current }) => limit ?? current),
    });
    return { name, produce: sums(QUOTA_KEYS.produce), fetch: sums(QUOTA_KEYS.fetch) };
  });

export type TeamLimits = ReturnType<typeof limitsByTeam>[number];

/** Whether the cluster carries what the plan allows: each limit by itself, and then all at once. */
export function remarkOnPlan(limits: PlannedLimit[], room: Room | undefined): Words | null {
  if (!room || limits.length === 0) return null;
  if ('unknown' in room)
    return say`Cannot tell whether the cluster carries these limits: ${room.unknown}.`;
  const more = (key: string) =>
    room.whole.brokers *
    sumBy(limits, (one) => (one.key === key ? Math.max(0, (one.limit ?? 0) - one.peakUsage) : 0));
  const added = { bytesIn: more(QUOTA_KEYS.produce), bytesOut: more(QUOTA_KEYS.fetch) };
  return remarkOnTraffic(room, added, 'all');
}

interface Circumstances {
  limits: PlannedLimit[];
  measuredMs: number;
  /** Series that no rule can name, and those that Kafka now counts under other tags. */
  unnamed: number;
  regrouped: number;
  /** Rules for a named user or client that was not seen. */
  unusedRules: number;
  /** Of produce and fetch, those for which no client was measured. */
  unmeasuredTypes: string[];
  tool: QuotaTool;
}

function describeOutsideTool({ limits, tool }: Circumstances): string | null {
  const { length } = limits.filter(
    ({ entity, limit }) => limit !== null && whyNotInTool(tool, entity),
  );
  if (length === 0) return null;
  const how =
    tool === 'strimzi'
      ? ' A KafkaUser holds only a user’s quotas. Where the config gives a team exactly one user, the file also has a KafkaUser for its clients together. Under a default user quota, which overrides every client-id quota, the brokers report each user, and the plan is for those.'
      : '';
  return `${tool === 'strimzi' ? 'Strimzi' : 'Terraform'} has no form for ${length} of the ${formatCount(limits.length, 'limit')}. The file has comments in their place.${how}`;
}

export const planCaveats = (facts: Circumstances): string[] =>
  compact([
    describeOutsideTool(facts),
    facts.limits.length > 0 &&
      facts.measuredMs < NEARLY_A_WEEK_MS &&
      `The peaks are those of ${formatDuration(facts.measuredMs)} of usage. A daily or weekly job that did not run in that time may be throttled.`,
    facts.limits.length > 0 &&
      facts.unmeasuredTypes.length > 0 &&
      `No ${facts.unmeasuredTypes.join(' or ')} limit is planned, as no client’s usage of that kind was measured. Kafka measures it only while some quota of the kind is set.`,
    facts.unusedRules > 0 &&
      `${formatCount(facts.unusedRules, 'rule is', 'rules are')} left alone, as no usage was recorded under ${facts.unusedRules > 1 ? 'them' : 'it'}.`,
    facts.unnamed > 0 &&
      'Clients with an empty id, and quiet ones that were stored together, get no limit of their own.',
    facts.regrouped > 0 &&
      'Some usage is left out: it was recorded under a user or client id that the present rules no longer count by. Its clients’ peaks may be higher than shown.',
    facts.limits.some(({ change }) => change === 'lower' || change === 'new') &&
      'A consumer never gets a batch that is over ten seconds’ worth of its limit, and a client that catches up after an outage wants more than its usual peak.',
    'Defaults stay as they are, and hold every client that the plan does not name.',
  ]);
