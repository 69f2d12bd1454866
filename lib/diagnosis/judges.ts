import { uniq } from 'es-toolkit';
import { isExpectedClient } from '@/lib/analysis/expected';
import { matchesAny } from '@/lib/model/name-pattern';
import type { Cause, Condition, Judged, Poll, Trouble } from '@/lib/causes/cause';
import { CAUSES, FINDING_KINDS, isThrottling, type AnyCause } from '@/lib/causes/causes';
import type { Expected } from '@/lib/model/cluster-settings';
import type {
  BlindSpot,
  CheckMade,
  Finding,
  FindingKind,
  Judgement,
  Measurement,
  Severity,
} from '@/lib/model/finding';
import type { DiagnosisMemory } from '@/lib/model/poll-batch';
import { laggingRates } from './lagging-rates';
import { createLastMembers } from './last-members';
import { shortHash } from './stable-id';

/** A condition, in the terms that all causes share. */
export interface Seen extends Trouble {
  severity: Severity;
  expected: boolean;
  confirmed: Cause['confirmed'];
  lastedMs?: number;
  measurement: Measurement;
}

/** Trouble that an expected client or topic causes for a whole broker is never expected. */
export function isExpected(
  { kind, subject, reach }: Pick<Trouble, 'kind' | 'subject' | 'reach'>,
  expected: Expected,
): boolean {
  if (isThrottling(kind)) return isExpectedClient(subject, expected.clients);
  if (CAUSES[kind].sways === 'warning' && subject.group !== undefined) {
    const ofExpectedClients = reach.clients?.every((id) => matchesAny(expected.clients, id));
    if (ofExpectedClients || matchesAny(expected.groups ?? [], subject.group)) return true;
  }
  if (!reach.topics?.length) return false;
  return reach.topics.every((topic) => matchesAny(expected.topics, topic));
}

const fullKey = (kind: FindingKind, key?: string) => (key === undefined ? kind : `${kind}:${key}`);

function seenOf(
  { kind, facts, settings, confirmed }: AnyCause,
  condition: Condition<unknown>,
  poll: Poll,
): Seen {
  const { severity, subject, quotaType, reach, intensity = 0, delayMs = null } = condition;
  const oneMinuteRates = uniq(
    poll.nodes.flatMap(
      (node) => (reach.brokers.includes(node.nodeId) && node.oneMinuteRates) || [],
    ),
  );
  return {
    kind,
    key: fullKey(kind, condition.key),
    severity,
    subject,
    ...(quotaType && { quotaType }),
    reach: { ...reach, brokers: reach.brokers.toSorted((a, b) => a - b) },
    since: poll.at,
    ...(condition.beganAfter !== undefined && { beganAfter: condition.beganAfter }),
    expected: condition.expected ?? isExpected({ kind, subject, reach }, poll.expected),
    confirmed: condition.confirmed ?? confirmed,
    ...(condition.lastedMs && { lastedMs: condition.lastedMs }),
    measurement: {
      at: poll.at,
      facts: condition.facts,
      version: facts.version,
      settings: shortHash(JSON.stringify(settings(condition.facts))),
      // The store ranks them by thousandths.
      intensity: Math.round(1000 * intensity) / 1000,
      delayMs,
      ...(oneMinuteRates.length > 0 && { oneMinuteRates }),
    },
  };
}

const brokenCheck = ({ title, sways }: AnyCause): Judged<unknown> => ({
  conditions: [],
  checked: [],
  blindSpots: [
    {
      summary: `The check “${title}” failed. That is a fault in Brakelight, and its log has the details.`,
      brokers: [],
      essential: sways !== 'advisory',
    },
  ],
});

interface Followed {
  find: (key: string) => Finding | undefined;
  /** Some trouble of this kind is open, or has yet to be confirmed. */
  follows: (kind: FindingKind) => boolean;
}

/** Runs every cause on one cluster's polls. One that throws becomes a blind spot, and the rest go on. */
export function createJudges(
  { find: openFinding, follows }: Followed,
  memory: DiagnosisMemory | null,
) {
  const lastMembers = createLastMembers();
  const judges = FINDING_KINDS.map((kind) => {
    const cause = CAUSES[kind];
    const open = {
      has: (key?: string) => openFinding(fullKey(kind, key)) !== undefined,
      factsOf(key?: string) {
        const last = openFinding(fullKey(kind, key))?.spells.at(-1)?.last;
        return last?.version === cause.facts.version ? last.facts : null;
      },
    };
    return { cause, open, judge: cause.judge(memory), last: null as Judged<unknown> | null };
  });

  /** A warning about one group also concerns its members, by their client ids. */
  function withMembers(
    { kind, sways }: AnyCause,
    condition: Condition<unknown>,
  ): Condition<unknown> {
    const { key, subject, reach } = condition;
    if (sways !== 'warning' || subject.group === undefined) return condition;
    const clients = lastMembers.of(subject.group) ?? openFinding(fullKey(kind, key))?.reach.clients;
    return clients ? { ...condition, reach: { ...reach, clients } } : condition;
  }

  return (poll: Poll) => {
    lastMembers.see(poll.cluster.groups);
    const [seen, made, blindSpots]: [Seen[], CheckMade[], BlindSpot[]] = [[], [], []];
    const failures: Judgement['failures'] = [];
    const results = new Map<FindingKind, Judged<unknown>>();
    for (const each of judges) {
      const { kind } = each.cause;
      let result;
      try {
        result = each.judge(poll, each.open) ?? each.last;
        // It may stand for a minute, and `wasChecked` would keep its whole poll in memory.
        const isAsked = result?.conditions.length || follows(kind);
        each.last = result && !isAsked ? { ...result, wasChecked: undefined } : result;
        seen.push(
          ...(result?.conditions.map((one) =>
            seenOf(each.cause, withMembers(each.cause, one), poll),
          ) ?? []),
        );
        for (const { facts } of result?.conditions ?? [])
          poll.holds.push(...(each.cause.holdsBack?.(facts) ?? []));
      } catch (error) {
        failures.push({ kind, error });
        result = each.last = brokenCheck(each.cause);
      }
      if (!result) continue;
      const { checked } = result;
      if (checked.length > 0) made.push({ kind, brokers: checked === 'cluster' ? [] : checked });
      blindSpots.push(...result.blindSpots.map((spot) => ({ kind, ...spot })));
      results.set(kind, result);
    }
    return {
      seen,
      made,
      blindSpots: [...blindSpots, ...laggingRates(poll)],
      failures,
      throttlingRuledOut: [...results].some(
        ([kind, { ruledOut }]) => isThrottling(kind) && ruledOut,
      ),
      /** What its cause has to say, if anything. */
      wasChecked: (trouble: Trouble) => results.get(trouble.kind)?.wasChecked?.(trouble),
    };
  };
}
