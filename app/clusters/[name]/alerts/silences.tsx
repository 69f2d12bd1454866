import { BellOff } from 'lucide-react';
import { Link } from '@/app/_components/link';
import { Prose } from '@/app/_components/prose';
import { Time } from '@/app/_components/time';
import type { ClusterView } from '@/app/_data/cluster-view';
import { clusterLinks, type ClusterLinks } from '@/app/_lib/links';
import { hasStarted, type Silence } from '@/lib/model/silence';
import { formatDuration } from '@/lib/model/units';
import { maySilence } from '@/lib/queries/alerts';
import { named } from '@/lib/text/named';
import { capital, say } from '@/lib/text/words';
import { EndSilenceButton, SilenceForm } from './silence-form';

interface SilencesProps {
  view: ClusterView;
  silences: Silence[];
  /** The incident whose page this is. */
  incidentId: string | null;
  /** Those that the form offers. */
  brokers: number[];
}

function When({ silence: { startsAt = 0, until }, now }: { silence: Silence; now: number }) {
  return startsAt > now ? (
    <>
      <strong className="font-semibold">
        To be silenced from <Time at={startsAt} /> until <Time at={until} />
      </strong>{' '}
      (starts in {formatDuration(startsAt - now)})
    </>
  ) : (
    <>
      <strong className="font-semibold">
        Silenced until <Time at={until} />
      </strong>{' '}
      ({formatDuration(until - now)} left)
    </>
  );
}

interface ScopeProps {
  silence: Silence;
  links: ClusterLinks;
  /** The incident whose page this is. */
  shown?: string | null;
}

function Scope({ silence: { incident, broker }, links, shown }: ScopeProps) {
  if (broker !== undefined) return <Prose>{say`${capital(named.broker(broker))}.`}</Prose>;
  if (!incident) return 'The whole cluster.';
  if (incident.id === shown) return 'This incident and its repeats.';
  return <Link href={links.incident(incident.id)}>{incident.summary}</Link>;
}

/** Those in effect or yet to start, and the form for another. */
export async function Silences({ view, silences, incidentId, brokers }: SilencesProps) {
  const [mayAdd, ...mayEnd] = await Promise.all(
    [incidentId, ...silences.map(({ incident }) => incident?.id ?? null)].map((id) =>
      maySilence(view, id),
    ),
  );
  const links = clusterLinks(view.cluster.name);
  const now = view.wallClock;
  return (
    <>
      {silences.map((silence, index) => (
        <div
          key={silence.id}
          className={`flex items-center gap-2.5 rounded-md border px-2.5 py-1.5 text-[13px] ${hasStarted(silence, now) ? 'bg-warn-soft border-warn/25' : 'border-line'}`}
        >
          <BellOff aria-hidden className="text-warn size-4 shrink-0" />
          <p className="min-w-0 flex-1 wrap-anywhere">
            <When silence={silence} now={now} />
            {silence.by && ` by ${silence.by}`}.{' '}
            <Scope silence={silence} links={links} shown={incidentId} />{' '}
            {silence.reason && <q className="text-muted">{silence.reason}</q>}
          </p>
          {mayEnd[index] && (
            <EndSilenceButton
              api={links.api(`/silences/${silence.id}`)}
              label={hasStarted(silence, now) ? 'End now' : 'Cancel'}
            />
          )}
        </div>
      ))}
      {/* The key empties the form once its silence is listed. */}
      {mayAdd ? (
        <SilenceForm
          key={silences.length}
          api={links.api('/silences')}
          incidentId={incidentId}
          brokers={view.role === 'operator' ? brokers : null}
        />
      ) : (
        <p className="text-muted text-[13px]">
          {view.memberOf.length === 0
            ? 'Your role may look, and not silence.'
            : incidentId === null
              ? 'Only an operator may silence a cluster or a broker.'
              : 'Only an operator may silence this incident, as it concerns more than your team.'}
        </p>
      )}
    </>
  );
}

const MOST_ENDED = 10;

/** Who held alerts back lately, and who ended that. */
export function EndedSilences({ view, silences }: Pick<SilencesProps, 'view' | 'silences'>) {
  const links = clusterLinks(view.cluster.name);
  return (
    <ul className="card space-y-1 px-3 py-2.5 text-[13px] wrap-anywhere">
      {silences.slice(0, MOST_ENDED).map((silence) => {
        const { id, since, until, by, ended, reason } = silence;
        return (
          <li key={id}>
            <Scope silence={silence} links={links} />{' '}
            <span className="text-muted">
              Set at <Time at={since} />
              {by && ` by ${by}`}; {ended ? 'ended' : 'over'} at <Time at={until} />
              {ended?.by && ` by ${ended.by}`}. {reason && <q>{reason}</q>}
            </span>
          </li>
        );
      })}
    </ul>
  );
}
