import { defineCreateRoute } from '@/app/api/_lib/define-create-route';
import { defineListRoute } from '@/app/api/_lib/define-list-route';
import { nameParam } from '@/app/api/_lib/schemas';
import type { Note } from '@/lib/model/note';
import { addNote, checkIncident, loadNotes } from '@/lib/queries/notes';
import { presentOf } from '@/lib/queries/scope';
import { askedNote, note, noteRequest } from './note-schemas';

export const GET = defineListRoute({
  summary: 'The notes in the range, oldest first',
  name: 'notes',
  item: note,
  query: {
    incident: nameParam.optional().describe('Only this incident’s notes, whatever the range.'),
  },
  async load({ query: { incident }, ...scope }) {
    if (incident) await checkIncident(scope, incident);
    const notes = await loadNotes(scope, incident);
    return {
      rows: notes.filter(({ incidentId }) => !incident || incidentId === incident),
      columns: (['text', 'by'] as const).map((key) => ({ key, value: (row: Note) => row[key] })),
    };
  },
});

export const POST = defineCreateRoute({
  summary: 'Puts a note, such as of a deploy, on the timelines',
  body: noteRequest,
  reply: note,
  create: (viewer, asked) => addNote(viewer, askedNote(asked, presentOf(viewer.cluster))),
});
