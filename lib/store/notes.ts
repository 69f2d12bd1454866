import type { Note } from '@/lib/model/note';
import type { TimeRange } from '@/lib/model/time-range';
import { rangeValues } from './queries/in-range';
import type { Sql } from './sql';
import { documentsOf, toStoredText, toStoredTextOrNull, type DocumentRow } from './stored-forms';

/** Those in the range, and those of the incident whenever they lie. */
export async function notes(
  sql: Sql,
  clusterId: number,
  range: TimeRange,
  incidentId: string | null = null,
): Promise<Note[]> {
  const rows = await sql.rows<DocumentRow>(
    `SELECT document FROM notes WHERE cluster_id = $1 AND (at BETWEEN $2 AND $3 OR incident_id = $4)
     ORDER BY at, id`,
    [...rangeValues(clusterId, range), toStoredTextOrNull(incidentId)],
  );
  return documentsOf(rows);
}

export async function note(sql: Sql, clusterId: number, id: string): Promise<Note | null> {
  const rows = await sql.rows<DocumentRow>(
    'SELECT document FROM notes WHERE cluster_id = $1 AND id = $2',
    [clusterId, toStoredText(id)],
  );
  return documentsOf<Note>(rows)[0] ?? null;
}

export async function addNote(sql: Sql, clusterId: number, added: Note): Promise<void> {
  await sql.run(
    'INSERT INTO notes (cluster_id, id, at, incident_id, document) VALUES ($1, $2, $3, $4, $5)',
    [clusterId, added.id, added.at, toStoredTextOrNull(added.incidentId), JSON.stringify(added)],
  );
}

export async function deleteNote(sql: Sql, clusterId: number, id: string): Promise<void> {
  await sql.run('DELETE FROM notes WHERE cluster_id = $1 AND id = $2', [clusterId, id]);
}
