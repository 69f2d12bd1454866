import { omit, uniqBy } from 'es-toolkit';
import { CAUSES, isAdvisory, isOfGroups, isThrottling, makesSlow } from '@/lib/causes/causes';
import {
  groupsOf,
  type BlindSpot,
  type CheckMade,
  type Finding,
  type Spell,
} from '@/lib/model/finding';
import { SECOND_MS } from '@/lib/model/time-range';
import type { Answer, TriageQuestion } from '@/lib/model/triage';
import type { Words } from '@/lib/model/words';
import { plainText } from '@/lib/text/plain-text';
import { clause, say, time } from '@/lib/text/words';
import type { AnswerFacts } from './answer-facts';
import {
  ofExpected,
  ofOtherTraffic,
  ofUnchecked,
  ofUnreadLag,
  ONLY_OWN_NAMES,
  ONLY_THE_TEAM,
  WHOSE_GROUP,
  WHOSE_TOPIC,
} from './caveats';
import { closest } from './group-members';
import { inRange, type InRange } from './in-range';
import {
  asKnownThen,
  isMetricsAlone,
  ofMetricsAlone,
  withAdminChecksJoined,
} from './metrics-alone';
import { passedChecks } from './passed-checks';
import { byRootCause, reportFindings, withEarlierEffects, type Entry } from './reported-findings';
import { relationOf, scopeOf, touches, type Scope } from './scope';
import { atScrapeTimes } from './scrape-times';
import { sightOf, spansOf } from './sight';
import { ofCoarseReadings, sparseSight, suspicionsIn } from './sparse-sight';
import { headline, inOneSentence, summarise, worstWarning, type Conclusion } from './summary';
import { messageForTeam } from './team-message';
import { teamScope } from './team-scope';
import { timesHeld, timesOutOfSight, verdictOf, verdictTimeline } from './verdict-timeline';

const note = (kind: BlindSpot['kind'], summary: Words, essential = false): BlindSpot => ({
  kind,
  summary,
  brokers: [],
  essential,
});

const neverChecked = (made: CheckMade[]) => [
  note(
    'controller-quorum',
    made.some(({ kind }) => kind === 'controller-unavailable')
      ? 'The hosts of brokers and controllers are never checked.'
      : 'The controllers were not checked. ZooKeeper and the brokers’ hosts never are.',
  ),
  note(
    'client-side',
    'The clients themselves, and their network path to the brokers, are never checked.',
  ),
];

/** For trouble that is confined to some consumer groups. */
const relationToGroups = (spell: Spell, { groups }: Scope) =>
  groups ? closest(groupsOf(spell).map((group) => groups.get(group) ?? 'other')) : 'own';

/** Whether it is about the very one who asks, and not just about their brokers. */
function isAbout(finding: Finding, spell: Spell, scope: Scope, question: TriageQuestion): boolean {
  const { subject, reach } = spell;
  if (!scope.name || CAUSES[finding.kind].sways !== 'warning') return false;
  if (question.topic !== undefined && !touches([question.topic], reach.topics)) return false;
  if (relationOf(subject, question) === 'own') return true;
  if (isOfGroups(finding.kind, spell)) return relationToGroups(spell, scope) !== 'other';
  return question.topic !== undefined && subject.topic === question.topic;
}

/** Whether it holds where the one who asks has traffic, of whatever kind. */
function reaches(finding: Finding, spell: Spell, scope: Scope, asksTopic: boolean): boolean {
  const { reach } = spell;
  if (isThrottling(finding.kind)) {
    const relation = scope.relationTo(finding, spell);
    const anywhere = relation === 'own' && !asksTopic;
    return relation !== 'other' && (anywhere || touches(scope.brokers, reach.brokers));
  }
  // An offline partition has no leader, so only its topic can tie it to a question.
  if (scope.topics && reach.topics) return touches(scope.topics, reach.topics);
  if (isAdvisory(finding.kind) && scope.name && reach.topics) return false;
  return touches(scope.brokers, reach.brokers);
}

const hurts = ({ kind }: Finding, { reach }: Spell, { traffic }: Scope) =>
  !traffic || (reach.traffic ?? CAUSES[kind].hurts).includes(traffic);

/** Slowness that would reach the client if it had traffic of the other kind too. */
function missesBy(finding: Finding, spell: Spell, scope: Scope, asksTopic: boolean): boolean {
  if (!makesSlow(finding.kind)) return false;
  if (scope.seesOtherTraffic || asksTopic)
    return reaches(finding, spell, scope, asksTopic) && !hurts(finding, spell, scope);
  return hurts(finding, spell, {
    ...scope,
    traffic: scope.traffic === 'fetch' ? 'produce' : 'fetch',
  });
}

const hidesClients = ({ kind, essential, brokers }: BlindSpot) =>
  essential && brokers.length > 0 && (kind === 'coverage' || kind === 'client-throttled');

const sways = ({ finding: { kind } }: InRange) => makesSlow(kind) || isThrottling(kind);

const factsFor = ({ kind, facts }: Entry, { groups }: Scope) =>
  (groups &&
    facts !== null &&
    CAUSES[kind].withOnlyGroups?.(facts, (group) => groups.has(group))) ||
  facts;

const INTERNAL = [
  'slow',
  'outage',
  'first',
  'own',
  'standing',
  'onlyBefore',
  'plain',
  'lastSeenAt',
] as const;

/**
 * Combines the spells that overlap a range into one answer. It uses nothing that came after the
 * range but for advice, so the answer about a range that has ended stays the same.
 */
export function answer(facts: AnswerFacts): Answer {
  const { now, question, audience, team, first = () => false } = facts;
  const only = facts.only?.tells ?? (() => true);
  const { from } = facts.range;
  const range = { from, to: Math.max(from, Math.min(facts.range.to, now)) };
  const spans = spansOf(facts.coverage, range, now);
  const findings = facts.byPolls ? facts.findings : facts.findings.map(atScrapeTimes);
  const within = (counts?: (finding: Finding, spell: Spell) => boolean) =>
    withEarlierEffects(
      findings.flatMap(
        (one) => inRange(one, range, counts && ((spell) => counts(one, spell))) ?? [],
      ),
    );
  const all = within();
  const last = spans.at(-1);
  const ruledOut = spans.length > 0 && spans.every(({ run }) => run.throttlingRuledOut);
  const hidesGroups = ({ kind, groups }: BlindSpot) => kind === 'consumer-behind' && !groups;
  const asked = scopeOf(question, asKnownThen(audience, spans), {
    ruledOut,
    metricsAlone: isMetricsAlone(spans),
    blind: !last?.holdsEnd || last.run.blindSpots.some(hidesClients),
    spells: all.flatMap(({ spells }) => spells),
    ofGroups: all.flatMap(({ finding, spells }) =>
      spells.filter((spell) => isOfGroups(finding.kind, spell)),
    ),
    seesGroups: Boolean(last?.holdsEnd) && !last?.run.blindSpots.some(hidesGroups),
  });
  const scope = team && !audience ? teamScope(team, ruledOut) : asked;
  const elsewhere = team?.elsewhere.flatMap((one) => inRange(one, range) ?? []) ?? [];
  const sight = sightOf(spans, {
    range,
    now,
    scope,
    unwatched: facts.unwatched,
    whyUncollected: facts.whyUncollected,
    unread: facts.unread,
  });
  const { live } = sight;
  const asksTopic = question.topic !== undefined;
  const asksClient = scope.groups !== null;

  const concerning = scope.name
    ? within(
        (one, spell) =>
          isAbout(one, spell, scope, question) ||
          (!isOfGroups(one.kind, spell) &&
            reaches(one, spell, scope, asksTopic) &&
            hurts(one, spell, scope)),
      )
    : all;
  const relevant = concerning.filter(({ finding }) => only(finding));
  const byId = new Map(
    [...all.filter(({ finding }) => only(finding)), ...relevant].map((one) => [
      one.finding.id,
      one,
    ]),
  );

  const isPossible = ({ finding, spells }: InRange) =>
    spells.every((spell) =>
      isThrottling(finding.kind)
        ? scope.relationTo(finding, spell) === 'maybe'
        : isOfGroups(finding.kind, spell) && relationToGroups(spell, scope) === 'maybe',
    );
  const isOwn = ({ finding, spell }: InRange) => isAbout(finding, spell, scope, question);
  // What is expected sways the verdict only when it is asked about.
  const counts = (one: InRange) =>
    sways(one) &&
    (!one.spells.every(({ expected }) => expected) ||
      (isThrottling(one.finding.kind) ? asksClient || (asksTopic && !isPossible(one)) : asksTopic));
  const counted = relevant.filter(counts);
  const ambiguous = counted.filter((one) => asksClient && isPossible(one));
  const held = counted.filter((one) => !one.onlyBefore && !ambiguous.includes(one));
  const slow = held.filter(({ finding }) => makesSlow(finding.kind));
  const throttled = held.filter(({ finding }) => isThrottling(finding.kind));

  const telling = {
    range,
    live,
    quotaEdits: facts.quotaEdits,
    quotaSetup: facts.quotaSetup,
    isPossible,
    isFirst: first,
    isOwn: scope.name ? isOwn : null,
  };
  const entries = reportFindings(relevant, byId, telling);
  const entriesOf = (some: InRange[]) => byRootCause(some, entries, byId, telling);

  const ownBlindSpots = [
    ...entriesOf(ambiguous)
      .slice(0, 1)
      .map(({ sentence, subject }) =>
        note(
          'client-throttled',
          say`${sentence} Kafka does not show whether that includes ${scope.name ?? ''}${subject.user ? ': a user quota hides its client ids' : ''}.`,
          true,
        ),
      ),
    ...scope.blindSpots,
  ];
  const lost = counted.filter(({ state }) => state === 'out-of-sight');
  const lostSpots = entriesOf(lost.filter(({ onlyBefore }) => onlyBefore))
    .slice(0, 1)
    .map(({ kind, sentence, lastSeenAt }) =>
      note(
        kind,
        say`When last seen, at ${time(lastSeenAt)}, ${clause(sentence)}. It is not known since.`,
        true,
      ),
    );
  const present = live && last?.holdsEnd ? last.run : undefined;
  const suspicions = suspicionsIn(facts.coverage, range, scope, present);
  const isAmong = (some: InRange[], kind: Finding['kind']) =>
    some.some(({ finding }) => finding.kind === kind);
  const unexplained = facts.only ? [] : suspicions.filter(({ kind }) => !isAmong(all, kind));
  const sparse = sparseSight(unexplained, spans, range, present);
  const doubtAboutName = ownBlindSpots.find(({ essential }) => essential)?.summary ?? null;
  const doubt =
    (sight.seesEnd ? null : sight.shortfall) ??
    doubtAboutName ??
    sight.shortfall ??
    lostSpots[0]?.summary ??
    sparse.doubt;
  const verdict = verdictOf(slow.length > 0, throttled.length > 0, doubt !== null);

  const worstOf = (some: InRange[]) =>
    reportFindings(
      some.filter(({ onlyBefore }) => !onlyBefore),
      new Map(),
      telling,
    )[0];
  const spared =
    scope.traffic && slow.length === 0 && question.group === undefined
      ? within((one, spell) => missesBy(one, spell, scope, asksTopic))
      : [];
  const warnings = entries.filter(({ kind }) => CAUSES[kind].sways === 'warning');
  // One that has made Kafka slow is told as the cause of that.
  const own = warnings.filter((entry) => entry.own && !entry.slow);
  const leftOut = [
    ofOtherTraffic(scope, worstOf(spared)),
    held.length === 0
      ? ofExpected(worstOf(relevant.filter((one) => sways(one) && !counts(one))))
      : null,
    slow.length === 0 && sight.seesEnd ? ofUnchecked(sight.blindSpots) : null,
    own.length === 0 && sight.seesEnd ? ofUnreadLag(scope, sight.blindSpots) : null,
    team && asksTopic && !asksClient && !scope.unseen ? ONLY_THE_TEAM : null,
    sight.caveat,
    slow.length === 0 ? sparse.caveat : ofCoarseReadings(spans),
  ].filter((caveat) => caveat !== null);
  const caveats = [
    ...(scope.unseen ? [scope.unseen] : []),
    ...(scope.unseen && team ? [ONLY_OWN_NAMES] : []),
    ...lostSpots.map(({ summary }) => summary),
    ...(throttled.some((one) => one.finding.kind === 'client-throttled' && isPossible(one))
      ? [WHOSE_TOPIC]
      : []),
    ...(own.some(({ possible }) => possible) ? [WHOSE_GROUP] : []),
    ...leftOut,
    ...[ofMetricsAlone(spans)].filter((caveat) => caveat !== null),
  ];

  const conclusion: Conclusion = {
    verdict,
    range,
    live,
    name: scope.unseen ? (team?.name ?? null) : (scope.name ?? facts.only?.name ?? null),
    slow: entriesOf(slow),
    throttled: entriesOf(throttled),
    warnings: warnings.filter(
      ({ ongoing, expected, onlyBefore }) => !expected && (live ? ongoing : !onlyBefore),
    ),
    own: own.filter(({ onlyBefore }) => live || !onlyBefore),
    seesEnd:
      sight.seesEnd &&
      !(sparse.doubt && unexplained.some(({ kind }) => makesSlow(kind))) &&
      !lost.some(({ finding }) => makesSlow(finding.kind)) &&
      (throttled.some(({ state }) => state === 'holds') || lost.length === 0),
    doubt,
    doubtAboutName,
    leavesOut: leftOut.length > 0,
    // The doubt of an unknown verdict has been said already.
    caveats: caveats.filter((caveat) => verdict !== 'unknown' || caveat !== doubt),
  };
  const blindSpots = uniqBy(
    [
      ...(caveats.includes(WHOSE_TOPIC) ? [note('client-throttled', WHOSE_TOPIC)] : []),
      ...ownBlindSpots,
      ...(sparse.doubt && held.length === 0 ? [note('coverage', sparse.doubt, true)] : []),
      ...withAdminChecksJoined(sight.blindSpots, spans),
      ...lostSpots,
      ...neverChecked(sight.made),
    ],
    ({ summary }) => plainText(summary),
  );
  const mayBeThrottled = [...concerning, ...(scope.unseen || !asksClient ? elsewhere : [])].some(
    ({ finding }) => isThrottling(finding.kind),
  );
  const timeline = verdictTimeline(range, {
    slow: slow.flatMap((one) => timesHeld(one, range)),
    throttled: throttled.flatMap((one) => timesHeld(one, range)),
    doubtful: [
      ...(scope.blindSpots.some(({ essential }) => essential) ? [range] : []),
      ...(sparse.doubt && unexplained.length === 0 ? [range] : []),
      ...unexplained,
      ...suspicions.filter(({ kind }) => isAmong(held, kind)),
      ...ambiguous.flatMap((one) => timesHeld(one, range)),
      ...counted.flatMap((one) => timesOutOfSight(one, range)),
    ],
    measured: sight.measured,
  });
  return {
    verdict,
    headline: headline(conclusion),
    warning: verdict === 'healthy' ? (worstWarning(conclusion)?.severity ?? null) : null,
    ...inOneSentence(conclusion),
    summary: summarise(conclusion),
    caveats,
    measuredSeconds: Math.round(sight.measuredMs / SECOND_MS),
    timeline: timeline.length > 0 ? timeline : [{ ...range, verdict }],
    changes: facts.marks.filter(({ at }) => at >= range.from && at <= range.to),
    findings: entries.map((entry) => ({ ...omit(entry, INTERNAL), facts: factsFor(entry, scope) })),
    passed: passedChecks(
      {
        made: sight.made,
        blindSpots,
        all: [...all, ...elsewhere],
        suspected: unexplained.map(({ kind }) => kind),
        throttled: mayBeThrottled,
        scope,
        ruledOut,
      },
      live ? 'present' : 'past',
    ),
    blindSpots,
    brokers: scope.brokers,
    suggestions: scope.suggestions,
    messageForTeam:
      scope.name &&
      messageForTeam(conclusion, {
        name: scope.name,
        unseen: scope.unseen,
        isTheirs: ({ subject }) =>
          team && !audience ? team.owns(subject) : relationOf(subject, question) === 'own',
      }),
  };
}
