import type { Finding, Incident } from '@/lib/model/finding';
import type { TimeRange } from '@/lib/model/time-range';
import { answer } from '../answer';
import type { AnswerFacts, StoredRange } from '../answer-facts';

/** From its start until the present, or until all of it was over or out of sight. */
export function rangeOfIncident(
  { openedAt, closedAt }: Incident,
  members: Finding[],
  now: number,
): TimeRange {
  if (closedAt === null) return { from: openedAt, to: Math.max(now, openedAt) };
  const ends = members.flatMap(({ overBy, spells }) => [
    overBy ?? 0,
    (spells.at(-1)?.holdsUntil ?? 0) + 1,
  ]);
  return { from: openedAt, to: Math.max(closedAt, ...ends) };
}

/** What its page, its alerts and its post-mortem say. `stored` is of `rangeOfIncident`. */
export function answerIncident(
  incident: Incident,
  stored: StoredRange,
  only?: AnswerFacts['only'],
) {
  const isMember = ({ incidentId }: Finding) => incidentId === incident.id;
  const ask = (more: Partial<AnswerFacts>) =>
    answer({ ...stored, question: {}, audience: null, byPolls: true, ...more });
  const tells = (finding: Finding) => isMember(finding) && (only?.tells(finding) ?? true);
  const { findings } = ask({ only: { name: null, tells }, team: undefined });
  return {
    /** Triage's own for that time, led by this incident. */
    answer: ask({ first: isMember, only }),
    /** One entry for each of its causes, the root first. */
    causes: findings.toSorted(
      (a, b) => Number(b.key === incident.key) - Number(a.key === incident.key),
    ),
  };
}
