import { BrokerChart, wasMeasured } from '@/app/_components/chart/broker-charts';
import { ClientCharts } from '@/app/_components/chart/client-charts';
import { Section } from '@/app/_components/section';
import type { loadTriageCharts } from '@/app/_data/triage-charts';
import { describeIdentity } from '@/lib/analysis/quotas/entity-text';
import { clientSeriesKey } from '@/lib/model/quota';
import type { Thresholds } from '@/lib/model/thresholds';

const MOST_BROKER_CHARTS = 6;

interface VerdictChartsProps {
  charts: Awaited<ReturnType<typeof loadTriageCharts>>;
  thresholds: Thresholds;
  clientsFirst: boolean;
}

export function VerdictCharts({
  charts: { signals, brokers, clients },
  thresholds,
  clientsFirst,
}: VerdictChartsProps) {
  const measured = signals.filter((signal) => wasMeasured(brokers, signal));
  // An even number fills the grid; the last ones matter least.
  const count = Math.min(
    measured.length - (measured.length > 2 ? measured.length % 2 : 0),
    MOST_BROKER_CHARTS,
  );
  const ofBrokers = measured
    .slice(0, count)
    .map((signal) => (
      <BrokerChart key={signal} signal={signal} series={brokers} thresholds={thresholds} />
    ));
  const ofClients = clients.map((history) => (
    <ClientCharts
      key={clientSeriesKey(history.identity)}
      {...history}
      owner={describeIdentity(history.identity)}
    />
  ));
  if (ofBrokers.length + ofClients.length === 0) return null;
  return (
    <Section
      title="Behind the verdict"
      hint="Drag across a chart to zoom in; the back button undoes it. ◆ marks a change to the cluster."
    >
      <div className="chart-grid">
        {clientsFirst ? [...ofClients, ...ofBrokers] : [...ofBrokers, ...ofClients]}
      </div>
    </Section>
  );
}
