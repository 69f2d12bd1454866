import { randomUUID } from 'node:crypto';
import { InputError } from '@/lib/model/input-error';
import type { Note } from '@/lib/model/note';
import { DAY_MS } from '@/lib/model/time-range';
import { formatNumber } from '@/lib/model/units';
import * as stored from '@/lib/store/notes';
import { writesForWeb } from '@/lib/store/shared-database';
import { presentOf, type ClusterScope, type ClusterViewer, type Viewer } from './scope';

/** A script that loops must not bury the timelines. */
const MOST_IN_A_DAY = 1000;

/** Those in the range, oldest first. With an incident, also its own that lie outside the range. */
export const loadNotes = ({ store, cluster, range }: ClusterScope, incidentId?: string) =>
  store.notes(cluster.id, range, incidentId);

/** Whoever may write may also delete the notes that they can see. */
export const mayWriteNotes = ({ role }: Viewer): boolean => role !== 'viewer';

function requireWriter(viewer: Viewer): void {
  if (mayWriteNotes(viewer)) return;
  throw new InputError('forbidden', 'A viewer may read notes, but not add or delete them.');
}

export async function checkIncident({ store, cluster }: ClusterViewer, id: string): Promise<void> {
  if (await store.incident(cluster.id, id)) return;
  throw new InputError('unknown-incident', `This cluster has no incident “${id.slice(0, 100)}”.`);
}

/** Never call this or `deleteNote` in a GET: only other methods are kept from other sites. */
export async function addNote(
  viewer: ClusterViewer,
  asked: Pick<Note, 'at' | 'text' | 'incidentId'>,
): Promise<Note> {
  const { store, cluster, role, memberOf, signedIn } = viewer;
  requireWriter(viewer);
  if (asked.incidentId !== null) await checkIncident(viewer, asked.incidentId);
  const day = { from: asked.at - DAY_MS / 2, to: asked.at + DAY_MS / 2 };
  const teams = role === 'member' ? memberOf : [];
  const alike = (await store.notes(cluster.id, day)).filter(
    (note) => note.teams.join() === teams.join(),
  );
  if (alike.length >= MOST_IN_A_DAY) {
    throw new InputError(
      'too-many-notes',
      `There are already ${formatNumber(MOST_IN_A_DAY)} notes in the day around that time. Delete some first.`,
    );
  }
  const by = signedIn?.name ?? null;
  const note = { ...asked, id: randomUUID(), by, writtenAt: presentOf(cluster), teams };
  await stored.addNote(await writesForWeb(), cluster.id, note);
  return note;
}

export async function deleteNote(viewer: ClusterViewer, id: string): Promise<void> {
  const { store, cluster } = viewer;
  requireWriter(viewer);
  const note = await store.note(cluster.id, id);
  if (!note)
    throw new InputError('unknown-note', `This cluster has no note “${id.slice(0, 100)}”.`);
  await stored.deleteNote(await writesForWeb(), cluster.id, note.id);
}
