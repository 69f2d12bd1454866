import { LONGEST_MARGIN_MS } from '@/lib/answer/incidents/chart-plan';
import { answerIncident, rangeOfIncident } from '@/lib/answer/incidents/incident-answer';
import { chartsUntil } from '@/lib/answer/incidents/kept-series';
import { relatedChanges } from '@/lib/answer/incidents/related-changes';
import { incidentTimeline } from '@/lib/answer/incidents/timeline';
import { tellIncident } from '@/lib/answer/tell';
import type { IncidentRecord } from '@/lib/model/history';
import { InputError } from '@/lib/model/input-error';
import { withNotes } from '@/lib/model/note';
import { ownerOf } from '@/lib/model/teams';
import { loadHarm } from './incident-context';
import { loadNotes } from './notes';
import { presentOf, type ClusterScope } from './scope';

/** Its own, and those of no incident from around its time. A deploy may come a while before it. */
async function notesOf(scope: ClusterScope, record: IncidentRecord, now: number) {
  const { id, openedAt, closedAt, charts } = record;
  const range = {
    from: openedAt - LONGEST_MARGIN_MS,
    to: closedAt === null ? now : charts.range.to,
  };
  const notes = await loadNotes({ ...scope, range }, id);
  return notes.filter(({ incidentId }) => incidentId === null || incidentId === id);
}

export async function loadIncident(scope: ClusterScope, id: string) {
  const { store, cluster, teams } = scope;
  const kept = await store.incident(cluster.id, id);
  if (!kept) {
    const why = cluster.demo ? ' The demo makes its incidents anew at each start.' : '';
    throw new InputError(
      'unknown-incident',
      `Cluster “${cluster.name}” has no incident “${id.slice(0, 60)}”. Check that the link is whole.${why}`,
    );
  }
  const now = presentOf(cluster);
  const record = { ...kept, charts: chartsUntil(kept.charts, now) };
  const range = rangeOfIncident(record, record.findings, now);
  const { findings, charts } = record;
  const [stored, harm, quotaChanges, notes] = await Promise.all([
    store.storedRange(cluster.id, range, now),
    loadHarm(scope, record),
    store.quotaChanges(cluster.id, charts.range),
    notesOf(scope, record, now),
  ]);
  const changes = relatedChanges({ findings, hurt: harm.hurt, marks: charts.marks, quotaChanges });
  const timelineMarks = withNotes(changes.related, notes);
  return {
    ...tellIncident(record, now),
    ...answerIncident(record, stored),
    team: ownerOf.subject(teams, record.subject),
    timeline: incidentTimeline(findings, timelineMarks),
    timelineMarks,
    /** The edits of its time that the timeline leaves out. */
    unrelatedChanges: changes.unrelated,
    harm,
    notes,
  };
}

export type LoadedIncident = Awaited<ReturnType<typeof loadIncident>>;
