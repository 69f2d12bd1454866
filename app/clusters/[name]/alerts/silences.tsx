import { BellOff } from 'lucide-react';
import { Link } from '@/app/_components/link';
import { Time } from '@/app/_components/time';
import type { ClusterView } from '@/app/_data/cluster-view';
import { clusterLinks } from '@/app/_lib/links';
import type { Silence } from '@/lib/model/alert';
import { formatDuration } from '@/lib/model/units';
import { EndSilenceButton, SilenceForm } from './silence-form';

interface SilencesProps {
  view: ClusterView;
  silences: Silence[];
  /** The incident whose page this is. */
  incidentId: string | null;
}

/** Those in effect, and the form for another. */
export function Silences({ view, silences, incidentId }: SilencesProps) {
  const links = clusterLinks(view.cluster.name);
  function scope({ incident }: Silence) {
    if (!incident) return 'The whole cluster.';
    if (incident.id === incidentId) return 'This incident and its repeats.';
    return (
      <Link href={links.incident(incident.id)} className="link">
        {incident.summary}
      </Link>
    );
  }
  return (
    <>
      {silences.map((silence) => (
        <div
          key={silence.id}
          className="bg-warn-soft border-warn/25 flex items-center gap-2.5 rounded-md border px-2.5 py-1.5 text-[13px]"
        >
          <BellOff aria-hidden className="text-warn size-4 shrink-0" />
          <p className="min-w-0 flex-1 wrap-anywhere">
            <strong className="font-semibold">
              Silenced until <Time at={silence.until} />
            </strong>{' '}
            ({formatDuration(silence.until - view.wallClock)} left)
            {silence.by && ` by ${silence.by}`}. {scope(silence)}{' '}
            {silence.reason && <q className="text-muted">{silence.reason}</q>}
          </p>
          <EndSilenceButton api={links.api(`/silences/${silence.id}`)} />
        </div>
      ))}
      {/* The key empties the form once its silence is listed. */}
      <SilenceForm key={silences.length} api={links.api('/silences')} incidentId={incidentId} />
    </>
  );
}
