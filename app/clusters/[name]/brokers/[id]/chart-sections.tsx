import { ChartGrid } from '@/app/_components/chart/chart-grid';
import { brokerChart } from '@/app/_components/chart/signal-charts';
import { Section } from '@/app/_components/section';
import { Tabs } from '@/app/_components/tabs';
import type { ClusterView } from '@/app/_data/cluster-view';
import { changeQuery } from '@/app/_lib/search-params';
import type { BrokerSignal } from '@/lib/model/broker-signals';
import { REQUEST_LABELS, REQUEST_TYPES } from '@/lib/model/requests';
import { loadBrokerSeries } from '@/lib/queries/brokers';
import { loadVolumeSeries } from '@/lib/queries/volumes';
import { requestTimeCharts, requestTimeSignals } from './request-time';
import { VolumeChart } from './volume-chart';

const GROUPS: Record<string, BrokerSignal[]> = {
  Threads: [
    'handlerIdle',
    'networkIdle',
    'busiestListenerIdle',
    'requestQueueSize',
    'requestsPerSec',
    'errorsPerSec',
  ],
  Throughput: [
    'bytesInPerSec',
    'bytesOutPerSec',
    'replicationBytesInPerSec',
    'replicationBytesOutPerSec',
  ],
  'JVM and disk': [
    'gcTimeShare',
    'heapUsedShare',
    'cpuShare',
    'logFlushP99Ms',
    'diskUsedBytes',
    'leaderCount',
  ],
};

const READING_GUIDE =
  'Queue: waiting for a handler. Local: the leader’s own work, mostly disk. Remote: waiting for followers, or for new records on a fetch. Send: the network.';

/** The charts are narrow, and there are twenty of them. */
const POINTS = 180;

/** All the charts of one broker. */
export async function ChartSections({ view, broker }: { view: ClusterView; broker: number }) {
  const { cluster, query } = view;
  const { thresholds } = cluster.diagnosis;
  const request = REQUEST_TYPES.find((type) => type === query.request) ?? 'Produce';
  const signals = [...Object.values(GROUPS).flat(), ...requestTimeSignals(request)];
  const [series, allVolumes] = await Promise.all([
    loadBrokerSeries(view, { signals, brokers: [broker], points: POINTS }),
    loadVolumeSeries(view),
  ]);
  const volumes = allVolumes.lines.filter(({ brokerId }) => brokerId === broker);
  return (
    <>
      <Section
        title="Where the time goes"
        hint={READING_GUIDE}
        actions={
          <Tabs
            tabs={REQUEST_TYPES.map((type) => ({
              label: REQUEST_LABELS[type],
              href: changeQuery(query, { request: type }),
              current: type === request,
            }))}
          />
        }
      >
        <ChartGrid charts={requestTimeCharts(request, series, thresholds)} />
      </Section>
      {Object.entries(GROUPS).map(([title, group]) => (
        <Section key={title} title={title}>
          <ChartGrid
            charts={group.map((signal) => brokerChart(signal, series, thresholds))}
            withoutChanges
          />
        </Section>
      ))}
      {volumes.length > 0 && (
        <Section
          title="Volumes"
          hint="Each is named by a log directory on it. Whatever else is stored there counts too."
        >
          <VolumeChart
            series={{ ...allVolumes, lines: volumes }}
            limit={thresholds.capacityDiskShare}
          />
        </Section>
      )}
    </>
  );
}
