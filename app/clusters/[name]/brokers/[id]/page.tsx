import { BrokerChart, wasMeasured } from '@/app/_components/chart/broker-charts';
import { clusterPage } from '@/app/_components/cluster-page';
import { FindingList } from '@/app/_components/finding-list';
import { LaggingRates } from '@/app/_components/lagging-rates';
import { Link } from '@/app/_components/link';
import { Notice } from '@/app/_components/notice';
import { PageHeader, Section } from '@/app/_components/section';
import { NotForMembers } from '@/app/_components/shell/role-scope';
import { Tabs } from '@/app/_components/tabs';
import { isAdvisory } from '@/lib/causes/causes';
import { loadBrokers, loadBrokerSeries } from '@/lib/queries/brokers';
import { loadRestartCheck } from '@/lib/queries/restart-check';
import { loadVerdict } from '@/lib/queries/verdict';
import { loadVolumeSeries } from '@/lib/queries/volumes';
import { changeQuery } from '@/app/_lib/search-params';
import { shortName } from '@/app/_lib/short-name';
import { SIGNAL_DESCRIPTIONS } from '@/app/_lib/signal-descriptions';
import { REQUEST_LABELS } from '@/lib/model/requests';
import type { BrokerSignal } from '@/lib/model/broker-signals';
import { InputError } from '@/lib/model/input-error';
import { REQUEST_TYPES } from '@/lib/model/requests';
import { formatList } from '@/lib/model/units';
import { BrokerState } from '../broker-state';
import { RequestTime, requestTimeSignals } from './request-time';
import { RestartSection } from './restart-check';
import { VolumeChart } from './volume-chart';

export async function generateMetadata({ params }: { params: Promise<{ id: string }> }) {
  return { title: `Broker ${shortName((await params).id)}` };
}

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

/** A past range may show a broker that has since left the cluster, and a team's view has no restart check. */
function noLongerKnown(error: unknown): null {
  if (error instanceof InputError) return null;
  throw error;
}

const PARAMETERS = ['request'];

export default clusterPage<{ id: string }>(async (view) => {
  const { cluster, query, links, params } = view;
  const { thresholds } = cluster.diagnosis;
  const brokers = await loadBrokers(view);
  const broker = brokers.find(({ id }) => String(id) === params.id);
  if (!broker) {
    const seen =
      formatList(
        brokers.map(({ id }) => id),
        20,
      ) || 'none';
    throw new InputError(
      'unknown-broker',
      `Broker ${params.id.slice(0, 20)} was not seen in this range. Brokers seen: ${seen}.`,
    );
  }
  const request = REQUEST_TYPES.find((type) => type === query.request) ?? 'Produce';
  const signals = [...Object.values(GROUPS).flat(), ...requestTimeSignals(request)];
  const [series, { findings }, allVolumes, restart] = await Promise.all([
    loadBrokerSeries(view, { signals, brokers: [broker.id] }),
    loadVerdict(view),
    loadVolumeSeries(view),
    loadRestartCheck(view, broker.id).catch(noLongerKnown),
  ]);
  const volumes = allVolumes.lines.filter(({ brokerId }) => brokerId === broker.id);

  return (
    <>
      <PageHeader
        title={
          <>
            Broker {broker.id}{' '}
            <span className="ml-1 tracking-normal">
              <BrokerState broker={broker} />
            </span>
          </>
        }
        hint={
          <>
            <Link href={links.brokers()}>All brokers</Link>
            {[broker.host, broker.rack && `rack ${broker.rack}`].map(
              (part) => part && ` · ${part}`,
            )}
            {broker.dialect && (
              <>
                {' '}
                · exporter dialect <code>{broker.dialect}</code>
              </>
            )}
          </>
        }
      />
      {broker.failure && (
        <Notice tone="warning" title="Its metrics could not be read.">
          {broker.failure}{' '}
          <NotForMembers>
            See <Link href={links.setup()}>Setup</Link>.
          </NotForMembers>
        </Notice>
      )}
      <LaggingRates view={view} broker={broker.id} />
      <FindingList
        view={view}
        title="Findings on this broker"
        findings={findings.filter(
          ({ kind, subject }) => subject.broker === broker.id && !isAdvisory(kind),
        )}
      />
      {restart && (
        <RestartSection broker={broker.id} bootstrap={cluster.bootstrap} check={restart} />
      )}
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
        <RequestTime request={request} series={series} thresholds={thresholds} />
      </Section>
      {Object.entries(GROUPS).map(([title, group]) => {
        const missing = group.filter((signal) => !wasMeasured(series, signal));
        return (
          <Section
            key={title}
            title={title}
            hint={
              missing.length > 0 &&
              `Not measured: ${missing.map((signal) => SIGNAL_DESCRIPTIONS[signal].title).join('; ')}.`
            }
          >
            <div className={`chart-grid ${group.length % 3 ? '' : 'xl:grid-cols-3'}`}>
              {group
                .filter((signal) => !missing.includes(signal))
                .map((signal) => (
                  <BrokerChart
                    key={signal}
                    signal={signal}
                    series={series}
                    thresholds={thresholds}
                  />
                ))}
            </div>
          </Section>
        );
      })}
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
}, PARAMETERS);
