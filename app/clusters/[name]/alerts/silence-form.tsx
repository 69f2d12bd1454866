'use client';

import { BellOff } from 'lucide-react';
import { useState, type FormEvent } from 'react';
import { useZone } from '@/app/_components/preferences';
import { fromWallClock } from '@/app/_lib/clock';
import { useChange } from './use-change';

const DURATIONS = {
  '30m': 'for 30 minutes',
  '2h': 'for 2 hours',
  '8h': 'for 8 hours',
  '1d': 'for 1 day',
  '3d': 'for 3 days',
  '7d': 'for 7 days',
};

export function SilenceForm({ api, incidentId }: { api: string; incidentId: string | null }) {
  const zone = useZone();
  const [duration, setDuration] = useState('2h');
  const { send, pending, problem } = useChange();

  function submit(event: FormEvent<HTMLFormElement>) {
    event.preventDefault();
    const { scope, until, reason } = Object.fromEntries(
      new FormData(event.currentTarget),
    ) as Record<string, string>;
    const wallClock = Date.parse(`${until}Z`);
    const end = duration
      ? { duration }
      : { until: Number.isNaN(wallClock) ? until : fromWallClock(wallClock, zone) };
    send(api, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({
        incidentId: scope === 'incident' ? incidentId : null,
        reason,
        ...end,
      }),
    });
  }

  return (
    <form
      onSubmit={submit}
      aria-label="Silence alerts"
      className="flex flex-wrap items-center gap-1.5 print:hidden"
    >
      {incidentId === null ? (
        <span className="mr-1 text-[13px] font-medium">The whole cluster</span>
      ) : (
        <select name="scope" aria-label="What to silence" className="field">
          <option value="incident">This incident and its repeats</option>
          <option value="cluster">The whole cluster</option>
        </select>
      )}
      <select
        aria-label="For how long"
        value={duration}
        onChange={({ target }) => setDuration(target.value)}
        className="field"
      >
        {Object.entries(DURATIONS).map(([value, label]) => (
          <option key={value} value={value}>
            {label}
          </option>
        ))}
        <option value="">until…</option>
      </select>
      {!duration && (
        <label className="text-muted flex items-center gap-1.5 text-xs">
          <input
            name="until"
            type="datetime-local"
            required
            aria-label={`End, in ${zone}`}
            className="field text-ink"
          />
          {zone}
        </label>
      )}
      <input
        name="reason"
        aria-label="Reason"
        placeholder="Reason (optional)"
        maxLength={500}
        className="field w-40 grow sm:max-w-80"
      />
      <button disabled={pending} className="button disabled:opacity-60">
        <BellOff aria-hidden className="size-3.5" />
        Silence
      </button>
      {problem && (
        <p role="alert" className="text-bad w-full text-[13px]">
          {problem}
        </p>
      )}
    </form>
  );
}

export function EndSilenceButton({ api }: { api: string }) {
  const { send, pending, problem } = useChange();
  return (
    <>
      {problem && (
        <span role="alert" className="text-bad">
          {problem}
        </span>
      )}
      <button
        disabled={pending}
        onClick={() => send(api, { method: 'DELETE' })}
        className="button h-7 disabled:opacity-60 print:hidden"
      >
        End now
      </button>
    </>
  );
}
