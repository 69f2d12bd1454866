import type { ReactNode } from 'react';
import { isStale } from '@/app/_components/shell/cluster-notices';
import { ClusterSwitcher, Navigation } from '@/app/_components/shell/navigation';
import { QuickFind } from '@/app/_components/shell/quick-find';
import { Shell } from '@/app/_components/shell/shell';
import { TimeControls } from '@/app/_components/shell/time-controls';
import { Time } from '@/app/_components/time';
import { loadFrame } from '@/app/_data/frame';
import type { ClusterRecord } from '@/lib/model/history';
import { offsetsFreshMs } from '@/lib/model/offsets-clock';
import { formatDuration } from '@/lib/model/units';

function whatIsStale(cluster: ClusterRecord, now: number) {
  const { bootstrap, offsetsReadAt, intervalMs } = cluster;
  if (isStale(cluster, now)) return 'polls';
  const ageMs = bootstrap && offsetsReadAt !== null ? now - offsetsReadAt : 0;
  return ageMs > offsetsFreshMs(intervalMs ?? 0) ? 'lag' : null;
}

export default async function ClusterLayout({
  params,
  children,
}: {
  params: Promise<{ name: string }>;
  children: ReactNode;
}) {
  const name = decodeURIComponent((await params).name);
  const { clusters, renderedAt } = await loadFrame();
  const record = clusters.find((cluster) => cluster.name === name);
  const { intervalMs = null, lastPollAt, offsetsReadAt, retiredAt } = record ?? {};
  return (
    <Shell
      sidebar={
        <>
          <ClusterSwitcher cluster={name} names={clusters.map((cluster) => cluster.name)} />
          <Navigation cluster={name} />
        </>
      }
      toolbar={
        <>
          <QuickFind clusters={clusters.map((cluster) => cluster.name)} current={record?.name} />
          <TimeControls
            intervalMs={intervalMs}
            renderedAt={renderedAt}
            stale={record ? whatIsStale(record, renderedAt) : null}
          />
        </>
      }
      status={
        intervalMs &&
        lastPollAt && (
          <>
            {retiredAt ? 'No longer watched' : `Polled every ${formatDuration(intervalMs)}`}
            <br />
            {retiredAt ? 'Last poll' : 'Last'} at <Time at={lastPollAt} />
            {offsetsReadAt && (
              <>
                <br />
                Lag at <Time at={offsetsReadAt} />
              </>
            )}
          </>
        )
      }
    >
      {children}
    </Shell>
  );
}
