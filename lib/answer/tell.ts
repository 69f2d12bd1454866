import type { Brief, Sequel, Told } from '@/lib/causes/cause';
import { CAUSES } from '@/lib/causes/causes';
import {
  SENTENCES,
  type Evidence,
  type FindingKind,
  type Incident,
  type Measurement,
  type Sentences,
  type ToldIncident,
} from '@/lib/model/finding';
import { MBEANS, sourceOf, type Metric } from '@/lib/model/mbeans';
import { holdsWithheld } from '@/lib/model/withheld';
import { say } from '@/lib/text/words';
import type { Tense } from '@/lib/model/words';
import { inTense } from '@/lib/text/words';

const NO_SEQUEL = { asOf: 0, end: null, quotaEdits: [] };

/** Causes name a meter's `Count` as their source, whatever stood in for it. */
function sayIfItLags(line: Evidence, oneMinuteRates: Metric[]): Evidence {
  const lagging = oneMinuteRates.find((metric) => {
    // The broker's own pool has a meter beside the shared one.
    const cited = metric === 'brokerHandlerIdleNanos' ? 'handlerIdleNanos' : metric;
    return line.source === sourceOf(cited);
  });
  if (!lagging) return line;
  const label = say`${line.label} (from a one-minute rate, which lags)`;
  return { ...line, label, source: `${MBEANS[lagging].objectName} OneMinuteRate` };
}

/** Makes the words of what one poll saw. This is the one place where stored facts are parsed and get their tense. */
export function tell(
  kind: FindingKind,
  { at, facts, version, oneMinuteRates = [] }: Measurement,
  tense: Tense,
  sequel: Omit<Sequel, 'measuredAt'> = NO_SEQUEL,
): Told & Required<Pick<Brief, 'action'>> & Brief & { facts: unknown } {
  const cause = CAUSES[kind];
  const { action } = cause;
  if (version === SENTENCES) {
    const { summary, pastSummary, evidence, advice } = facts as Sentences;
    const sentence = tense === 'past' ? pastSummary : summary;
    const line = evidence.find(({ threshold }) => threshold) ?? evidence[0];
    const figure = line ? say`${line.label}: ${line.observed}` : sentence;
    return { summary: sentence, figure, action, evidence, advice, facts: null };
  }
  const parsed = cause.facts.schema.safeParse(facts);
  if (!parsed.success || version > cause.facts.version) {
    const summary = `${cause.title}, with details that this release cannot read.`;
    const figure = 'Details that this release cannot read';
    return { summary, figure, action, evidence: [], advice: [], facts: null };
  }
  const told = cause.words(parsed.data, { ...sequel, measuredAt: at });
  const brief = cause.brief(parsed.data, { ...sequel, measuredAt: at });
  const notes = told.notes?.map((note) => inTense(note, tense));
  const evidence = told.evidence.map((line) => sayIfItLags(line, oneMinuteRates));
  // A command for a name that a team's view withholds could not be run.
  const advice = told.advice.filter(({ text, ...toRun }) => !holdsWithheld(JSON.stringify(toRun)));
  return {
    ...told,
    ...brief,
    action: brief.action ?? action,
    advice,
    summary: inTense(told.summary, tense),
    notes,
    evidence,
    facts: parsed.data,
  };
}

export function tellIncident<Stored extends Incident>(
  incident: Stored,
  now: number,
): Stored & ToldIncident {
  const { kind, lead, holdsUntil, closedAt, openedAt, lastHeldAt, unseenMs, endSeen } = incident;
  const holds = closedAt === null && holdsUntil >= now;
  // Its cause was holding at the last poll, and none has come since.
  const isStale = !holds && holdsUntil > lastHeldAt;
  const { summary, action } = tell(kind, lead, holds ? 'present' : 'past');
  return {
    ...incident,
    title: CAUSES[kind].title,
    sways: CAUSES[kind].sways,
    summary,
    action: holds ? action : null,
    outOfSight: closedAt === null && !incident.isOver && !holds && (!endSeen || isStale),
    heldMs: lastHeldAt - openedAt - unseenMs,
  };
}
