import { compact, maxBy, sumBy, uniq } from 'es-toolkit';
import type { ClientSummary } from '@/lib/model/history';
import { InputError } from '@/lib/model/input-error';
import { QUOTA_KEYS, type QuotaEntity, type QuotaTool } from '@/lib/model/quota';
import { formatUsage } from '@/lib/model/units';
import type { Words } from '@/lib/model/words';
import { named } from '@/lib/text/named';
import { say } from '@/lib/text/words';
import { remarkOnLimit } from '../../capacity/fit/fit-text';
import type { Room } from '../../capacity/fit/room';
import { isExpectedClient } from '../../expected';
import { measured } from '../../statistics';
import { strimziLimit, whyNoKafkaUser } from '../as-code/strimzi';
import { hasThrottleTime, wasThrottled } from '../client-usage';
import type { ThrottlingLookup } from '../last-throttling';
import { isSameEntity } from '../reach';
import { isHeldByAnother, recommendLimit, roundLimitUp } from '../recommend-limit';
import type { PlanAllowance } from './plan-allowances';

export const USUAL_HEADROOM_PERCENT = 50;
const HEADROOM_PERCENT = { least: -90, most: 1000 };

/** Reads `50`, `+50%` or `-20`. */
export function parseHeadroom(text = ''): number {
  if (!text.trim()) return USUAL_HEADROOM_PERCENT;
  const percent = Number(/^\s*([+-]?\d+(?:\.\d+)?)\s*%?\s*$/.exec(text)?.[1]);
  const { least, most } = HEADROOM_PERCENT;
  if (percent >= least && percent <= most) return percent;
  throw new InputError(
    'invalid-headroom',
    `${JSON.stringify(text.slice(0, 40))} is not a headroom. Give a percentage from ${least} to ${most}, such as 50.`,
  );
}

/** `pin` gives a client a rule of its own at the limit that a default gives it now. */
export const PLAN_CHANGES = ['raise', 'lower', 'new', 'pin', 'keep', 'unknown'] as const;

/** Usage and limits are for one broker, as Kafka applies them. */
export interface PlannedLimit {
  team: string | null;
  entity: QuotaEntity;
  key: string;
  peakUsage: number;
  /** The limit that it is under now, by whichever rule. */
  current: number | null;
  /** Null where none can be proposed, which leaves it as it is. */
  limit: number | null;
  change: (typeof PLAN_CHANGES)[number];
  reason: Words;
  /** Under the limits that it had, on the broker where it lasted longest. Null if not measured. */
  throttledSeconds: number | null;
  /** Null where throttling hid its demand, or no limit is proposed. */
  wouldBeThrottled: boolean | null;
  /** Null also where only its peak was compared. */
  wouldBeThrottledSeconds: number | null;
  tooMuch: Words | null;
}

export interface PlanFacts {
  tool: QuotaTool;
  headroomPercent: number;
  liveBrokers: number;
  /** Brokers that ran, and gave no metrics in the range. */
  unmeasuredBrokers: number[];
  expectedClients: string[];
  /** The series that were throttled. */
  throttled: ClientSummary[];
  throttlingOf: ThrottlingLookup;
  room?: Room;
}

/** The busiest broker's peak, and its even part of the next busiest's once that one is lost. */
function peakWithBrokerDown({ brokers }: PlanAllowance, liveBrokers: number): number {
  const peaks = measured(brokers.map(({ peakUsage }) => peakUsage)).sort((a, b) => b - a);
  const [first = 0, second = 0] = peaks;
  return liveBrokers > 1 ? first + second / (liveBrokers - 1) : first;
}

function fromPeaks(allowance: PlanAllowance, facts: PlanFacts) {
  const { quotaType, peakUsage, members } = allowance;
  const show = (value: number) => formatUsage(quotaType, value);
  const down = peakWithBrokerDown(allowance, facts.liveBrokers);
  const wanted = down * (1 + facts.headroomPercent / 100);
  const limit = roundLimitUp(quotaType, wanted);
  const whose =
    members.length > 1 ? `The peaks of its ${members.length} clients add up to` : 'Its peak was';
  const how =
    limit === roundLimitUp(quotaType, 0) && wanted < limit / 2
      ? 'This is the smallest limit worth setting.'
      : `This ${facts.headroomPercent < 0 ? 'takes off' : 'adds'} ${Math.abs(facts.headroomPercent)}%, rounded up.`;
  const withLoss = down > peakUsage ? `, or about ${show(down)} with a broker down` : '';
  return { limit, reason: `${whose} ${show(peakUsage)} on the busiest broker${withLoss}. ${how}` };
}

function propose(
  allowance: PlanAllowance,
  facts: PlanFacts,
): Pick<PlannedLimit, 'limit' | 'reason'> {
  const { quotaType, members, brokers } = allowance;
  const current = allowance.present?.value ?? null;
  const isHeld = wasThrottled(allowance);
  if (isHeld && members.some((series) => isExpectedClient(series, facts.expectedClients)))
    return {
      limit: members.length > 1 ? null : current,
      reason: 'The config expects it to be throttled, so its limit stays.',
    };
  const sized = fromPeaks(allowance, facts);
  if (isHeld) {
    const trials = members.map((series) =>
      recommendLimit({ ...series, limit: current, throttling: facts.throttlingOf(series) }),
    );
    const trial = maxBy(compact(trials), ({ value }) => value);
    // Clients that come to share an allowance need their trials together.
    const needed =
      members.length > 1
        ? roundLimitUp(
            quotaType,
            sumBy(compact(trials), ({ value }) => value),
          )
        : trial?.value;
    const limit = Math.max(sized.limit, needed ?? 0, current ?? 0);
    const floor = `It was throttled, so its peak is only the least that it wants. Try ${formatUsage(quotaType, limit)}, and plan again.`;
    return { limit, reason: trial?.value === limit ? trial.reason : floor };
  }
  if (sized.limit >= (current ?? Infinity)) return sized;
  // What follows would tighten its limit, which takes all of its usage to be known.
  const unmeasured = [
    ...facts.unmeasuredBrokers,
    ...brokers.flatMap(({ brokerId, peakUsage }) => (peakUsage === null ? brokerId : [])),
  ];
  if (unmeasured.length > 0) {
    const reason = say`Its usage on ${named.brokers(uniq(unmeasured))} was not measured, so its peak is not known.`;
    return { limit: null, reason };
  }
  if (members.some((series) => isHeldByAnother(series, facts.throttled))) {
    const reason = 'Another quota throttled it, so it may need more than was recorded.';
    return { limit: null, reason };
  }
  return sized;
}

function changeOf(
  { present, entity }: PlanAllowance,
  limit: number | null,
): PlannedLimit['change'] {
  if (limit === null) return 'unknown';
  if (!present) return 'new';
  if (limit !== present.value) return limit > present.value ? 'raise' : 'lower';
  return isSameEntity(present.entity, entity) ? 'keep' : 'pin';
}

export function planLimit(allowance: PlanAllowance, facts: PlanFacts): PlannedLimit {
  const { team, entity, quotaType, peakUsage, present, members, brokers } = allowance;
  const key = QUOTA_KEYS[quotaType];
  const { limit: wanted, reason } = propose(allowance, facts);
  const isKafkaUser = facts.tool === 'strimzi' && !whyNoKafkaUser(entity);
  const limit = wanted !== null && isKafkaUser ? strimziLimit(entity, key, wanted) : wanted;
  const change = changeOf(allowance, limit);
  const isOver = limit !== null && peakUsage > limit;
  const isHidden = limit === null || (wasThrottled(allowance) && !isOver);
  return {
    team,
    entity,
    key,
    peakUsage,
    current: present?.value ?? null,
    limit,
    change,
    reason:
      limit === wanted
        ? reason
        : say`${reason} A KafkaUser takes only whole numbers up to 2147483647.`,
    throttledSeconds: members.some(hasThrottleTime)
      ? Math.max(0, ...brokers.map(({ throttledSeconds }) => throttledSeconds))
      : null,
    wouldBeThrottled: isHidden ? null : isOver,
    wouldBeThrottledSeconds: isHidden || isOver ? null : 0,
    tooMuch: limit === null ? null : remarkOnLimit(facts.room, { key, value: limit }, peakUsage),
  };
}
