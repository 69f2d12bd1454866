import { Link } from '@/app/_components/link';
import { Time } from '@/app/_components/time';
import type { ClusterView } from '@/app/_data/cluster-view';
import { stageOf } from '@/lib/model/alert';
import type { Incident } from '@/lib/model/finding';
import { blamedBroker, silenceCovers } from '@/lib/model/silence';
import { loadDeliveries, loadSilences } from '@/lib/queries/alerts';
import { DeliveryBadge, DeliveryDetail, STEP_NAMES } from './delivery-state';
import { Silences } from './silences';

/** Who has been told of an incident, and its silences. */
export async function IncidentAlerts({
  view,
  incident,
}: {
  view: ClusterView;
  incident: Incident;
}) {
  const { cluster, links } = view;
  const now = view.wallClock;
  const [deliveries, silences] = await Promise.all([
    view.role === 'member' ? null : loadDeliveries(view, incident.id),
    loadSilences(view, now),
  ]);
  const blamed = blamedBroker(incident);
  const brokers = blamed === undefined ? [] : [blamed];
  return (
    <section aria-label="Alerts" className="card space-y-2 px-3 py-2.5 text-[13px]">
      <div className="flex flex-wrap items-baseline gap-x-2">
        <h2 className="font-semibold">Alerts</h2>
        <p className="text-muted flex-1">
          {deliveries?.length === 0 &&
            (cluster.demo ? 'The demo sends none.' : 'None has been sent for this incident.')}
        </p>
        <Link href={links.page('/alerts')} className="link print:hidden">
          All alerts and silences
        </Link>
      </div>
      {deliveries?.map((delivery) => (
        <p key={`${delivery.route} ${stageOf(delivery.message)}`} className="wrap-anywhere">
          <DeliveryBadge delivery={delivery} /> {STEP_NAMES[stageOf(delivery.message)]} to{' '}
          <span className="font-medium">{delivery.route}</span>,{' '}
          <Time at={delivery.state === 'sent' ? delivery.dueAt : delivery.queuedAt} />.{' '}
          <DeliveryDetail delivery={delivery} now={now} />
        </p>
      ))}
      <Silences
        view={view}
        silences={silences.filter((silence) => silenceCovers(silence, incident))}
        incidentId={incident.id}
        brokers={brokers}
      />
    </section>
  );
}
