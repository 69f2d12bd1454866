import { Fold } from '@/app/_components/fold';
import { Time } from '@/app/_components/time';
import type { ClusterView } from '@/app/_data/cluster-view';
import { loadPreferences } from '@/app/_data/preferences';
import { formatTimestamp } from '@/app/_lib/clock';
import { clusterLinks } from '@/app/_lib/links';
import { zoneInUse } from '@/app/_lib/preferences';
import type { Note } from '@/lib/model/note';
import { formatCount, formatList } from '@/lib/model/units';
import { mayWriteNotes } from '@/lib/queries/notes';
import { DeleteNoteButton, NoteForm } from './note-controls';

const MOST_SHOWN = 20;

interface NotesProps {
  view: ClusterView;
  notes: Note[];
  /** The incident whose page this is. */
  incidentId?: string;
}

function readersOf({ role, teams }: ClusterView): string {
  if (role === 'member') return ' Your team, operators and viewers can read it.';
  return teams.length > 0 ? ' Teams see only their own notes.' : '';
}

/** The latest notes, and the form for another. */
export async function Notes({ view, notes, incidentId }: NotesProps) {
  const mayWrite = mayWriteNotes(view);
  if (!mayWrite && notes.length === 0) return null;
  const links = clusterLinks(view.cluster.name);
  const earlier = notes.length - MOST_SHOWN;
  // A note on a past range must lie in it, or it would vanish as it is added.
  const isPast = incidentId === undefined && view.range.to < view.now;
  const when = isPast ? formatTimestamp(view.range.to, zoneInUse(await loadPreferences())) : '';
  return (
    <Fold
      id="notes"
      title="Notes"
      gist={notes.length > 0 ? formatCount(notes.length, 'note') : 'None yet'}
      open={incidentId !== undefined}
    >
      <div className="space-y-2 text-[13px]">
        <p className="text-muted">Each is a ◆ on the charts of its time.{readersOf(view)}</p>
        {earlier > 0 && (
          <p className="text-muted">
            {formatCount(earlier, 'earlier note is', 'earlier notes are')} not shown here.
          </p>
        )}
        {notes.slice(-MOST_SHOWN).map(({ id, at, text, by, teams }) => (
          <div key={id} data-note className="flex items-start gap-3">
            <div className="min-w-0 flex-1 wrap-anywhere">
              <p dir="auto" className="whitespace-pre-wrap">
                {text}
              </p>
              <p className="text-muted text-xs">
                <Time at={at} />
                {by !== null && ` · ${by}`}
                {teams.length > 0 && ` · team ${formatList(teams)}`}
              </p>
            </div>
            {mayWrite && <DeleteNoteButton api={links.api(`/notes/${id}`)} />}
          </div>
        ))}
        {mayWrite && (
          <NoteForm
            key={view.query.to}
            api={links.api('/notes')}
            incidentId={incidentId ?? null}
            when={when}
          />
        )}
      </div>
    </Fold>
  );
}
