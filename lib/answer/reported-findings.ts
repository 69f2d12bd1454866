import { maxBy, pick, uniq } from 'es-toolkit';
import type { QuotaSetup } from '@/lib/analysis/quotas/commands';
import { groupBy } from '@/lib/analysis/group-by';
import { CAUSES, isAdvisory, isThrottling, makesSlow } from '@/lib/causes/causes';
import { wasOverBefore } from '@/lib/causes/timing';
import { worseSeverity, type Finding, type Measurement, type Spell } from '@/lib/model/finding';
import type { QuotaChange } from '@/lib/model/quota';
import type { TimeRange } from '@/lib/model/time-range';
import type { ReportedFinding } from '@/lib/model/triage';
import { formatCount } from '@/lib/model/units';
import type { Words } from '@/lib/model/words';
import { named } from '@/lib/text/named';
import { capital, clause, joined, say } from '@/lib/text/words';
import { byHarm } from './harm-order';
import type { InRange } from './in-range';
import { tell } from './tell';
import { otherVariants, worstOf } from './variants';
import { spellsOf, whenOf } from './when';

/** More advisories of one kind than this become one. */
const SEPARATE_ADVISORIES = 3;

export interface Telling {
  range: TimeRange;
  /** The range ends about now. Otherwise everything is told in the past tense. */
  live: boolean;
  quotaEdits: QuotaChange[];
  quotaSetup?: QuotaSetup;
  isPossible: (one: InRange) => boolean;
  isFirst: (finding: Finding) => boolean;
  /** Null for a question about the whole cluster. */
  isOwn: ((one: InRange) => boolean) | null;
}

/** A reported finding, with what the summary needs besides. */
export interface Entry extends ReportedFinding {
  /** It makes the verdict `slow`, itself or through an effect. */
  slow: boolean;
  outage: boolean;
  first: boolean;
  /** A warning about the very client, group or topic that was asked about. */
  own: boolean;
  /** What makes the verdict comes first, then what is the asker's own, and then the rest. */
  standing: 0 | 1 | 2;
  onlyBefore: boolean;
  /** `when` holds no caveat. */
  plain: boolean;
  lastSeenAt: number;
}

const holds = ({ state }: InRange) => state === 'holds';

/** An effect may come and go several times before its cause is confirmed, and only the last is linked. */
export function withEarlierEffects(all: InRange[]): InRange[] {
  const linked = groupBy(
    all.filter(({ causeId, incidentId }) => causeId && incidentId),
    ({ finding }) => finding.key,
  );
  return all.map((one) => {
    if (one.causeId) return one;
    // What was too brief for an incident has none to share.
    const later = linked
      .get(one.finding.key)
      ?.find(
        ({ finding, incidentId }) =>
          finding.since > one.finding.since && incidentId === (one.incidentId ?? incidentId),
      );
    const cause = later && all.find(({ finding }) => finding.id === later.causeId)?.finding;
    const mayExplain =
      cause &&
      cause.since - one.finding.since <= CAUSES[cause.kind].showsLateByMs &&
      !wasOverBefore(cause, one.finding, 0);
    return mayExplain ? { ...one, causeId: cause.id } : one;
  });
}

/** An effect that has outlived its cause stands on its own. */
export function causeOf(
  effect: InRange,
  byId: Map<string, InRange>,
  seen = new Set<InRange>(),
): InRange | undefined {
  const cause = byId.get(effect.causeId ?? '');
  if (!cause || seen.has(cause) || (effect.state !== 'ended' && cause.state === 'ended'))
    return undefined;
  return causeOf(cause, byId, seen.add(effect)) ?? cause;
}

/** The occurrences of one trouble, told by the last settings that it had. */
function describe(unsorted: InRange[], { range, live, quotaEdits, quotaSetup }: Telling) {
  const occurrences = unsorted.toSorted((a, b) => a.finding.since - b.finding.since);
  const latest = occurrences.reduce((_, later) => later);
  const { kind } = latest.finding;
  const spells = occurrences.flatMap((one) => one.spells);
  const isPresent = live && holds(latest);
  // A live view says how it is, or how it was when last seen. Any other tells it at its worst.
  const byLastPoll = isPresent || (live && latest.state === 'out-of-sight');
  const { settings } = latest.spell.last;
  const worstIn = (some: Spell[]) => worstOf(some.filter(({ last }) => last.settings === settings));
  const spell = byLastPoll ? latest.spell : worstIn(spells);
  const measurement = byLastPoll ? spell.last : spell.worst;
  const tellOf = ({ finding: { until, overBy, endSeen } }: InRange, poll: Measurement) =>
    tell(kind, poll, isPresent ? 'present' : 'past', {
      asOf: range.to,
      // Advice may know how it ended after the range; the sentences may not.
      end: endSeen && until !== null && overBy !== null ? { from: until, to: overBy } : null,
      quotaEdits,
      quotaSetup,
    });
  const owner = occurrences.find((one) => one.spells.includes(spell)) ?? latest;
  const told = tellOf(owner, measurement);
  // What is left to do follows from the last time, though an earlier one was worse.
  if (owner !== latest) {
    const { advice, settled, action, outlasts } = tellOf(latest, worstIn(latest.spells).worst);
    Object.assign(told, { advice, settled, action, outlasts });
  }
  const inPast = (one: Measurement) => tell(kind, one, 'past');
  const variants = isAdvisory(kind)
    ? { notes: [], varies: false }
    : otherVariants({
        spells,
        told: spell,
        measurement,
        isPresent: byLastPoll,
        inPast,
        to: range.to,
      });
  const notes = [...(told.notes ?? []), ...variants.notes];
  return {
    varies: variants.varies,
    occurrences,
    latest,
    spell,
    measurement,
    told,
    notes,
    summary: joined([told.summary, ...notes], ' '),
  };
}

/** The first step, as far as it is still one to take. */
function actionOf(
  told: ReturnType<typeof tell>,
  { state }: InRange,
  live: boolean,
  expected: boolean,
): Words {
  if (told.settled) return 'Nothing more: its cause was removed.';
  if (expected) return 'Nothing: the config marks it as expected.';
  if (told.outlasts || (live && state === 'holds')) return told.action;
  const isOver = state === 'ended' || state === 'over';
  return say`${isOver ? 'If it comes back' : 'If it still holds'}: ${clause(told.action)}.`;
}

function entryOf(ofOneKey: InRange[], effects: InRange[], telling: Telling): Entry {
  const { occurrences, latest, spell, measurement, told, notes, summary, varies } = describe(
    ofOneKey,
    telling,
  );
  const { id, key, kind, quotaType, since } = latest.finding;
  const { state } = latest;
  const isPresent = telling.live && holds(latest);
  const alike = (all: InRange[]) =>
    isPresent ? all.filter(holds).map((one) => one.spell) : all.flatMap(({ spells }) => spells);
  const harms = makesSlow(kind) ? alike(effects) : [];
  const delays = [
    measurement,
    ...alike(effects).map(({ last, worst }) => (isPresent ? last : worst)),
  ];
  const severity = [...alike(occurrences), ...harms]
    .map((one) => one.severity)
    .reduce(worseSeverity);
  const kinds = [kind, ...effects.map(({ finding }) => finding.kind)];
  const { isOwn } = telling;
  const own = isOwn !== null && [...occurrences, ...effects].some(isOwn);
  const expected = occurrences.every(({ spells }) => spells.every((one) => one.expected));
  const leads = kinds.some(makesSlow) || isThrottling(kind) || (!isOwn && severity === 'critical');
  return {
    id,
    key,
    kind,
    title: CAUSES[kind].title,
    advisory: isAdvisory(kind),
    severity,
    subject: spell.subject,
    ...(quotaType && { quotaType }),
    since,
    until: state === 'ended' || state === 'over' ? latest.spell.until : null,
    state,
    ongoing: state === 'holds',
    outOfSight: state === 'out-of-sight',
    expected,
    possible: occurrences.every(telling.isPossible),
    settled: told.settled ?? false,
    incidentId: occurrences.findLast(({ incidentId }) => incidentId)?.incidentId ?? null,
    isEffect: false,
    figure: told.figure,
    action: actionOf(told, latest, telling.live, expected),
    sentence: told.summary,
    notes,
    summary,
    ...whenOf(occurrences, latest, telling, varies),
    spells: occurrences.flatMap(spellsOf),
    measuredAt: measurement.at,
    facts: told.facts,
    delayMs: maxBy(delays, ({ delayMs }) => delayMs ?? -1)?.delayMs ?? null,
    evidence: told.evidence,
    advice: told.advice,
    effects: [...groupBy(effects, ({ finding }) => finding.key).values()]
      .map((group) => entryOf(group, [], telling))
      .sort(byHarm)
      .map((effect) => pick(effect, ['kind', 'title', 'ongoing', 'figure', 'summary', 'evidence'])),
    slow: kinds.some(makesSlow),
    outage: kinds.some((one) => CAUSES[one].outage),
    first: occurrences.some(({ finding }) => telling.isFirst(finding)),
    own,
    standing: leads ? 0 : own ? 1 : 2,
    onlyBefore: occurrences.every(({ onlyBefore }) => onlyBefore),
    lastSeenAt: Math.min(latest.spell.until, telling.range.to),
  };
}

function groupAdvisories(advisories: Entry[]): Entry[] {
  return [...groupBy(advisories, ({ kind }) => kind).values()].flatMap((group) => {
    if (group.length <= SEPARATE_ADVISORIES) return group;
    const noun = group[0].subject.topic === undefined ? 'broker' : 'topic';
    const count = uniq(group.map(({ subject }) => subject[noun])).length;
    const summary = `${group[0].title} on ${formatCount(count, noun)}.`;
    const evidence = group.map(({ subject: { topic, broker = NaN }, summary: observed }) => ({
      label: capital(topic === undefined ? named.broker(broker) : named.topic(topic)),
      observed,
    }));
    const facts = { each: group.map((one) => one.facts) };
    const figure = `On ${formatCount(count, noun)}`;
    const { action } = CAUSES[group[0].kind];
    return {
      ...group[0],
      subject: {},
      figure,
      action,
      sentence: summary,
      summary,
      facts,
      evidence,
    };
  });
}

/** One entry for each cause, with its effects inside and its repeats counted. */
export function reportFindings(
  relevant: InRange[],
  byId: Map<string, InRange>,
  telling: Telling,
): Entry[] {
  const causes = new Map(relevant.map((one) => [one, causeOf(one, byId)]));
  const listed = new Set(
    relevant.flatMap((one) => {
      const cause = causes.get(one) ?? one;
      return CAUSES[one.finding.kind].outage ? [cause, one] : [cause];
    }),
  );
  const effects = groupBy(relevant, (one) => causes.get(one)?.finding.key);
  // One that holds must not hide under a cause that is out of sight.
  const isUnderCause = (one: InRange) => {
    const cause = causes.get(one);
    return (
      cause !== undefined && cause.finding.key !== one.finding.key && (holds(cause) || !holds(one))
    );
  };
  const entries = [...groupBy(listed, ({ finding }) => finding.key)]
    .map(([key, occurrences]) => ({
      ...entryOf(occurrences, effects.get(key) ?? [], telling),
      isEffect: occurrences.every(isUnderCause),
    }))
    .sort(byHarm);
  return [
    ...entries.filter(({ advisory }) => !advisory),
    ...groupAdvisories(entries.filter(({ advisory }) => advisory)),
  ];
}

/**
 * An entry for each root cause of these findings, worst first. A root that is not among them, such as
 * a lost broker, says neither that nor when the asker was hurt: then its worst effect does.
 */
export function byRootCause(
  some: InRange[],
  entries: Entry[],
  byId: Map<string, InRange>,
  telling: Telling,
): Entry[] {
  const groups = groupBy(some, (one) => (causeOf(one, byId) ?? one).finding.key);
  return entries
    .flatMap((root): Entry[] => {
      const members = groups.get(root.key);
      if (!members) return [];
      if (members.some(({ finding }) => finding.key === root.key)) return [root];
      return reportFindings(members, new Map(), telling)
        .slice(0, 1)
        .map((effect) => {
          const sentence = say`${capital(clause(effect.sentence))} (the cause: ${clause(root.sentence)}).`;
          const { subject, first } = root;
          return {
            ...effect,
            subject,
            first,
            sentence,
            summary: joined([sentence, ...effect.notes], ' '),
          };
        });
    })
    .sort(byHarm);
}
