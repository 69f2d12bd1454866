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

function TimeField({ name, label, zone }: { name: string; label: string; zone: string }) {
  return (
    <label className="text-muted flex items-center gap-1.5 text-xs">
      <input
        name={name}
        type="datetime-local"
        required
        aria-label={`${label}, in ${zone}`}
        className="field text-ink"
      />
      {zone}
    </label>
  );
}

interface SilenceFormProps {
  api: string;
  incidentId: string | null;
  /** Null for someone who may silence neither a broker nor the cluster. */
  brokers: number[] | null;
}

export function SilenceForm({ api, incidentId, brokers }: SilenceFormProps) {
  const zone = useZone();
  const [start, setStart] = useState('now');
  const [duration, setDuration] = useState('2h');
  const { send, pending, problem } = useChange();

  function timeOf(typed: string | undefined) {
    const wallClock = Date.parse(`${typed}Z`);
    return Number.isNaN(wallClock) ? typed : fromWallClock(wallClock, zone);
  }

  function submit(event: FormEvent<HTMLFormElement>) {
    event.preventDefault();
    const { scope, startsAt, until, reason } = Object.fromEntries(
      new FormData(event.currentTarget),
    ) as Record<string, string>;
    send(api, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({
        incidentId: scope === 'incident' ? incidentId : null,
        broker: brokers?.find((id) => String(id) === scope),
        startsAt: timeOf(startsAt),
        ...(duration ? { duration } : { until: timeOf(until) }),
        reason,
      }),
    });
  }

  return (
    <form
      onSubmit={submit}
      aria-label="Silence alerts"
      className="flex flex-wrap items-center gap-1.5 print:hidden"
    >
      <select name="scope" aria-label="What to silence" className="field">
        {incidentId !== null && <option value="incident">This incident and its repeats</option>}
        {brokers && <option value="cluster">The whole cluster</option>}
        {brokers?.map((id) => (
          <option key={id} value={id}>
            Broker {id}
          </option>
        ))}
      </select>
      <select
        aria-label="From when"
        value={start}
        onChange={({ target }) => setStart(target.value)}
        className="field"
      >
        <option value="now">from now</option>
        <option value="later">from…</option>
      </select>
      {start === 'later' && <TimeField name="startsAt" label="Start" zone={zone} />}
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
      {!duration && <TimeField name="until" label="End" zone={zone} />}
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

export function EndSilenceButton({ api, label }: { api: string; label: string }) {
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
        {label}
      </button>
    </>
  );
}
