'use client';

import { useState, type SubmitEvent } from 'react';
import { useZone } from '@/app/_components/preferences';
import { useChange } from '@/app/clusters/[name]/alerts/use-change';
import { InputError } from '@/lib/model/input-error';
import { parseTime } from '@/lib/model/typed-time';

interface NoteFormProps {
  api: string;
  incidentId: string | null;
  /** What the time's field starts with, on the reader's clock. Empty for now. */
  when: string;
}

export function NoteForm({ api, incidentId, when }: NoteFormProps) {
  const { send, pending, problem } = useChange();
  const [timeProblem, setTimeProblem] = useState<string | null>(null);
  const zone = useZone();

  function submit(event: SubmitEvent<HTMLFormElement>, now: number) {
    event.preventDefault();
    const form = event.currentTarget;
    const fields = Object.fromEntries(new FormData(form)) as Record<string, string>;
    try {
      const at = fields.at?.trim() ? parseTime(fields.at, now, { zone, name: 'When' }) : null;
      setTimeProblem(null);
      send(
        api,
        {
          method: 'POST',
          headers: { 'content-type': 'application/json' },
          body: JSON.stringify({ at, text: fields.text, incidentId }),
        },
        () => form.reset(),
      );
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      setTimeProblem(error.message);
    }
  }
  return (
    <form
      aria-label="Add a note"
      onSubmit={(event) => submit(event, Date.now())}
      className="flex flex-wrap items-center gap-1.5 print:hidden"
    >
      <input
        name="text"
        aria-label="Note"
        placeholder="What was done or noticed, such as a deploy"
        required
        autoComplete="off"
        className="field min-w-48 flex-1"
      />
      <input
        name="at"
        aria-label="When"
        placeholder="When: now, or 03:10"
        defaultValue={when}
        autoComplete="off"
        className="field w-44 tabular-nums"
      />
      <button className="button" disabled={pending}>
        Add note
      </button>
      <p role="alert" className="text-bad w-full text-xs wrap-anywhere empty:hidden">
        {timeProblem ?? problem}
      </p>
    </form>
  );
}

export function DeleteNoteButton({ api }: { api: string }) {
  const { send, pending, problem } = useChange();
  const [asked, setAsked] = useState(false);
  return (
    <>
      <span role="alert" className="text-bad text-xs empty:hidden">
        {problem}
      </span>
      <button
        type="button"
        className={`button shrink-0 print:hidden ${asked ? 'text-bad' : ''}`}
        disabled={pending}
        onBlur={() => setAsked(false)}
        onClick={() => (asked ? send(api, { method: 'DELETE' }) : setAsked(true))}
      >
        {asked ? 'Delete for good' : 'Delete'}
      </button>
    </>
  );
}
