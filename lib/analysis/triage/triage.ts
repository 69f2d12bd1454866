import { isAdvisory, makesSlow, type BlindSpot } from '@/lib/model/finding';
import type { Triage, Verdict } from '@/lib/model/triage';
import { freshForMs, overrunMs } from '../diagnosis/coverage';
import { relationOf } from './identity-match';
import { passedChecks } from './passed-checks';
import { causeOf, findingsIn, inItsTense, reportFindings, type InRange } from './reported-findings';
import { scopeOf, touches, WHOLE_CLUSTER, type Scope } from './scope';
import { sightOf, spansOf } from './sight';
import { summarise, type Answer } from './summary';
import { messageForTeam } from './team-message';
import type { TriageFacts } from './triage-facts';

const NEVER_CHECKED: BlindSpot[] = [
  {
    kind: 'controller-quorum',
    summary: 'The controller quorum, ZooKeeper and the brokers’ hosts are never checked.',
    brokers: [],
    essential: false,
  },
  {
    kind: 'client-side',
    summary: 'The clients themselves, and their network path to the brokers, are never checked.',
    brokers: [],
    essential: false,
  },
];

const WHOSE_TOPIC: BlindSpot = {
  kind: 'client-throttled',
  summary:
    'Kafka does not show which topics a producer writes to, so a throttled client on this topic’s brokers may not use it. Ask by client id to be sure.',
  brokers: [],
  essential: false,
};

function concerns(finding: InRange, scope: Scope): boolean {
  const { kind, reach } = finding;
  if (kind === 'client-throttled') {
    const relation = scope.relationTo(finding);
    const anywhere = relation === 'own' && scope.topics === null;
    return relation !== 'other' && (anywhere || touches(scope.brokers, reach.brokers));
  }
  // An offline partition has no leader, so only its topic can tie it to a question about a topic.
  if (scope.topics && reach.topics) return touches(scope.topics, reach.topics);
  if (isAdvisory(kind) && scope.name && reach.topics) return false;
  return touches(scope.brokers, reach.brokers);
}

function verdictOf(slow: boolean, throttled: boolean, doubt: string | null): Verdict {
  if (slow) return throttled ? 'both' : 'slow';
  if (throttled) return 'throttled';
  return doubt === null ? 'healthy' : 'unknown';
}

/** Combines the stored intervals that overlap a range into one verdict. */
export function triage(facts: TriageFacts): Triage {
  const { now, question, audience, coverage } = facts;
  const range = {
    from: facts.range.from,
    to: Math.max(facts.range.from, Math.min(facts.range.to, now)),
  };
  const spans = spansOf(coverage, range, now);
  const lastRun = spans.at(-1)?.run;
  const ruledOut = lastRun?.throttlingRuledOut ?? false;
  const scope = audience ? scopeOf(question, audience, ruledOut) : WHOLE_CLUSTER;
  const sight = sightOf(spans, { range, now, scope });

  // While a broker's checks stand on its last reading, so must the trouble in that reading.
  const standsForMs = sight.seesEnd ? overrunMs : freshForMs;
  const heldForMs = lastRun ? standsForMs(lastRun.intervalMs) + 2 * lastRun.intervalMs : 0;
  const inRange = findingsIn(facts.findings, range, heldForMs);
  const byId = new Map(inRange.map((finding) => [finding.id, finding]));
  const relevant = inRange.filter((finding) => concerns(finding, scope));
  const askedClient = question.client !== undefined || question.user !== undefined;
  const throttling = relevant.filter(({ kind }) => kind === 'client-throttled');
  const throttled = throttling.filter(
    (finding) => scope.relationTo(finding) === 'own' && (askedClient || !finding.expected),
  );
  const slow = relevant
    .filter(({ kind, expected }) => makesSlow(kind) && (!expected || scope.topics !== null))
    .map((finding) => {
      const cause = causeOf(finding, byId);
      return cause && (makesSlow(cause.kind) || cause.severity === 'critical') ? cause : finding;
    });

  const ambiguous = throttling.filter((finding) => scope.relationTo(finding) === 'maybe');
  const ownBlindSpots = ambiguous
    .slice(-1)
    .map((finding): BlindSpot => ({
      kind: 'client-throttled',
      summary: `${inItsTense(finding)} Kafka does not show whether that includes ${scope.name}${finding.subject.user ? ': a user quota hides its client ids' : ''}.`,
      brokers: [],
      essential: true,
    }))
    .concat(scope.blindSpots);
  const doubtAboutName = ownBlindSpots.find(({ essential }) => essential)?.summary ?? null;
  const doubt = (sight.seesEnd ? null : sight.shortfall) ?? doubtAboutName ?? sight.shortfall;
  const findings = reportFindings(relevant, byId);
  const answer: Answer = {
    verdict: verdictOf(slow.length > 0, throttled.length > 0, doubt),
    name: scope.name,
    range,
    sight,
    doubt,
    doubtAboutName,
    slow,
    throttled,
    warnings: findings.filter(
      ({ kind, ongoing, expected }) =>
        ongoing && !expected && (kind === 'broker-down' || kind === 'under-replicated'),
    ),
  };
  const blindSpots = [...ownBlindSpots, ...sight.blindSpots, ...NEVER_CHECKED];
  if (scope.topics && !askedClient && throttled.length > 0) blindSpots.unshift(WHOSE_TOPIC);
  return {
    verdict: answer.verdict,
    summary: summarise(answer),
    findings,
    passed: passedChecks({ made: sight.made, blindSpots, findings: inRange, scope, ruledOut }),
    blindSpots,
    brokers: scope.brokers,
    suggestions: scope.suggestions,
    messageForTeam: scope.name
      ? messageForTeam(answer, ({ subject }) => relationOf(subject, question) === 'own')
      : null,
  };
}
