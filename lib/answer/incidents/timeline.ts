import { CAUSES, isOfGroups } from '@/lib/causes/causes';
import { worseOf } from '@/lib/diagnosis/spells';
import {
  worseSeverity,
  type Finding,
  type FindingKind,
  type Incident,
  type Severity,
  type Spell,
  type Subject,
} from '@/lib/model/finding';
import type { Mark, MarkKind } from '@/lib/model/samples';
import { MINUTE_MS, type TimeRange } from '@/lib/model/time-range';
import { formatDuration } from '@/lib/model/units';
import type { Words } from '@/lib/model/words';
import { MARK_LABELS } from '@/lib/text/mark-labels';
import { clause, say, time } from '@/lib/text/words';
import { groupBy } from '@/lib/analysis/group-by';
import { tell } from '../tell';

export interface TimelineEntry {
  at: number;
  kind: MarkKind | `finding-${'began' | 'changed' | 'unseen' | 'ended'}`;
  label: string;
  summary: Words;
  /** Only of a finding that began. */
  severity?: Severity;
  subject: Subject;
}

/** When one trouble held. */
export interface TroubleLane {
  key: string;
  kind: FindingKind;
  subject: Subject;
  spans: (TimeRange & { severity: Severity })[];
}

export const spanOf = ({ openedAt, closedAt, lastHeldAt }: Incident): TimeRange => ({
  from: openedAt,
  to: closedAt ?? lastHeldAt,
});

export const markEntry = ({ at, kind, summary, broker, topic }: Mark): TimelineEntry => ({
  at,
  kind,
  label: MARK_LABELS[kind],
  summary,
  subject: { broker, topic },
});

/** Its start and its end, and each change of settings or of sight between them. */
function findingEntries({ kind, spells, overBy }: Finding): TimelineEntry[] {
  const { title } = CAUSES[kind];
  const runs = [...groupBy(spells, ({ runSince }) => runSince).values()];
  let [unbrokenSince, previous]: [number, Spell | null] = [0, null];
  return runs.flatMap((run): TimelineEntry[] => {
    const [first] = run;
    const last = run.at(-1) ?? first;
    const { subject } = last;
    const isChange = previous?.end === 'changed';
    if (!isChange) unbrokenSince = first.since;
    const worst = run.map((spell) => spell.worst).reduce(worseOf);
    const { summary } = tell(kind, worst, 'past');
    // Lag grows, so its worst figures must not pass for those that it began with.
    const isLater = isOfGroups(kind, last) && worst.at - first.since > MINUTE_MS;
    const began: TimelineEntry = {
      at: first.since,
      kind: isChange ? 'finding-changed' : 'finding-began',
      label: isChange
        ? 'Changed'
        : first.startSeen
          ? 'Began'
          : previous
            ? 'Seen again'
            : 'First seen',
      summary: isLater ? say`At its worst, at ${time(worst.at)}, ${clause(summary)}.` : summary,
      severity: run.map(({ severity }) => severity).reduce(worseSeverity),
      subject,
    };
    previous = last;
    if (last.end === 'cleared') {
      const ms = last.until - unbrokenSince;
      const lasted =
        ms > 0
          ? `after ${first.startSeen ? '' : 'at least '}${formatDuration(ms)}`
          : 'within one poll';
      return [
        began,
        {
          at: last.until,
          kind: 'finding-ended',
          label: 'Ended',
          summary: `${title}, ${lasted}.`,
          subject,
        },
      ];
    }
    if (last.end !== 'unseen') return [began];
    const lost: TimelineEntry = {
      at: last.until,
      kind: 'finding-unseen',
      label: 'Last seen',
      summary: `${title}: out of sight from here on.`,
      subject,
    };
    if (overBy === null || last !== spells.at(-1)) return [began, lost];
    const over = `${title} had ended by now. When it did was not seen.`;
    return [
      began,
      lost,
      { at: overBy, kind: 'finding-ended', label: 'Over', summary: over, subject },
    ];
  });
}

/** Oldest first. A change comes before a finding of the same poll, which it may have caused. */
export const incidentTimeline = (
  findings: readonly Finding[],
  marks: readonly Mark[],
): TimelineEntry[] =>
  [...marks.map(markEntry), ...findings.flatMap(findingEntries)].sort((a, b) => a.at - b.at);

/** The root cause first, then its effects in the order in which they began. */
export function troubleLanes(incident: Incident, findings: readonly Finding[]): TroubleLane[] {
  const inOrder = findings.toSorted(
    (a, b) => Number(b.key === incident.key) - Number(a.key === incident.key) || a.since - b.since,
  );
  return [...groupBy(inOrder, ({ key }) => key)].map(([key, occurrences]) => ({
    key,
    kind: occurrences[0].kind,
    subject: occurrences[0].subject,
    spans: occurrences.flatMap(({ spells }) =>
      spells.map(({ since, until, holdsUntil, end, severity }) => ({
        from: since,
        to: end === 'changed' ? holdsUntil : until,
        severity,
      })),
    ),
  }));
}

export const incidentLane = (incident: Incident): TroubleLane => ({
  key: incident.id,
  kind: incident.kind,
  subject: incident.subject,
  spans: [{ ...spanOf(incident), severity: incident.severity }],
});
