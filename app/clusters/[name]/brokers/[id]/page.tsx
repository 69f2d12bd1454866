import { Suspense } from 'react';
import { ChartsPending } from '@/app/_components/chart/charts-pending';
import { clusterPage } from '@/app/_components/cluster-page';
import { FindingList } from '@/app/_components/finding-list';
import { LaggingRates } from '@/app/_components/lagging-rates';
import { Link } from '@/app/_components/link';
import { Notice } from '@/app/_components/notice';
import { PageHeader } from '@/app/_components/section';
import { NotForMembers } from '@/app/_components/shell/role-scope';
import { isAdvisory } from '@/lib/causes/causes';
import { loadBrokers } from '@/lib/queries/brokers';
import { loadRestartCheck } from '@/lib/queries/restart-check';
import { loadVerdict } from '@/lib/queries/verdict';
import { shortName } from '@/app/_lib/short-name';
import { InputError } from '@/lib/model/input-error';
import { formatList } from '@/lib/model/units';
import { BrokerState } from '../broker-state';
import { ChartSections } from './chart-sections';
import { RestartSection } from './restart-check';

export async function generateMetadata({ params }: { params: Promise<{ id: string }> }) {
  return { title: `Broker ${shortName((await params).id)}` };
}

/** A past range may show a broker that has since left the cluster, and a team's view has no restart check. */
function noLongerKnown(error: unknown): null {
  if (error instanceof InputError) return null;
  throw error;
}

const PARAMETERS = ['request'];

export default clusterPage<{ id: string }>(async (view) => {
  const { cluster, links, params } = view;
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
  const [{ findings }, restart] = await Promise.all([
    loadVerdict(view),
    loadRestartCheck(view, broker.id).catch(noLongerKnown),
  ]);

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
      <Suspense fallback={<ChartsPending />}>
        <ChartSections view={view} broker={broker.id} />
      </Suspense>
    </>
  );
}, PARAMETERS);
