import {
  certaintyOfHurt,
  harmSummary,
  nameOfHurt,
  timeOfHurt,
} from '@/lib/answer/incidents/hurt-words';
import { ofUnrelatedChanges } from '@/lib/answer/incidents/related-changes';
import type { Surroundings } from '@/lib/answer/incidents/signal-means';
import type { Evidence } from '@/lib/model/finding';
import type { Words } from '@/lib/model/words';
import type { LoadedIncident } from '@/lib/queries/incident';
import {
  markdownAdvice,
  markdownLink,
  markdownList,
  markdownTable,
  markdownText,
} from '@/lib/text/markdown';
import type { ReportedFinding } from '@/lib/model/triage';
import { formatCount, formatDuration, formatNumber, formatUtc } from '@/lib/model/units';
import { capital, say, time } from '@/lib/text/words';
import { signalBlocks } from './signal-table';

const ENTRIES_AT_EACH_END = 100;
const MOST_HURT = 50;

function timelineTable({ timeline }: LoadedIncident): string {
  const rows = timeline.map(({ at, label, summary }) => [formatUtc(at), label, summary]);
  const middle = timeline.slice(ENTRIES_AT_EACH_END, -ENTRIES_AT_EACH_END);
  const notes = rows.filter((_, index) => middle[index - ENTRIES_AT_EACH_END]?.kind === 'note');
  const excess = middle.length - notes.length;
  if (excess > 1) {
    const more = `${formatCount(excess, 'more entry', 'more entries')}: see the incident’s page.`;
    rows.splice(ENTRIES_AT_EACH_END, middle.length, ['…', '', more], ...notes);
  }
  return markdownTable(['Time', 'Event', 'Detail'], rows);
}

const evidenceTable = (evidence: Evidence[]): string[] =>
  evidence.length === 0
    ? []
    : [
        markdownTable(
          ['Evidence', 'Observed', 'Threshold', 'Source'],
          evidence.map((row) => [row.label, row.observed, row.threshold ?? '', row.source ?? '']),
        ),
      ];

const causeBlocks = ({
  title,
  summary,
  when,
  measuredAt,
  evidence,
  effects,
  advice,
}: ReportedFinding): string[] => [
  `## ${title}`,
  markdownText(say`${summary} ${when}`),
  markdownText(say`Evidence, as of ${time(measuredAt)}:`),
  ...evidenceTable(evidence),
  ...(effects.length > 0 ? ['### Effects'] : []),
  ...effects.flatMap((effect) => [markdownText(effect.summary), ...evidenceTable(effect.evidence)]),
  ...(advice.length > 0 ? ['### Advice given'] : []),
  ...advice.flatMap(markdownAdvice),
];

function harmBlocks({ harm }: LoadedIncident): string[] {
  const shown = harm.hurt.slice(0, MOST_HURT);
  const rows = shown.map((one) => [
    ...[capital(nameOfHurt(one)), one.team ?? 'none', certaintyOfHurt(one)],
    ...[one.troubles.join(', '), formatUtc(one.since), timeOfHurt(one)],
  ]);
  const more = harm.hurt.length - shown.length;
  return [
    '## Who was hurt',
    markdownText(harmSummary(harm)),
    ...(rows.length > 0 ? [markdownTable(['Who', 'Team', 'Hurt', 'By', 'From', 'For'], rows)] : []),
    ...(more > 0 ? [`The incident’s page has ${formatNumber(more)} more.`] : []),
    ...(harm.caveats.length > 0 ? [markdownList(harm.caveats)] : []),
  ];
}

function closing({
  closedAt,
  lastHeldAt,
  heldMs,
  unseenMs,
  outOfSight,
  unwatched,
  endSeen,
}: LoadedIncident): Words {
  const lastSeen = say`last seen ${time(lastHeldAt)}`;
  if (closedAt === null)
    return say`Still open; ${lastSeen}${outOfSight ? ', and not known since' : ''}`;
  if (unwatched) return say`No longer watched; ${lastSeen}, and not known since`;
  const unseen = unseenMs > 0 ? `, not counting ${formatDuration(unseenMs)} out of sight` : '';
  const lasted = `${formatDuration(heldMs)} after it was first seen${unseen}`;
  if (!endSeen) return say`Closed, but its end was not seen; ${lastSeen}, ${lasted}`;
  return say`Closed: ${time(closedAt)}, ${lasted}`;
}

export function postMortem(
  cluster: string,
  incident: LoadedIncident,
  surroundings: Surroundings,
  url: string,
): string {
  const { title, severity, openedAt, answer, causes } = incident;
  const blocks = [
    `# ${title} on ${markdownText(cluster)}, ${formatUtc(openedAt)}`,
    markdownText(causes[0]?.summary ?? incident.summary),
    markdownList([
      `Worst severity: ${severity}`,
      `Opened: ${formatUtc(openedAt)}`,
      closing(incident),
      say`Verdict: ${answer.verdict}. ${answer.summary}`,
    ]),
    markdownLink('The incident’s page, with its charts', url),
    ...harmBlocks(incident),
    '## Timeline',
    timelineTable(incident),
    ofUnrelatedChanges(incident.unrelatedChanges),
    ...incident.causes.flatMap(causeBlocks),
    ...signalBlocks(incident, surroundings),
  ];
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}
